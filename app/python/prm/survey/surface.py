"""The true heights of each column: its top, and the ground under that."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .._arguments import Floats
from .grid import ROUNDING, Box, Flags, Grid
from .scene import Spans

UNSEEN = -np.inf
HEIGHTS, NO_DATA = 1, 2


class Surface:
    """Arrays are indexed by y and x. Heights count in cells, as those of `Grid.to_cells`."""

    def __init__(self, grid: Grid) -> None:
        nx, ny, _ = grid.size
        self._grid = grid
        self.top = np.full((ny, nx), UNSEEN)
        self._lowest_ground = np.full((ny, nx), np.inf)
        self._top_is_ground = np.zeros((ny, nx), bool)
        self._no_data = np.zeros((ny, nx), bool)
        #: Columns that lie wholly within what one scene has data for.
        self._covered = np.zeros((ny, nx), bool)
        #: What the present scene has in each column: HEIGHTS, NO_DATA or both.
        self._found = np.zeros((ny, nx), np.uint8)

    def add(self, spans: Spans) -> None:
        columns = spans.y * self._grid.size[0] + spans.x
        self._found.ravel()[columns] |= NO_DATA if spans.unknown else HEIGHTS
        if spans.unknown:
            return
        np.maximum.at(self.top.ravel(), columns, spans.high)
        if spans.on_ground is None:
            self._top_is_ground.ravel()[columns] = True
        else:
            lows = np.where(spans.on_ground, spans.low, np.inf)
            np.minimum.at(self._lowest_ground.ravel(), columns, lows)

    def end_scene(self, box: Box) -> None:
        """One tile's no-data leaves nothing unknown where another tile overlaps it."""
        (left, right), (low, high), _ = self._grid.to_cells(np.c_[box.low, box.high]).astype(int)
        window = np.s_[max(low - 2, 0) : high + 3, max(left - 2, 0) : right + 3]
        found = self._found[window]
        self._no_data[window] |= found >= NO_DATA
        self._covered[window] |= ndimage.minimum_filter(found == HEIGHTS, size=3)
        found[:] = 0

    def mend(self, gap_m: float) -> int:
        """Fills the gaps up to this width, and counts their columns."""
        if gap_m == 0:
            return 0
        top = self.top[self._grid.surveyed]
        filled = _fill_gaps(top, math.ceil(gap_m / self._grid.resolution - ROUNDING))
        _close_shafts(top)
        return filled

    def unknown(self) -> Flags:
        """The columns in which what lies above the top is not known.

        A margin is free: beyond the survey's box, and as far beyond its outline within the box.
        """
        unseen = self.top == UNSEEN
        if margin := self._grid.margin:
            regions, _ = ndimage.label(unseen)
            outside = regions == regions[0, 0]
            near = ndimage.maximum_filter(~unseen, size=2 * margin + 1)
            unknown = np.zeros_like(unseen)
            unknown[self._grid.surveyed] = (unseen & ~(outside & near))[self._grid.surveyed]
            unseen = unknown
        return unseen | (self._no_data & ~self._covered)

    def in_world(self) -> dict[str, NDArray[np.float32]]:
        """The ground and the top as world z, with NaN where nothing was surveyed."""
        ground = self._lowest_ground
        np.copyto(ground, self.top, where=self._top_is_ground & np.isinf(ground))
        seen = self.top != UNSEEN
        # A column whose row and line both lack any ground gets it in the second round.
        for _ in range(2):
            _interpolate(ground, wanted=seen & np.isinf(ground))
        np.minimum(ground, self.top, out=ground)
        return {"ground": self._world_z(ground), "top": self._world_z(self.top)}

    def _world_z(self, heights: Floats) -> NDArray[np.float32]:
        z = (heights - ROUNDING) * self._grid.resolution + self._grid.origin[2]
        z[np.isinf(z)] = np.nan
        # Micrometres are left over from the step to cells and back.
        return z.round(6).astype(np.float32) + np.float32(0)


def _fill_gaps(top: Floats, widest: int) -> int:
    """Gives gaps of up to `widest` cells the height of their highest side; counts their columns.

    Narrow gaps go first and look only as far as they are wide, so that they do not take the height
    of a tree some way off.
    """
    seen = top != UNSEEN
    measured = top.copy()
    width = 0
    while width < widest and not (top != UNSEEN).all():
        width = min(max(2 * width, 1), widest)
        gaps = ndimage.grey_closing(seen, size=width + 1) & (top == UNSEEN)
        np.copyto(top, ndimage.maximum_filter(measured, size=2 * width + 1), where=gaps)
    return int(np.count_nonzero(top != measured))


def _close_shafts(top: Floats) -> None:
    """Raises a column that ends in a lower cell than its four neighbours do.

    Such a column holds a return through a roof, or from noise.
    """
    sides = ndimage.minimum_filter(top, footprint=np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool))
    np.copyto(top, sides, where=(top != UNSEEN) & (np.floor(sides) > top))


def _interpolate(heights: Floats, wanted: Flags) -> None:
    """Fills the wanted places from the finite heights around them, so that a plane stays a plane.

    A place gets one estimate along x and one along y, each linear between the nearest known
    heights. The estimate from the narrower gap weighs more.
    """
    known = np.isfinite(heights)
    total, weights = np.zeros(heights.shape, np.float32), np.zeros(heights.shape, np.float32)
    for view in (np.asarray, np.transpose):
        for row in np.flatnonzero(view(wanted).any(axis=1) & view(known).any(axis=1)):
            given, places = np.flatnonzero(view(known)[row]), np.flatnonzero(view(wanted)[row])
            after = np.searchsorted(given, places)
            # Past the last known height the estimate stays level, and hardly counts.
            bounds = np.r_[-1e6, given, 1e6]
            weight = 1 / (bounds[after + 1] - bounds[after]) ** 2
            view(total)[row, places] += weight * np.interp(places, given, view(heights)[row, given])
            view(weights)[row, places] += weight
    np.divide(total, weights, out=heights, where=weights > 0)
