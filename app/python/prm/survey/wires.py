"""Joins the sparse returns of a wire, so that no route passes between them."""

import numpy as np
from scipy.spatial import KDTree

from .._arguments import Floats

LONGEST_GAP_M = 30.0
# Noise may put a return this far off the line between its neighbours.
OFF_LINE_M = 0.2
# Sag may put it further off, by this share of that line's length.
OFF_LINE_SHARE = 0.01
# A wire's bend at a return, as a sine. Without it, two close points would line up with any third.
MOST_BEND = 0.1
# Enough to see past the returns of several wires that run side by side.
NEIGHBOURS = 24
BATCH_POINTS = 1024


def join(points: Floats) -> Floats:
    """Lines from each point that lies between two others to those two, as [line, end, axis]."""
    rows = np.unique(points.T, axis=0)
    if len(rows) < 3:
        return np.empty((0, 2, 3))
    tree, pairs = KDTree(rows), []
    for first in range(0, len(rows), BATCH_POINTS):
        middle = np.arange(first, min(first + BATCH_POINTS, len(rows)))
        distance, near = tree.query(rows[middle], range(2, min(NEIGHBOURS + 2, len(rows) + 1)))
        arms = rows[near] - rows[middle, None]
        # For each two arms: their dot product, and the squares of the line between their ends and
        # of twice the area that they span.
        dots, squares = arms @ arms.transpose(0, 2, 1), distance**2
        chords = squares[:, :, None] + squares[:, None] - 2 * dots
        products = squares[:, :, None] * squares[:, None]
        areas = products - dots**2
        slack = np.maximum(OFF_LINE_M**2, OFF_LINE_SHARE**2 * chords)
        straight = (dots < 0) & (areas <= np.minimum(slack * chords, MOST_BEND**2 * products))
        short = distance <= LONGEST_GAP_M
        in_line = straight & short[:, :, None] & short[:, None]
        point, arm = np.nonzero(in_line.any(axis=2))
        pairs.append(np.sort(np.c_[middle[point], near[point, arm]], axis=1))
    return rows[np.unique(np.vstack(pairs), axis=0)]
