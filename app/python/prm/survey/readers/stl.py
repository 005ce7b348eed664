"""STL, binary or as text."""

import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..._feedback import InputError
from ..cloud import Cloud
from ..frame import Stated
from ..mesh import Mesh
from ..options import Options
from . import check_count
from .polygons import Polygons, assemble
from .text import open_text

HEADER_BYTES = 84
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    file = cleanup.enter_context(path.open("rb"))
    header = file.read(HEADER_BYTES)
    stated = int.from_bytes(header[-4:], "little")
    found = max(path.stat().st_size - HEADER_BYTES, 0) // FACET.itemsize
    # A binary file may begin with "solid" too, so only a facet's words tell text.
    head = (header + file.peek()).replace(b"\0", b"")
    if found != stated and re.search(rb"(?i)outer\s+loop", head):
        vertices = _from_text(cleanup.enter_context(open_text(path)).read().lower())
    else:
        check_count(found, stated, "triangles")
        vertices = np.fromfile(file, FACET, stated)["corners"].reshape(-1, 3)
    triangles = np.arange(len(vertices)).reshape(-1, 3)
    return assemble(Stated(), vertices.T, [Polygons.of_rows(triangles)])


def _from_text(text: str) -> np.ndarray:
    if not re.search(r"end\s*solid", text[text.rfind("vertex") + 1 :]):
        raise InputError("it is truncated, for it does not end with `endsolid`; copy it again")
    vertices = re.findall(r"\svertex\s+(\S+)\s+(\S+)\s+(\S+)", text.replace(",", "."))
    check_count(len(vertices), 3 * len(re.findall(r"\souter\s+loop", text)), "corners of triangles")
    return np.array(vertices, float).reshape(-1, 3)
