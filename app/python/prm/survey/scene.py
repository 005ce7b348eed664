"""A survey of any kind, once it is measured and in the map's frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._arguments import Floats
from .grid import ROUNDING, Box, Flags, Grid, Integers

SMALL_GAP_M = 3.0


@dataclass(frozen=True)
class Spans:
    """The survey reaches from `low` to `high` in the columns at `x`, `y`.

    Heights count in cells and are not rounded: their floor is the layer.
    """

    x: Integers
    y: Integers
    low: Floats
    high: Floats
    #: Which of the low ends may be the ground. With None, the ground is the top of the column.
    on_ground: Flags | None = None
    #: These columns hold no-data instead.
    unknown: bool = False

    def within(self, grid: Grid) -> "Spans":
        """Takes back what rounding put outside the survey's part of the grid."""
        (nx, ny, nz), margin = grid.size, grid.margin
        x, y = self.x.clip(margin, nx - margin - 1), self.y.clip(margin, ny - margin - 1)
        low, high = (z.clip(0, nz - ROUNDING) for z in (self.low, self.high))
        return replace(self, x=x, y=y, low=low, high=high)


@dataclass(frozen=True)
class Scene:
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
    #: In proportion to the area that faces along x, y and z.
    facing: Floats | None = None

    def lies_on_its_side(self) -> bool:
        """Ground and roofs face up, and outweigh the walls that face any one way."""
        if self.facing is None:
            return False
        x, y, z = self.facing
        return bool(y > 2 * max(x, z))


def each_between(first: Integers, last: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Every pair (i, k) with first[i] <= k <= last[i], in batches of a bounded size."""
    batch = 1 << 17
    ends = np.cumsum(np.maximum(last - first + 1, 0))
    total = int(ends[-1]) if len(ends) else 0
    for start in range(0, total, batch):
        position = np.arange(start, min(start + batch, total))
        i = np.searchsorted(ends, position, side="right")
        yield i, last[i] - (ends[i] - 1 - position)
