"""From a survey's files to a map's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from pathlib import Path

from .._feedback import ArgumentError, InputError, LimitError, in_keywords, warn
from .cells import BLOCKED, FREE, UNKNOWN, Shell, Solid
from .cloud import Cloud, Spool
from .frame import Frames
from .grid import Box, Grid, choose_grid
from .mesh import Mesh, mesh_scene
from .options import Options
from .output import check_output, write_map
from .raster import raster_scene
from .readers import Format, format_of
from .report import Report
from .scene import Scene
from .surface import Surface


def run(sources: Sequence[Path], output: Path, options: Options) -> Report:
    formats = []
    for source in sources:
        with _naming(source):
            formats.append(format_of(source))
        check_output(output, source)
    if options.band is not None and not any(known.has_bands for known in formats):
        raise ArgumentError("--band is for a raster, and no file is one; leave it out")

    frames = Frames(options)
    with ExitStack() as cleanup:
        scenes = _read(zip(sources, formats, strict=True), frames, options, cleanup)
        box = reduce(Box.__or__, (scene.box for scene in scenes))
        with _naming(*sources):
            frames.check_site(box)
            detail_m = max(scene.detail_m for scene in scenes)
            grid = choose_grid(box, detail_m, options, all(scene.tiled for scene in scenes))
            cells, surface, filled_columns = _fill(grid, scenes, options)
    counts = write_map(output, grid, cells, surface, frames.crs, options)

    x, y, _ = (box.low + box.high) / 2
    report = Report(
        file=str(output),
        source=", ".join(map(str, sources)),
        format=", ".join(dict.fromkeys(known.name for known in formats)),
        read=_total(scene.read for scene in scenes),
        dropped=_total(scene.dropped for scene in scenes),
        source_crs=frames.source_names(),
        crs=frames.crs,
        centre=frames.latitude_longitude(x, y),
        size=grid.size,
        resolution=(grid.resolution,) * 3,
        origin=tuple(grid.origin.tolist()),
        heights=(float(box.low[2]), float(box.high[2])),
        headroom=options.headroom_m,
        fill=options.fill,
        filled_columns=filled_columns,
        free=counts[FREE],
        blocked=counts[BLOCKED],
        unknown=counts[UNKNOWN],
    )
    _warn_of_doubts(scenes, frames, report, options)
    return report


@contextmanager
def _naming(first: Path, *others: Path) -> Iterator[None]:
    """Says which files a failure is about."""
    try:
        yield
    except (InputError, LimitError) as error:
        name = f"{first} and {len(others)} more" if others else first
        raise type(error)(f"{name}: {in_keywords(str(error))}") from error.__cause__


def _read(
    files: Iterable[tuple[Path, Format]], frames: Frames, options: Options, cleanup: ExitStack
) -> list[Scene]:
    """One file is open at a time, so that a survey may have any number of tiles."""
    scenes, spool = [], Spool(options, cleanup)
    for source, known in files:
        with _naming(source), ExitStack() as while_reading:
            match survey := known.read(source, options, while_reading):
                case Cloud():
                    spool.add(survey, frames)
                case Mesh():
                    scenes.append(mesh_scene(survey, frames, options))
                case _:
                    scenes.append(raster_scene(survey, frames, options))
    return [*scenes, spool.scene()] if len(spool) else scenes


def _fill(grid: Grid, scenes: list[Scene], options: Options) -> tuple[Solid | Shell, Surface, int]:
    """The cells, the true heights, and how many columns of cells were in small gaps."""
    surface, shell = Surface(grid), None if options.solid else Shell(grid)
    for scene in scenes:
        for spans in scene.spans(grid):
            spans = spans.within(grid)
            surface.add(spans)
            if shell:
                shell.add(spans)
        surface.end_scene(scene.box)
    filled_columns = surface.mend(max(scene.gap_m for scene in scenes))
    return (shell, surface, 0) if shell else (Solid(surface), surface, filled_columns)


def _total(all_counts: Iterable[dict[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for counts in all_counts:
        total.update(counts)
    return dict(total)


def _warn_of_doubts(scenes: list[Scene], frames: Frames, report: Report, options: Options) -> None:
    if not options.up and not frames.states_crs() and any(s.lies_on_its_side() for s in scenes):
        warn("most of its surface stands upright; if it lies on its side, give --up y or --up z")
    if report.unknown > report.free + report.blocked:
        warn(
            "most of the map is unknown, as the survey covers little of its box; if it is a model "
            "without ground, give `prm build` the option --unknown free"
        )
