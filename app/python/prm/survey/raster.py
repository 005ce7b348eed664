"""Rasters of heights: each pixel is a flat top over its whole area, and none is interpolated."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from .._arguments import Floats
from .._feedback import ArgumentError, InputError
from .frame import LARGEST_HEIGHT_M, Frame, Frames, Stated, is_valid
from .grid import ROUNDING, Box, Grid
from .options import Options
from .scene import Scene, Spans

TILE_SIDE = 512

#: Gives the heights of some rows and columns, with NaN for no-data.
ReadHeights = Callable[[slice, slice], Floats]


@dataclass(frozen=True)
class Raster:
    stated: Stated
    rows: int
    columns: int
    #: 2 x 3: takes a pixel's corner (column, row, 1) to the file's x and y.
    transform: Floats
    #: Opens the file for one pass over it.
    open: Callable[[], AbstractContextManager[ReadHeights]]

    def corners(self, rows: np.ndarray, columns: np.ndarray) -> Floats:
        """The lattice of these rows and columns, row by row, at z = 0."""
        column, row = (part.ravel() for part in np.meshgrid(columns, rows))
        x, y = (a * column + b * row + c for a, b, c in self.transform)
        return np.stack([x, y, np.zeros_like(x)])


def raster_scene(raster: Raster, frames: Frames, options: Options) -> Scene:
    if not options.solid or options.up == "y":
        raise ArgumentError(
            "a raster of heights is seen from above, so leave out --fill none and --up y"
        )
    frame = frames.add(
        raster.stated, raster.corners(np.r_[raster.rows / 2], np.r_[raster.columns / 2])
    )
    box, pixel_m = _footprint(raster, frame)

    def tiles(stage: str, side: int) -> Iterator[tuple[slice, slice, Floats]]:
        with raster.open() as read:
            for rows in options.slices(stage, raster.rows, side):
                for first in range(0, raster.columns, side):
                    columns = slice(first, min(first + side, raster.columns))
                    heights = frame.to_map_heights(read(rows, columns))
                    # A height that no place on Earth has stands for no-data.
                    heights[np.abs(heights) >= LARGEST_HEIGHT_M] = np.nan
                    yield rows, columns, heights

    def spans(grid: Grid) -> Iterator[Spans]:
        # Split until a part is no larger than a cell, so that its box is little more than itself.
        parts = math.ceil(pixel_m / grid.resolution - 1e-3) or 1
        for rows, columns, heights in tiles("cells", max(TILE_SIDE // parts, 1)):
            lines = (
                np.arange(s.start * parts, s.stop * parts + 1) / parts for s in (rows, columns)
            )
            heights = heights.repeat(parts, axis=0).repeat(parts, axis=1)
            yield from _reached(grid, frame.to_map(raster.corners(*lines)), heights)

    box.low[2], box.high[2], no_data = np.inf, -np.inf, 0
    for _, _, heights in tiles("read", TILE_SIDE):
        known = heights[~np.isnan(heights)]
        no_data += heights.size - known.size
        box.low[2], box.high[2] = known.min(initial=box.low[2]), known.max(initial=box.high[2])
    count = raster.rows * raster.columns
    if no_data == count:
        raise InputError("all its pixels are no-data; export the heights again")
    return Scene(
        box,
        detail_m=float(f"{pixel_m:.3g}"),
        gap_m=0,
        read={"pixels": count},
        dropped={"no_data": no_data},
        spans=spans,
        tiled=True,
    )


def _footprint(raster: Raster, frame: Frame) -> tuple[Box, float]:
    """The box in x and y, and a pixel's longer side."""
    rows, columns = np.arange(raster.rows + 1), np.arange(raster.columns + 1)
    sides = [raster.corners(rows, columns[[0, -1]]), raster.corners(rows[[0, -1]], columns)]
    outline = frame.to_map(np.hstack(sides))
    if not is_valid(outline).all():
        raise InputError("it reaches far beyond one UTM zone; crop it to the site")
    middle = raster.corners(np.arange(2) + raster.rows // 2, np.arange(2) + raster.columns // 2)
    pixel = frame.to_map(middle)
    return Box.around(outline), np.linalg.norm(pixel[:, 1:3] - pixel[:, :1], axis=0).max()


def _reached(grid: Grid, corners: Floats, heights: Floats) -> Iterator[Spans]:
    """The columns whose inside each pixel's box overlaps."""
    rows, columns = heights.shape
    lattice = grid.to_cells(corners)[:2].reshape(2, rows + 1, columns + 1)
    four = [lattice[:, r : r + rows, c : c + columns] for r in (0, 1) for c in (0, 1)]
    first = np.minimum.reduce(four).reshape(2, -1).astype(np.int64)
    last = (np.maximum.reduce(four).reshape(2, -1) - 2 * ROUNDING).astype(np.int64)
    unknown = np.isnan(heights.ravel())
    layers = (heights.ravel() - grid.origin[2]) / grid.resolution + ROUNDING
    for chosen, is_unknown in ((~unknown, False), (unknown, True)):
        z = layers[chosen]
        low, high = first[:, chosen], last[:, chosen]
        for step in np.ndindex(*(high - low).max(axis=1, initial=0) + 1):
            x, y = np.minimum(low + np.array(step)[:, None], high)
            yield Spans(x, y, z, z, unknown=is_unknown)
