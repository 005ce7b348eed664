"""From a survey's file to a map's."""

from contextlib import ExitStack
from pathlib import Path

from .._feedback import warn
from .cells import BLOCKED, FREE, UNKNOWN, Shell, Solid
from .cloud import Cloud, cloud_scene
from .frame import check_not_degrees
from .grid import choose_grid
from .mesh import Mesh, mesh_scene
from .options import Options
from .output import check_output, write_map
from .raster import raster_scene
from .readers import format_of
from .report import Report
from .scene import Scene
from .surface import Surface


def run(source: Path, output: Path, options: Options) -> Report:
    file_format = format_of(source)
    check_output(output, source)
    with ExitStack() as cleanup:
        match survey := file_format.read(source, options, cleanup):
            case Cloud():
                scene = cloud_scene(survey, options, cleanup)
            case Mesh():
                scene = mesh_scene(survey, options)
            case _:
                scene = raster_scene(survey, options)
        check_not_degrees(scene.box, scene.frame, options)
        grid = choose_grid(scene.box, scene.detail_m, options, scene.tiled)
        surface, shell = Surface(grid), None if options.solid else Shell(grid)
        for spans in scene.spans(grid):
            spans = spans.within(grid)
            surface.add(spans)
            if shell:
                shell.add(spans)
    filled_columns = surface.mend(scene.gap_m)
    cells = shell or Solid(surface)
    counts = write_map(output, grid, cells, surface, scene.frame.crs, options)

    x, y, _ = (scene.box.low + scene.box.high) / 2
    report = Report(
        file=str(output),
        source=str(source),
        format=file_format.name,
        read=scene.read,
        dropped=scene.dropped,
        source_crs=scene.frame.source_name,
        crs=scene.frame.crs,
        centre=scene.frame.latitude_longitude(x, y),
        size=grid.size,
        resolution=(grid.resolution,) * 3,
        origin=tuple(grid.origin.tolist()),
        heights=(float(scene.box.low[2]), float(scene.box.high[2])),
        headroom=options.headroom_m,
        fill=options.fill,
        filled_columns=filled_columns if options.solid else 0,
        free=counts[FREE],
        blocked=counts[BLOCKED],
        unknown=counts[UNKNOWN],
    )
    _warn_of_doubts(scene, report, options)
    return report


def _warn_of_doubts(scene: Scene, report: Report, options: Options) -> None:
    x, y, z = scene.box.sides
    if not report.crs and not options.up and not scene.tiled and 2 * y < min(x, z):
        warn("it is much flatter in y than in z; if it lies on its side, give --up y or --up z")
    if report.unknown > report.free + report.blocked:
        warn(
            "most of the map is unknown, as the survey covers little of its box; if it is a model "
            "without ground, give `prm build` the option --unknown free"
        )
