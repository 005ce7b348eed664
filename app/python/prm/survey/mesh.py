"""Meshes: the cells that each triangle reaches, exactly, however long and thin it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._arguments import Floats
from .._feedback import InputError
from .cloud import warn_of_rounding
from .frame import Frame, Stated, is_valid
from .grid import ROUNDING, Box, Grid, Integers, round_sizes
from .options import Options
from .scene import SMALL_GAP_M, Scene, Spans, each_between

PIECE_TRIANGLES = 1 << 15
CELLS_ALONG_BY_DEFAULT = 512


@dataclass(frozen=True)
class Mesh:
    stated: Stated
    vertices: Floats
    #: A row of three vertices each. A line or a point repeats one.
    triangles: Integers


def mesh_scene(mesh: Mesh, options: Options) -> Scene:
    triangles = mesh.triangles[is_valid(mesh.vertices)[mesh.triangles].all(axis=1)]
    if len(triangles) == 0:
        raise InputError("it holds no triangle whose corners are numbers; export it again")
    used, corners = np.unique(triangles, return_inverse=True)
    triangles, vertices = corners.reshape(-1, 3), mesh.vertices[:, used]
    frame = Frame(mesh.stated, options, vertices)
    if (vertices.astype(np.float32) == vertices).all():
        warn_of_rounding(vertices, frame)
    vertices = frame.to_map(vertices)
    if not is_valid(vertices).all():
        raise InputError(f"part of it lies outside {frame.source_name}; give the right --crs")

    def spans(grid: Grid) -> Iterator[Spans]:
        in_cells = grid.to_cells(vertices).T
        for piece in options.slices("cells", len(triangles), PIECE_TRIANGLES):
            for reached in _reached(in_cells[triangles[piece]]):
                yield Spans.within(grid, *reached)

    box = Box.around(vertices)
    detail_m = next(round_sizes(max(box.sides.max() / CELLS_ALONG_BY_DEFAULT, 0.01)))
    count = len(mesh.triangles)
    dropped = {"invalid": count - len(triangles)}
    return Scene(frame, box, detail_m, SMALL_GAP_M, {"triangles": count}, dropped, spans)


def _reached(corners: Floats) -> Iterator[tuple[Integers, Integers, Integers, Integers]]:
    """For corners[triangle, corner, axis] in cells: x, y, and the lowest and highest z.

    A triangle meets a cube unless one of 13 axes separates them (Akenine-Möller, 2001). Each axis
    bounds the cube's centre linearly. So those in the plane give the columns of a row, the others
    the layers of a column, and no cell is tried in vain.
    """
    first, last = (np.floor(f(corners, axis=1)).astype(np.int64) for f in (np.min, np.max))
    edges = np.roll(corners, 1, axis=1) - corners
    across_x, across_y, across_z = (np.cross(edges, unit) for unit in np.eye(3))
    normal = np.cross(edges[:, :1], edges[:, 1:2])
    columns = _Slabs(corners, across_z, 0)
    layers = _Slabs(corners, np.hstack([across_x, across_y, normal]), 2)
    for i, y in each_between(first[:, 1], last[:, 1]):
        for k, x in each_between(*columns.solve(i, 0 * y, y, first[i, 0], last[i, 0])):
            j = i[k]
            low, high = layers.solve(j, x, y[k], first[j, 2], last[j, 2])
            yield x, y[k], np.minimum(low, high), np.maximum(low, high)


class _Slabs:
    """For each triangle and axis, the cells that the axis does not separate from the triangle."""

    def __init__(self, corners: Floats, axes: Floats, unknown: int) -> None:
        # An axis with no part along the unknown coordinate says nothing about it.
        lengths = np.abs(axes).sum(axis=2)
        tells = np.abs(axes[:, :, unknown]) > 1e-9 * lengths
        axes = axes / np.where(tells, axes[:, :, unknown], np.inf)[:, :, None]
        along = np.einsum("tac,tvc->tav", axes, corners - 0.5)
        reach = np.where(tells, np.abs(axes).sum(axis=2) * (0.5 + ROUNDING / 100), np.inf)
        self._low, self._high = along.min(axis=2) - reach, along.max(axis=2) + reach
        self._per_x, self._per_y = axes[:, :, 0], axes[:, :, 1]

    def solve(
        self, triangle: Integers, x: Integers, y: Integers, first: Integers, last: Integers
    ) -> tuple[Integers, Integers]:
        """The range of the unknown coordinate, within `first` to `last`. An unknown x is 0."""
        known = self._per_x[triangle] * x[:, None] + self._per_y[triangle] * y[:, None]
        low = np.ceil((self._low[triangle] - known).max(axis=1))
        high = np.floor((self._high[triangle] - known).min(axis=1))
        low, high = (np.clip(end, first, last).astype(np.int64) for end in (low, high))
        return low, high
