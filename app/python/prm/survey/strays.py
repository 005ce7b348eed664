"""Tells stray points, such as birds and echoes, from thin things, such as wires and masts.

Points near one another form a group. However sparse a wire is, its points chain into a large
group. A stray belongs to a small group that lies far from all large ones.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .._arguments import Floats
from .grid import Integers

# Distances count in voxels. A voxel is 5 m wide, or wider in a sparse cloud.
VOXEL_M, VOXEL_SPACINGS = 5.0, 4
KEY_SHAPE = (2**20,) * 3


class Strays:
    def __init__(self, pieces: Iterable[Floats], middle: Floats, spacing_m: float) -> None:
        self._middle = middle
        self._voxel_m = max(VOXEL_M, VOXEL_SPACINGS * spacing_m)
        keys: Integers = np.empty(0, np.int64)
        counts: np.ndarray = np.empty(0)
        for points in pieces:
            new_keys, new_counts = np.unique(self._keys(points), return_counts=True)
            keys, slot = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
            counts = np.bincount(slot, np.concatenate([counts, new_counts]))
        voxels = _voxels(keys)
        self._stray_keys = keys[_specks(voxels, counts) | _swarms(voxels, counts)]
        self._is_stray_layer = np.zeros(KEY_SHAPE[2], bool)
        self._is_stray_layer[_voxels(self._stray_keys)[:, 2]] = True

    def among(self, points: Floats) -> Integers:
        """The indices of the strays."""
        suspects = np.flatnonzero(self._is_stray_layer[self._voxels_along(2, points)])
        return suspects[np.isin(self._keys(points[:, suspects]), self._stray_keys)]

    def _voxels_along(self, axis: int, points: Floats) -> Integers:
        voxels = points[axis] / self._voxel_m
        voxels += KEY_SHAPE[axis] / 2 - self._middle[axis] / self._voxel_m
        return voxels.clip(0, KEY_SHAPE[axis] - 1, out=voxels).astype(np.int64)

    def _keys(self, points: Floats) -> Integers:
        x, y, z = (self._voxels_along(axis, points) for axis in range(3))
        return (x * KEY_SHAPE[1] + y) * KEY_SHAPE[2] + z


def _specks(voxels: Integers, counts: np.ndarray) -> NDArray[np.bool_]:
    """A few points, 30 m from any more or 10 m below them.

    A lamp or a crane's tip may give a single return, but nothing that matters lies underground.
    """
    _, offset = _small_groups(voxels, counts, most_points=8, near=2.5)
    return (np.linalg.norm(offset, axis=1) > 6) | (offset[:, 2] < -2)


def _swarms(voxels: Integers, counts: np.ndarray) -> NDArray[np.bool_]:
    """Up to 200 points, about 100 m from any more, unless they lie along a line."""
    keys, block = np.unique(
        np.ravel_multi_index(tuple(voxels.T // 8), KEY_SHAPE), return_inverse=True
    )
    group, offset = _small_groups(
        _voxels(keys), np.bincount(block, counts), most_points=200, near=1.8
    )
    far = np.flatnonzero((np.linalg.norm(offset, axis=1) > 2.5)[block])
    result = np.zeros(len(voxels), bool)
    for label in np.unique(group[block[far]]):
        members = far[group[block[far]] == label]
        spread = np.linalg.eigvalsh(np.cov(voxels[members].T, bias=True))
        result[members] = spread[2] <= 16 * spread[1] + 0.5
    return result


def _small_groups(
    voxels: Integers, counts: np.ndarray, most_points: int, near: float
) -> tuple[Integers, Integers]:
    """Each voxel's group, and its offset from the nearest voxel of a large group."""
    # A voxel with many points is in a large group without any links.
    thin = np.flatnonzero(counts <= most_points)
    distance, other = KDTree(voxels).query(voxels[thin], 9, distance_upper_bound=near)
    row, column = np.nonzero(np.isfinite(distance))
    links = (np.ones(len(row), bool), (thin[row], other[row, column]))
    _, group = connected_components(coo_matrix(links, [len(voxels)] * 2), directed=False)
    small = np.bincount(group, counts)[group] <= most_points
    offset = np.zeros_like(voxels)
    if small.any() and not small.all():
        large = voxels[~small]
        offset[small] = voxels[small] - large[KDTree(large).query(voxels[small])[1]]
    return group, offset


def _voxels(keys: Integers) -> Integers:
    return np.column_stack(np.unravel_index(keys, KEY_SHAPE))
