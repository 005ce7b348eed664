"""From the faces, lines and points that a file lists to triangles."""

from collections.abc import Iterable
from dataclasses import dataclass

import mapbox_earcut
import numpy as np

from ..._arguments import Floats
from ..._feedback import InputError
from ..cloud import Cloud, in_pieces
from ..frame import Stated
from ..grid import Integers
from ..mesh import Mesh


@dataclass(frozen=True)
class Polygons:
    """A polygon of two corners is a line, and one of one corner is a point."""

    #: The vertex at each corner, polygon after polygon.
    corners: np.ndarray
    #: How many corners each polygon has.
    sizes: np.ndarray

    @staticmethod
    def of_rows(rows: np.ndarray) -> "Polygons":
        return Polygons(rows.ravel(), np.full(len(rows), rows.shape[1]))

    @staticmethod
    def of_strip(corners: np.ndarray, size: int) -> "Polygons":
        """Each run of `size` corners is a polygon, as in a strip of lines or of triangles."""
        firsts = np.arange(len(corners) - size + 1)
        return Polygons.of_rows(corners[firsts[:, None] + np.arange(size)])


def assemble(stated: Stated, vertices: Floats, parts: Iterable[Polygons]) -> Cloud | Mesh:
    """A cloud if nothing joins the vertices, and otherwise a mesh."""
    triangles = np.vstack([np.empty((0, 3), np.int64), *(_split(vertices, p) for p in parts)])
    if vertices.size == 0:
        raise InputError("it holds no triangles or points, or is truncated; export it again")
    if (triangles == triangles[:, :1]).all():
        return Cloud(stated, in_pieces(vertices))
    return Mesh(stated, vertices.astype(float, copy=False), triangles)


def check_corners(corners: np.ndarray, vertex_count: int) -> None:
    if not ((corners >= 0) & (corners < vertex_count)).all():
        raise InputError("it is damaged: a face names a missing vertex; export it again")


def _split(vertices: Floats, polygons: Polygons) -> Integers:
    """A line or a point becomes a triangle without area."""
    check_corners(polygons.corners, vertices.shape[1])
    corners, sizes = polygons.corners.astype(np.int64), polygons.sizes.astype(np.int64)
    firsts = np.cumsum(sizes) - sizes
    result: list[Integers] = [np.empty((0, 3), np.int64)]
    for size in np.unique(sizes[sizes > 0]):
        rows = corners[firsts[sizes == size, None] + np.arange(size)]
        result.append(_cover(vertices, rows) if size > 3 else rows[:, [0, size // 2, size - 1]])
    return np.vstack(result)


def _cover(vertices: Floats, rows: Integers) -> Integers:
    """The triangles of polygons that have equally many corners.

    A fan from the first corner covers all of a polygon. It covers more only if some of its blades
    fold back, as over a doorway, and such a polygon is cut into ears instead.
    """
    fans = np.stack([rows[:, :1].repeat(rows.shape[1] - 2, 1), rows[:, 1:-1], rows[:, 2:]], 2)
    spokes = vertices.T[rows] - vertices.T[rows[:, :1]]
    blades = np.cross(spokes[:, 1:-1], spokes[:, 2:])
    normals = blades.sum(axis=1)
    folds = (np.einsum("pbc,pc->pb", blades, normals) < 0).any(axis=1)
    result = [fans[~folds].reshape(-1, 3)]
    for k in np.flatnonzero(folds):
        axis = np.abs(normals[k]).argmax()
        flat = np.ascontiguousarray(np.delete(spokes[k], axis, axis=1), float)
        ears = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(
            -1, 3
        )
        area = np.abs(np.linalg.det(flat[ears[:, 1:]] - flat[ears[:, :1]])).sum()
        # The ears of an outline that crosses itself may leave some of it out.
        if np.isclose(area, abs(normals[k, axis]), rtol=1e-6, atol=0):
            # Ears skip the corners and spikes that have no area in this view; the outline has them.
            result += [rows[k][ears], np.c_[rows[k], rows[k], np.roll(rows[k], 1)]]
        else:
            result.append(fans[k])
    return np.vstack(result)
