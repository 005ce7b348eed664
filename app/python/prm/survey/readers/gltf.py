"""glTF 2.0 and GLB: every mesh wherever a node of any scene puts it.

Python's libraries parse the JSON, but leave out sparse and normalized accessors, morph targets and
instances, each of which can hide a tower.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ..._arguments import Floats
from ..._feedback import InputError, warn
from ..cloud import Cloud
from ..frame import LARGEST_HEIGHT_M, Stated
from ..mesh import Mesh
from ..options import Options
from .gltf_data import DRACO, Document, Json
from .polygons import Polygons, assemble, check_corners

INSTANCES, CENTRE = "EXT_mesh_gpu_instancing", "CESIUM_RTC"
# These are read, or change only how a scene looks.
UNDERSTOOD = re.compile(
    rf"{DRACO}|{INSTANCES}|{CENTRE}|KHR_mesh_quantization|KHR_node_visibility"
    r"|[A-Z0-9]+_(materials|texture|lights|techniques?)_.*"
)
POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    document = Document(path)
    _check_features(document.json)
    vertices, parts, count = [np.empty((0, 3))], [], 0
    for node, placement in _nodes_with_meshes(document.json):
        mesh = document.json["meshes"][node["mesh"]]
        matrices = placement @ _instances(document, node)
        for primitive in mesh["primitives"]:
            points, rows = _shape(document, primitive, node.get("weights", mesh.get("weights", ())))
            placed = points @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
            firsts = count + len(points) * np.arange(len(matrices))
            vertices.append(placed.reshape(-1, 3))
            parts.append(
                Polygons.of_rows((firsts[:, None, None] + rows).reshape(-1, rows.shape[1]))
            )
            count += len(vertices[-1])
    return assemble(Stated(up="y"), np.vstack(vertices).T, parts)


def _check_features(json: Json) -> None:
    for name in json.get("extensionsRequired", ()):
        if not UNDERSTOOD.fullmatch(name):
            raise InputError(f"it needs the extension {name!r:.60}; export it without that")
    if abs(json.get("extensions", {}).get(CENTRE, {}).get("center", [0])[-1]) > LARGEST_HEIGHT_M:
        raise InputError("its axes are centred on the Earth; export it in a projected system")
    nodes = json.get("nodes", ())
    if any("skin" in node for node in nodes):
        raise InputError("a skeleton moves one of its meshes; export it with the pose applied")
    if unplaced := set(range(len(json.get("meshes", ())))) - {node.get("mesh") for node in nodes}:
        warn(f"no node gives a place to {len(unplaced)} of its meshes, so they are left out")


def _nodes_with_meshes(json: Json) -> Iterator[tuple[Json, Floats]]:
    """Each with the matrix that takes its coordinates to the scene's."""
    nodes = json.get("nodes", [])
    children = {child for node in nodes for child in node.get("children", ())}
    waiting = [(k, np.eye(4)) for k in range(len(nodes)) if k not in children]
    reached = set()
    while waiting:
        index, parent = waiting.pop()
        if index in reached:
            raise ValueError(f"node {index} has two parents")
        reached.add(index)
        node = nodes[index]
        if "matrix" in node:
            matrix = parent @ np.reshape(node["matrix"], (4, 4)).T
        else:
            matrix = parent @ _matrices(node)[0]
        waiting += [(child, matrix) for child in node.get("children", ())]
        if "mesh" in node:
            yield node, matrix
    if len(reached) != len(nodes):
        raise ValueError("a node is its own ancestor")


def _instances(document: Document, node: Json) -> Floats:
    attributes = node.get("extensions", {}).get(INSTANCES, {}).get("attributes", {})
    names = attributes.keys() & {"TRANSLATION", "ROTATION", "SCALE"}
    return _matrices({name.lower(): document.accessor(attributes[name]) for name in names})


def _matrices(moves: Json) -> Floats:
    """For a translation, a rotation and a scale, or for rows of them."""
    translation, rotation, scale = (
        np.array(moves.get(name, default), float, ndmin=2)
        for name, default in (
            ("translation", [0] * 3),
            ("rotation", [0, 0, 0, 1]),
            ("scale", [1] * 3),
        )
    )
    result = np.tile(np.eye(4), (max(len(translation), len(rotation), len(scale)), 1, 1))
    result[:, :3, :3] = Rotation.from_quat(rotation).as_matrix() * scale[:, None]
    result[:, :3, 3] = translation
    return result


def _shape(document: Document, primitive: Json, weights: list[float]) -> tuple[Floats, np.ndarray]:
    """The vertices that a primitive draws, and a row of them for each point, line or triangle."""
    points, corners = document.positions_and_corners(primitive)
    for target, weight in zip(primitive.get("targets", ()), weights, strict=False):
        if "POSITION" in target:
            points = points + weight * document.accessor(target["POSITION"]).astype(float)
    check_corners(corners, len(points))
    # Primitives may share one list of vertices, and each draw a part of it.
    used, corners = np.unique(corners, return_inverse=True)
    return points[used], _rows(primitive.get("mode", TRIANGLES), corners)


def _rows(mode: int, corners: np.ndarray) -> np.ndarray:
    if mode in (POINTS, LINES, TRIANGLES):
        return corners.reshape(-1, {POINTS: 1, LINES: 2, TRIANGLES: 3}[mode])
    return {
        LINE_LOOP: lambda: np.c_[corners, np.roll(corners, 1)],
        LINE_STRIP: lambda: np.c_[corners[:-1], corners[1:]],
        TRIANGLE_STRIP: lambda: np.c_[corners[:-2], corners[1:-1], corners[2:]],
        TRIANGLE_FAN: lambda: np.c_[0 * corners[2:] + corners[:1], corners[1:-1], corners[2:]],
    }[mode]()
