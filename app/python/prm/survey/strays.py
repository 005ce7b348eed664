"""Tells stray points, such as birds and echoes, from thin things, such as wires and masts.

Points near one another form a group. However sparse a wire is, its points chain into a long group.
A stray belongs to a small group that is no line and lies far from all others, or underground.

Classifiers call sparse wires noise. So that class drops no point: it only keeps a point from
counting towards the size of its group.
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .._arguments import Floats
from .grid import Flags, Integers

# Distances count in voxels. A voxel is 5 m wide, or wider in a sparse cloud.
VOXEL_M, VOXEL_SPACINGS = 5.0, 4
VOXELS_PER_BLOCK = 8
KEY_SHAPE = (2**20,) * 3
FEW_POINTS, SWARM_POINTS = 8, 200


class Strays:
    def __init__(
        self, pieces: Iterable[tuple[Floats, Flags]], middle: Floats, spacing_m: float
    ) -> None:
        """Each piece is some points, and which of them are classed as noise."""
        self._middle = middle
        self._voxel_m = max(VOXEL_M, VOXEL_SPACINGS * spacing_m)
        keys: Integers = np.empty(0, np.int64)
        counts: np.ndarray = np.empty(0)
        for points, is_noise in pieces:
            all_keys = self._keys(points)
            new_keys, new_counts = np.unique(all_keys[~is_noise], return_counts=True)
            noise_keys = np.unique(all_keys[is_noise])
            keys, slot = np.unique(np.r_[keys, new_keys, noise_keys], return_inverse=True)
            counts = np.bincount(slot, np.r_[counts, new_counts, np.zeros(len(noise_keys))])
        voxels = _voxels(keys)
        is_stray = _are_strays(voxels, counts)
        self._stray_keys = keys[is_stray]
        self._aloft_keys = keys[_are_aloft(voxels, counts) & ~is_stray]

    def among(self, points: Floats) -> Integers:
        """The indices of the strays."""
        return self._within(self._stray_keys, points)

    def aloft(self, points: Floats) -> Integers:
        """The indices of the sparse points in the open air that are no strays."""
        return self._within(self._aloft_keys, points)

    def _within(self, keys: Integers, points: Floats) -> Integers:
        # Few points share a layer with these voxels, and a layer is quicker to find than a key.
        has_layer = np.zeros(KEY_SHAPE[2], bool)
        has_layer[keys % KEY_SHAPE[2]] = True
        suspects = np.flatnonzero(has_layer[self._voxels_along(2, points)])
        return suspects[np.isin(self._keys(points[:, suspects]), keys)]

    def _voxels_along(self, axis: int, points: Floats) -> Integers:
        voxels = points[axis] / self._voxel_m
        voxels += KEY_SHAPE[axis] / 2 - self._middle[axis] / self._voxel_m
        return voxels.clip(0, KEY_SHAPE[axis] - 1, out=voxels).astype(np.int64)

    def _keys(self, points: Floats) -> Integers:
        x, y, z = (self._voxels_along(axis, points) for axis in range(3))
        return (x * KEY_SHAPE[1] + y) * KEY_SHAPE[2] + z


def _are_strays(voxels: Integers, counts: np.ndarray) -> Flags:
    group, few = _groups(voxels, counts, FEW_POINTS, near=6.5)
    if few.all():
        return ~few
    # A speck is a few points within 10 m of one another, and 30 m from any other.
    specks = few & (_extents(voxels, group) <= 2)
    far = _swarms(voxels, counts)
    far &= ~_are_lines(voxels, group, far)
    return specks | far | _underground(voxels, counts)


def _are_aloft(voxels: Integers, counts: np.ndarray) -> Flags:
    """Voxels of a few points that touch none of more, and have one of more below them."""
    thin = counts <= FEW_POINTS
    if thin.all():
        return ~thin
    floor = _lowest_of_columns(voxels[~thin])
    beside, under = KDTree(floor[:, :2]).query(voxels[thin, :2])
    apart, _ = KDTree(voxels[~thin]).query(voxels[thin])
    thin[thin] = (apart >= 2) & (beside == 0) & (floor[under, 2] < voxels[thin, 2])
    return thin


def _lowest_of_columns(voxels: Integers) -> Integers:
    """Voxels are sorted by x, y and z, so a column's first is its lowest."""
    return voxels[np.r_[True, (np.diff(voxels[:, :2], axis=0) != 0).any(axis=1)]]


def _swarms(voxels: Integers, counts: np.ndarray) -> Flags:
    """Up to 200 points, about 100 m from any more, unless they lie along a line."""
    keys, block = np.unique(
        np.ravel_multi_index(tuple(voxels.T // VOXELS_PER_BLOCK), KEY_SHAPE), return_inverse=True
    )
    blocks = _voxels(keys)
    group, small = _groups(blocks, np.bincount(block, counts), SWARM_POINTS, near=1.8)
    if small.all():
        return ~small[block]
    distance, _ = KDTree(blocks[~small]).query(blocks[small])
    # What comes near with one end, such as a crane's jib, stays whole.
    far = (small & ~np.isin(group, group[small][distance <= 2.5]))[block]
    return far & ~_are_lines(voxels, group[block], far)


def _underground(voxels: Integers, counts: np.ndarray) -> Flags:
    """A few points, 10 m below everything around them. Nothing that matters lies there."""
    _, few = _groups(voxels, counts, FEW_POINTS, near=2.5)
    if few.all():
        return ~few
    floor = _lowest_of_columns(voxels[~few])
    _, around = KDTree(floor[:, :2]).query(voxels[few, :2], range(1, min(9, len(floor)) + 1))
    few[few] = voxels[few, 2] < floor[around, 2].min(axis=1) - 2
    return few


def _groups(
    voxels: Integers, counts: np.ndarray, most_points: int, near: float
) -> tuple[Integers, Flags]:
    """Each voxel's group, and whether that has at most `most_points`."""
    # A voxel with many points is in a large group without any links.
    thin = np.flatnonzero(counts <= most_points)
    distance, other = KDTree(voxels).query(voxels[thin], 16, distance_upper_bound=near)
    row, column = np.nonzero(np.isfinite(distance))
    links = (np.ones(len(row), bool), (thin[row], other[row, column]))
    _, group = connected_components(coo_matrix(links, [len(voxels)] * 2), directed=False)
    return group, np.bincount(group, counts)[group] <= most_points


def _extents(voxels: Integers, group: Integers) -> Integers:
    """For each voxel, the longest side of the box around its group."""
    low, high = (np.full((group.max() + 1, 3), start) for start in (max(KEY_SHAPE), 0))
    np.minimum.at(low, group, voxels)
    np.maximum.at(high, group, voxels)
    return (high - low).max(axis=1)[group]


def _are_lines(voxels: Integers, group: Integers, chosen: Flags) -> Flags:
    """Which chosen voxels are in a group of three or more that is three times as long as wide."""
    result = np.zeros(len(voxels), bool)
    indices = np.flatnonzero(chosen)
    indices = indices[np.argsort(group[indices])]
    for members in np.split(indices, np.flatnonzero(np.diff(group[indices])) + 1):
        if len(members) >= 3:
            spread = np.linalg.eigvalsh(np.cov(voxels[members].T, bias=True))
            result[members] = spread[2] > 9 * spread[1] + 0.5
    return result


def _voxels(keys: Integers) -> Integers:
    return np.column_stack(np.unravel_index(keys, KEY_SHAPE))
