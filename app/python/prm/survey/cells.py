"""The map's cells, with each of the two fills."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .grid import ROUNDING, Grid
from .scene import Spans, each_between

FREE, BLOCKED, UNKNOWN = 0, 1, -1
UNSEEN = -1


class Solid:
    """Everything is blocked up to the highest cell that the survey reaches in its column."""

    def __init__(self, grid: Grid, all_spans: Iterable[Spans], gap_m: float) -> None:
        nx, ny, _ = grid.size
        top = np.full((ny, nx), UNSEEN, np.int32)
        no_data = np.zeros((ny, nx), bool)
        for spans in all_spans:
            if spans.unknown:
                no_data[spans.y, spans.x] = True
            else:
                np.maximum.at(top.ravel(), spans.y * nx + spans.x, spans.high.astype(np.int32))
        self.filled_columns = 0
        if gap_m > 0:
            self.filled_columns = fill_gaps(top, math.ceil(gap_m / grid.resolution - ROUNDING))
            close_shafts(top)
        self._top = top
        self._above = np.where(no_data | (top == UNSEEN), np.int8(UNKNOWN), np.int8(FREE))

    def layer(self, z: int, rows: slice) -> NDArray[np.int8]:
        return np.where(z <= self._top[rows], np.int8(BLOCKED), self._above[rows])


class Shell:
    """Only the cells that the survey reaches are blocked. Each takes a bit."""

    filled_columns = 0

    def __init__(self, grid: Grid, all_spans: Iterable[Spans]) -> None:
        self._nx, ny, nz = grid.size
        self._bits = np.zeros((nz, ny, -(-self._nx // 8)), np.uint8)
        for spans in all_spans:
            for i, z in each_between(spans.low, spans.high):
                x = spans.x[i]
                byte = np.ravel_multi_index((z, spans.y[i], x >> 3), self._bits.shape)
                np.bitwise_or.at(self._bits.ravel(), byte, (0x80 >> (x & 7)).astype(np.uint8))

    def layer(self, z: int, rows: slice) -> NDArray[np.int8]:
        return np.unpackbits(self._bits[z, rows], axis=1, count=self._nx).view(np.int8)


def fill_gaps(top: NDArray[np.int32], widest: int) -> int:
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


def close_shafts(top: NDArray[np.int32]) -> None:
    """Raises a column lower than its four neighbours: a return through a roof, or from noise."""
    sides = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool)
    np.maximum(top, ndimage.minimum_filter(top, footprint=sides), out=top, where=top != UNSEEN)
