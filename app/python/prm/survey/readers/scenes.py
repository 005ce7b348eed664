"""Meshes, and scenes of them, through trimesh."""

import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import trimesh

from ..._feedback import InputError, warn
from ..cloud import Cloud
from ..frame import Stated
from ..grid import Integers
from ..mesh import Mesh
from ..options import Options
from . import records


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    file_type = path.suffix.lower()[1:]
    # trimesh passes over these in silence, and an obstacle must not vanish so.
    if file_type in ("glb", "gltf") and re.search(rb'"mode"\s*:\s*[236]\b', path.read_bytes()):
        raise InputError("it holds triangle fans or line strips; export it as plain triangles")
    if file_type == "obj" and b"\nl " in path.read_bytes():
        warn("its lines are not read, so a wire drawn as one is missing; export it as glTF")
    return load(path, file_type)


def load(path: Path, file_type: str) -> Cloud | Mesh:
    scene = trimesh.load_scene(path, file_type, process=False, skip_materials=True)
    stated = Stated(up="y" if file_type in ("glb", "gltf") else "z")
    vertices, triangles, count, only_points = [], [], 0, True
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        part = scene.geometry[name]
        if len(part.vertices) == 0:
            continue
        # That is how trimesh leaves what it cannot unpack.
        if len(part.vertices) > 1 and not part.vertices.any():
            raise InputError("a part is compressed, as by Draco; export it without compression")
        corners = _triangles(part)
        if ((corners < 0) | (corners >= len(part.vertices))).any():
            raise InputError("it is damaged: a face names a missing vertex; export it again")
        vertices.append(trimesh.transform_points(part.vertices, transform))
        triangles.append(corners + count)
        count += len(part.vertices)
        only_points &= isinstance(part, trimesh.PointCloud)
    if count == 0:
        raise InputError("it holds no triangles or points, or is truncated; export it again")
    points = np.vstack(vertices).T
    if only_points:
        return Cloud(
            stated, records.split(np.rec.fromarrays(points, formats="f8,f8,f8", names="x,y,z"))
        )
    return Mesh(stated, points, np.vstack(triangles))


def _triangles(part: trimesh.Geometry) -> Integers:
    """A line or a point is a triangle without area."""
    if isinstance(part, trimesh.Trimesh):
        return np.reshape(part.faces, (-1, 3))
    if isinstance(part, trimesh.path.Path3D):
        return part.vertex_nodes[:, [0, 1, 1]]
    return np.arange(len(part.vertices)).repeat(3).reshape(-1, 3)
