"""The Object File Format: two counts, then a line for each vertex and for each face."""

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

# The keyword is optional, and some writers join the first count to it.
HEADER = re.compile(r"\s*(?:(?:ST)?C?N?C?OFF)?\s*(\d+)\s+(\d+).*")


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    text = re.sub("#.*", "", cleanup.enter_context(open_text(path)).read())
    header = HEADER.match(text)
    if not header:
        raise InputError("it does not begin as an OFF file of text in 3D does; export it again")
    vertex_count, face_count = map(int, header.groups())
    lines = list(filter(str.strip, text[header.end() :].split("\n")))
    check_count(len(lines), vertex_count + face_count, "vertices and faces")
    vertices = np.loadtxt(lines[:vertex_count], usecols=range(3), ndmin=2).T
    corners, sizes = [], []
    for size, *rest in map(str.split, lines[vertex_count:]):
        # A colour may follow the corners.
        corners += rest[: int(size)]
        sizes.append(int(size))
    check_count(len(corners), sum(sizes), "corners of faces")
    return assemble(Stated(), vertices, [Polygons(np.array(corners, np.int64), np.array(sizes))])
