"""A survey of any kind, once it is measured and in the map's frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .frame import Frame
from .grid import Box, Grid, Integers

SMALL_GAP_M = 3.0


@dataclass(frozen=True)
class Spans:
    """The survey reaches the layers from `low` to `high` of the columns at `x`, `y`."""

    x: Integers
    y: Integers
    low: Integers
    high: Integers
    #: These columns hold no-data instead.
    unknown: bool = False

    @staticmethod
    def within(grid: Grid, x: Integers, y: Integers, low: Integers, high: Integers) -> "Spans":
        """Takes back what rounding put outside the grid."""
        nx, ny, nz = grid.size
        x, y, low, high = (
            np.clip(cells, 0, count - 1)
            for cells, count in ((x, nx), (y, ny), (low, nz), (high, nz))
        )
        return Spans(x, y, low, high)


@dataclass(frozen=True)
class Scene:
    frame: Frame
    box: Box
    #: The smallest cells that the survey's detail is worth.
    detail_m: float
    #: Gaps up to this width are filled.
    gap_m: float
    read: dict[str, int]
    dropped: dict[str, int]
    spans: Callable[[Grid], Iterator[Spans]]
    #: See Grid.around.
    tiled: bool = False


def each_between(first: Integers, last: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Every pair (i, k) with first[i] <= k <= last[i], in batches of a bounded size."""
    batch = 1 << 17
    ends = np.cumsum(np.maximum(last - first + 1, 0))
    total = int(ends[-1]) if len(ends) else 0
    for start in range(0, total, batch):
        position = np.arange(start, min(start + batch, total))
        i = np.searchsorted(ends, position, side="right")
        yield i, last[i] - (ends[i] - 1 - position)
