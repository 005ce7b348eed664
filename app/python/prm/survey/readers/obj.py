"""Wavefront OBJ. Its libraries skip, or misread, the statements that they do not expect."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import numpy as np

from ..._feedback import InputError
from ..cloud import Cloud
from ..frame import Stated
from ..mesh import Mesh
from ..options import Options
from . import check_count
from .polygons import Polygons, assemble
from .text import PIECE_CHARACTERS, open_text

STATEMENT = re.compile(r"^[^\S\n]*(v|f|fo|l|p|surf|curv|call)(?!\S)([^#\n]*)", re.M | re.I)
# OBJ has no counts of its own, but MeshLab and others begin a file with this comment.
FACE_COUNT = re.compile(r"^# *(?:number of )?faces *: *(\d+) *$", re.M | re.I)


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    vertices, parts, count = [np.empty((0, 3))], [], 0
    stated_faces = 0
    for text in _whole_statements(cleanup.enter_context(open_text(path))):
        if count == 0 and (comment := FACE_COUNT.search(text, endpos=1000)):
            stated_faces = int(comment[1])
        statements = STATEMENT.findall(text)
        kinds = np.array([kind.lower() for kind, _ in statements], "U4")
        values = np.array([value for _, value in statements], object)
        if np.isin(kinds, ("surf", "curv", "call")).any():
            raise InputError(
                "it holds free-form curves or surfaces, or calls another file; export it as "
                "polygons"
            )
        is_vertex = kinds == "v"
        vertices_before = count + np.cumsum(is_vertex)
        for kind in set(kinds) - {"v"}:
            lists = _lists(values[kinds == kind], vertices_before[kinds == kind])
            parts.append(_lines(lists) if kind == "l" else _points(lists) if kind == "p" else lists)
        if is_vertex.any():
            vertices.append(_vertices(values[is_vertex]))
            count += len(vertices[-1])
    # The comment may count a polygon as one face or as its triangles.
    most_faces = sum(int((part.sizes - 2).clip(1).sum()) for part in parts)
    check_count(min(most_faces, stated_faces), stated_faces, "faces")
    return assemble(Stated(), np.vstack(vertices).T, parts)


def _whole_statements(file: TextIO) -> Iterator[str]:
    """A backslash at a line's end continues a statement, but not a comment or a name."""
    while text := file.read(PIECE_CHARACTERS) + file.readline():
        while re.search(r"\\[ \t]*\n\Z", text[-80:]) and (line := file.readline()):
            text += line
        yield re.sub(r"\\[ \t]*\n(?![ \t]*[A-Za-z#])", " ", text)


def _vertices(values: np.ndarray) -> np.ndarray:
    # With the keyword back in front, NumPy cannot skip a vertex as a blank line.
    rows = ["v " + value.replace(",", ".") for value in values]
    try:
        return np.loadtxt(rows, usecols=(1, 2, 3), ndmin=2)
    except ValueError as error:
        raise InputError(
            "a line `v` lacks a number for x, y or z; copy or export it again"
        ) from error


def _lists(values: np.ndarray, vertices_before: np.ndarray) -> Polygons:
    """Of a corner such as 7/2/4, the first number is the vertex. It counts back if negative."""
    lines = re.sub(r"/\S*", "", "\n".join(values)).split("\n")
    sizes = np.array([len(line.split()) for line in lines])
    numbers = np.array(" ".join(lines).split(), np.int64)
    corners = np.where(numbers < 0, numbers + vertices_before.repeat(sizes), numbers - 1)
    return Polygons(corners, sizes)


def _lines(lists: Polygons) -> Polygons:
    line = np.arange(len(lists.sizes)).repeat(lists.sizes)
    pairs = np.c_[lists.corners[:-1], lists.corners[1:]]
    return Polygons.of_rows(pairs[line[:-1] == line[1:]])


def _points(lists: Polygons) -> Polygons:
    return Polygons.of_rows(lists.corners[:, None])
