"""The grid of cells around a survey: its limits, its resolution, and metres to cells."""

import itertools
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._arguments import Floats
from .._feedback import LimitError
from .options import Options

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# As in kernels/model/limits.hpp.
MOST_CELLS_PER_AXIS = 65_536
MOST_CELLS = 2**33
# A chosen resolution leaves a map on which a small computer builds a roadmap.
MOST_CELLS_BY_DEFAULT = 2**27
BYTES_PER_COLUMN = 48
ROUND_DIGITS = (1, 1.5, 2, 2.5, 3, 4, 5, 8)
# Of a cell: a point this near a cell's low side lies on it, as 0.3 does with cells of 0.1.
ROUNDING = 1e-6


@dataclass(frozen=True)
class Box:
    low: Floats
    high: Floats

    @staticmethod
    def around(points: Floats) -> "Box":
        """Here and throughout, points are three rows: x, y and z."""
        return Box(points.min(axis=1), points.max(axis=1))

    def __or__(self, other: "Box") -> "Box":
        return Box(np.minimum(self.low, other.low), np.maximum(self.high, other.high))

    @property
    def sides(self) -> Floats:
        return self.high - self.low


NOWHERE = Box(np.full(3, np.inf), np.full(3, -np.inf))


@dataclass(frozen=True)
class Grid:
    resolution: float
    origin: Floats
    size: tuple[int, int, int]
    #: How many columns on each side lie beyond the survey's box.
    margin: int

    @staticmethod
    def around(box: Box, resolution: float, options: Options, tiled: bool = False) -> "Grid":
        """The sides of cells lie at multiples of the resolution.

        In x and y, a `tiled` box is that of pixels: cells start where it does, so that they can
        match the pixels, and its far sides reach no further cell.
        """
        origin = np.round(np.floor(box.low / resolution + ROUNDING / 2) * resolution, 12) + 0.0
        size = np.floor((box.high - origin) / resolution + ROUNDING) + 1
        if tiled:
            origin[:2] = box.low[:2]
            size[:2] = np.maximum(np.ceil(box.sides[:2] / resolution - ROUNDING), 1)
        margin = math.ceil(options.margin / resolution - ROUNDING)
        origin[:2] -= margin * resolution
        size += (2 * margin, 2 * margin, math.ceil(options.headroom_m / resolution - ROUNDING))
        nx, ny, nz = map(int, size)
        return Grid(resolution, origin, (nx, ny, nz), margin)

    @property
    def surveyed(self) -> tuple[slice, slice]:
        """The rows and columns within the margin."""
        nx, ny, _ = self.size
        return slice(self.margin, ny - self.margin), slice(self.margin, nx - self.margin)

    def to_cells(self, points: Floats) -> Floats:
        """In these coordinates, a point's cell is its floor."""
        cells = points - self.origin[:, None]
        cells /= self.resolution
        cells += ROUNDING
        return cells

    def fits(self, most_cells: int = MOST_CELLS) -> bool:
        nx, ny, nz = self.size
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return (
            max(self.size) <= MOST_CELLS_PER_AXIS
            and -(-nx // 64) * 64 * ny * nz <= most_cells
            and nx * ny * BYTES_PER_COLUMN <= memory
        )


def round_sizes(least: float) -> Iterator[float]:
    """Sizes such as 0.25, 1 and 30, from `least` up."""
    powers = itertools.count(math.floor(math.log10(least)))
    sizes = (float(f"{digits}e{power}") for power in powers for digits in ROUND_DIGITS)
    return (size for size in sizes if size >= least * (1 - ROUNDING))


def finest_grid(box: Box, least: float, most_cells: int, options: Options, tiled: bool) -> Grid:
    sizes = itertools.chain([least], round_sizes(least))
    grids = (Grid.around(box, size, options, tiled) for size in sizes)
    return next(grid for grid in grids if grid.fits(most_cells))


def check_fit(needed: Box, bound: Box, options: Options, tiled: bool = False) -> None:
    """Refuses a resolution too fine for the box `needed`, and names one that fits `bound`."""
    if options.resolution is None:
        return
    grid = Grid.around(needed, options.resolution, options, tiled)
    if grid.fits():
        return
    fitting = finest_grid(needed | bound, options.resolution, MOST_CELLS, options, tiled)
    raise LimitError(
        f"cells of {options.resolution:g} m make a grid of at least "
        f"{' x '.join(f'{n:,}' for n in grid.size)}, past the limits ({MOST_CELLS_PER_AXIS:,} "
        f"cells along an axis, {MOST_CELLS:,} in all, and this machine's memory); "
        f"--resolution {fitting.resolution:g} fits, or crop the survey"
    )


def choose_grid(box: Box, detail_m: float, options: Options, tiled: bool) -> Grid:
    if options.resolution is None:
        return finest_grid(box, detail_m, MOST_CELLS_BY_DEFAULT, options, tiled)
    check_fit(box, box, options, tiled)
    return Grid.around(box, float(options.resolution), options, tiled)
