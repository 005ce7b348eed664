"""The map's cells, with each of the two fills."""

import numpy as np
from numpy.typing import NDArray

from .grid import Grid
from .scene import Spans, each_between
from .surface import Surface

FREE, BLOCKED, UNKNOWN = 0, 1, -1


class Solid:
    """Everything is blocked up to the highest cell that the survey reaches in its column."""

    def __init__(self, surface: Surface) -> None:
        self._top = np.floor(surface.top.clip(-1)).astype(np.int32)
        self._above = np.where(surface.unknown(), np.int8(UNKNOWN), np.int8(FREE))

    def layer(self, z: int, rows: slice) -> NDArray[np.int8]:
        return np.where(z <= self._top[rows], np.int8(BLOCKED), self._above[rows])


class Shell:
    """Only the cells that the survey reaches are blocked. Each takes a bit."""

    def __init__(self, grid: Grid) -> None:
        self._nx, ny, nz = grid.size
        self._bits = np.zeros((nz, ny, -(-self._nx // 8)), np.uint8)

    def add(self, spans: Spans) -> None:
        for i, z in each_between(spans.low.astype(np.int64), spans.high.astype(np.int64)):
            x = spans.x[i]
            byte = np.ravel_multi_index((z, spans.y[i], x >> 3), self._bits.shape)
            np.bitwise_or.at(self._bits.ravel(), byte, (0x80 >> (x & 7)).astype(np.uint8))

    def layer(self, z: int, rows: slice) -> NDArray[np.int8]:
        return np.unpackbits(self._bits[z, rows], axis=1, count=self._nx).view(np.int8)
