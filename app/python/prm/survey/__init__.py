"""Turns a point cloud, a GeoTIFF of heights or a mesh into a map for prm.

    report = prm.survey.convert("site.laz", "site.h5", resolution=1)
    roadmap = prm.build("site.h5", robot_radius=2)

It needs the extra: pip install "prm-planner[survey]".
"""

import os
from collections.abc import Sequence
from pathlib import Path

from .._arguments import path_of
from .._feedback import ArgumentError, Listener, Progress, in_keywords
from .options import Options
from .report import Report

__all__ = ["Report", "convert"]


def convert(
    source: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    resolution: float | None = None,
    headroom: float | None = None,
    crs: str | int | None = None,
    fill: str = "solid",
    unit: str | None = None,
    height_unit: str | None = None,
    up: str | None = None,
    keep_strays: bool = False,
    band: int | None = None,
    offset: str | Sequence[float] | None = None,
    margin: float = 0,
    progress: Progress = None,
) -> Report:
    """Writes the map of the survey `source`, a file or a list of them, whole or not at all.

    Args:
        resolution: a cell's side in metres; by default chosen from the survey's detail.
        headroom: metres of free air above the top; by default 30, or 0 with `fill="none"`.
        crs: the survey's own coordinate system, as pyproj takes it, if the file lacks it.
        fill: "solid" blocks all under the surface, "none" only what the survey reaches.
        unit: of a survey without a CRS: "m", "cm", "mm", "ft" or "us-ft".
        height_unit: of the heights, if the file states none or a wrong one.
        up: "y" or "z"; by default z, and y in glTF.
        keep_strays: keep isolated points too.
        band: the band of a raster that holds the heights, from 1.
        offset: x, y and z to add to the file's coordinates, in its units.
        margin: metres of free space to add on each side.
        progress: as in `prm.build`: True, False, or a function of (stage, share done).

    Raises:
        InputError, ArgumentError, LimitError: ValueErrors, for a file that cannot be used, a wrong
            option, and a map too large.
        OSError: for a missing file, or an output that cannot be written.
        ModuleNotFoundError: without the extra.
    """
    listener = Listener(progress)
    try:
        options = Options(
            resolution,
            headroom,
            crs,
            fill,
            unit,
            height_unit,
            up,
            keep_strays,
            listener.progress,
            band,
            offset,
            margin,
        )
        sources = source if isinstance(source, list | tuple) and source else [source]
        from .pipeline import run

        return run([Path(path_of(one)) for one in sources], Path(path_of(output)), options)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"reading surveys needs the module {error.name}; install it and the others with: "
            'pip install "prm-planner[survey]"',
            name=error.name,
        ) from error
    except ArgumentError as error:
        raise ArgumentError(in_keywords(str(error))) from error.__cause__
    finally:
        listener.close()
