"""Meshes: the cells that each triangle reaches, exactly, however long and thin it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._arguments import Floats
from .._feedback import InputError, warn
from .frame import Frames, Stated, is_valid, warn_of_rounding
from .grid import NOWHERE, ROUNDING, Box, Grid, Integers, round_sizes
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


def mesh_scene(mesh: Mesh, frames: Frames, options: Options) -> Scene:
    valid = is_valid(mesh.vertices)
    triangles = mesh.triangles[valid[mesh.triangles].all(axis=1)]
    if len(triangles) == 0:
        raise InputError("it holds no triangle whose corners are numbers; export it again")
    used = np.zeros(len(valid), bool)
    used[triangles] = True
    frame = frames.add(mesh.stated, mesh.vertices[:, used])
    vertices = np.where(valid, mesh.vertices, 0)
    if (vertices.astype(np.float32) == vertices).all():
        warn_of_rounding(vertices[:, used], frame)
    vertices = frame.to_map(vertices)
    if not is_valid(vertices[:, used]).all():
        raise InputError(f"part of it lies outside {frame.source_name}; give the right --crs")

    # A vertex of no face may be all that a scanner caught of a wire. Beside the mesh or under it,
    # it is a leftover, such as a point at zero.
    box = Box.around(vertices[:, used])
    loose = np.flatnonzero(valid & ~used)
    over = (vertices[:, loose].T >= box.low) & (vertices[:, loose].T <= [*box.high[:2], np.inf])
    kept = loose if options.keep_strays else loose[over.all(axis=1)]
    box |= Box.around(vertices[:, kept]) if len(kept) else NOWHERE
    dropped = {"invalid": len(mesh.triangles) - len(triangles), "stray": len(loose) - len(kept)}
    if dropped["invalid"]:
        warn(f"dropped {dropped['invalid']:,} triangles whose corners are no numbers")
    if dropped["stray"]:
        warn(
            f"dropped {dropped['stray']:,} vertices of no face that lie beside or under the mesh; "
            "--keep-strays keeps them"
        )
    triangles = np.vstack([triangles, kept[:, None].repeat(3, axis=1)])

    def spans(grid: Grid) -> Iterator[Spans]:
        in_cells = grid.to_cells(vertices).T
        for piece in options.slices("cells", len(triangles), PIECE_TRIANGLES):
            for x, y, low, high in reached(in_cells[triangles[piece]]):
                # Where there is room under a roof, the ground is the floor.
                yield Spans(x, y, low, high, None if options.solid else np.ones(len(x), bool))

    return Scene(
        box,
        detail_m=next(round_sizes(max(box.sides.max() / CELLS_ALONG_BY_DEFAULT, 0.01))),
        gap_m=SMALL_GAP_M,
        read={"triangles": len(mesh.triangles)},
        dropped=dropped,
        spans=spans,
        facing=_facing(vertices, triangles),
    )


def _facing(vertices: Floats, triangles: Integers) -> Floats:
    total = np.zeros(3)
    for piece in np.array_split(triangles, len(triangles) // PIECE_TRIANGLES + 1):
        a, b, c = vertices.T[piece.T]
        total += np.abs(np.cross(b - a, c - a)).sum(axis=0)
    return total


def reached(corners: Floats) -> Iterator[tuple[Integers, Integers, Floats, Floats]]:
    """For corners[triangle, corner, axis] in cells: x, y, and the lowest and highest z.

    A triangle meets a box unless one of 13 axes separates them (Akenine-Möller, 2001). Each axis
    bounds the box's place linearly. For a level square as large as a cell, those in the plane give
    the columns of a row, and the others the heights in a column. So no cell is tried in vain.
    """
    least, most = corners.min(axis=1), corners.max(axis=1)
    first, last = np.floor(least).astype(np.int64), np.floor(most).astype(np.int64)
    edges = np.roll(corners, 1, axis=1) - corners
    across_x, across_y, across_z = (np.cross(edges, unit) for unit in np.eye(3))
    normal = np.cross(edges[:, :1], edges[:, 1:2])
    columns = _Slabs(corners, across_z, 0)
    heights = _Slabs(corners, np.hstack([across_x, across_y, normal]), 2)
    for i, y in each_between(first[:, 1], last[:, 1]):
        left, right = columns.solve(i, 0 * y, y, first[i, 0], last[i, 0])
        for k, x in each_between(np.ceil(left).astype(np.int64), np.floor(right).astype(np.int64)):
            j = i[k]
            low, high = heights.solve(j, x, y[k], least[j, 2], most[j, 2])
            yield x, y[k], np.minimum(low, high), np.maximum(low, high)


class _Slabs:
    """For each triangle and axis, the squares that the axis does not separate from the triangle."""

    def __init__(self, corners: Floats, axes: Floats, unknown: int) -> None:
        # An axis with no part along the unknown coordinate says nothing about it.
        lengths = np.abs(axes).sum(axis=2)
        tells = np.abs(axes[:, :, unknown]) > 1e-9 * lengths
        axes = axes / np.where(tells, axes[:, :, unknown], np.inf)[:, :, None]
        half = np.array([0.5, 0.5, 0])
        along = np.einsum("tac,tvc->tav", axes, corners - half)
        reach = np.where(tells, (np.abs(axes) * (half + ROUNDING / 100)).sum(axis=2), np.inf)
        self._low, self._high = along.min(axis=2) - reach, along.max(axis=2) + reach
        self._per_x, self._per_y = axes[:, :, 0], axes[:, :, 1]

    def solve(
        self, triangle: Integers, x: Integers, y: Integers, least: np.ndarray, most: np.ndarray
    ) -> tuple[Floats, Floats]:
        """The range of the unknown coordinate, within `least` to `most`. An unknown x is 0."""
        known = self._per_x[triangle] * x[:, None] + self._per_y[triangle] * y[:, None]
        low = (self._low[triangle] - known).max(axis=1)
        high = (self._high[triangle] - known).min(axis=1)
        return low.clip(least, most), high.clip(least, most)
