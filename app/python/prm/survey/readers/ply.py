"""PLY, through trimesh: a mesh if it has faces or edges, else a cloud."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
from trimesh.exchange.ply import _parse_header

from ..cloud import Cloud
from ..frame import Stated
from ..mesh import Mesh
from ..options import Options
from . import check_count, library_errors, records, scenes


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    file = cleanup.enter_context(path.open("rb"))
    # trimesh's public reader holds a cloud in memory several times over.
    elements, as_text, _ = _parse_header(file)
    filled = [name for name, element in elements.items() if element["length"]]
    if filled[:1] not in ([], ["vertex"]) or {"face", "edge", "tristrips"} & set(filled):
        with library_errors("truncated, or mixes triangles with other polygons"):
            mesh = scenes.load(path, "ply")
        faces = elements["face"]["length"] if "face" in filled else 1
        check_count(len(mesh.triangles) if isinstance(mesh, Mesh) else 0, faces, "faces")
        return mesh
    vertex = elements["vertex"]
    record = np.dtype(list(vertex["properties"].items()))
    return Cloud(Stated(), records.pieces(file, record, vertex["length"], as_text))
