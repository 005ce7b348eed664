"""PLY: a mesh if it has faces or edges, and otherwise a cloud."""

import struct
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from io import BufferedReader
from pathlib import Path

import numpy as np

from ..._feedback import InputError
from ..cloud import Cloud, in_pieces
from ..frame import Stated
from ..grid import Integers
from ..mesh import Mesh
from ..options import Options
from . import records
from .polygons import Polygons, assemble
from .text import PIECE_CHARACTERS

BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# The other names, such as uint8, are NumPy's too.
TYPES = dict(
    char="i1", uchar="u1", short="i2", ushort="u2", int="i4", uint="u4", float="f4", double="f8"
)
# What writers add that has no place in the scene.
WITHOUT_GEOMETRY = {"camera", "material", "multi_texture_vertex", "multi_texture_face"}
DOUBLE = np.dtype(float)


@dataclass(frozen=True)
class Property:
    name: str
    kind: np.dtype
    #: For a list, the type of the count that comes before its values.
    count_kind: np.dtype | None = None


@dataclass(frozen=True)
class Element:
    name: str
    count: int
    properties: list[Property] = field(default_factory=list)


#: For each property its values, and how many of them each record has.
Columns = dict[str, tuple[np.ndarray, Integers]]


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh:
    file = cleanup.enter_context(path.open("rb"))
    elements, as_text = _header(file)
    names = [element.name for element in elements]
    if "vertex" not in names:
        raise InputError("it holds no points; export it again")
    first = elements[0]
    only_points = first.name == "vertex" and WITHOUT_GEOMETRY.issuperset(names[1:])
    if only_points and all(p.count_kind is None for p in first.properties):
        fields = [records.Field(p.name, p.kind) for p in first.properties]
        return Cloud(Stated(), records.pieces(file, fields, first.count, as_text, len(names) == 1))

    tables = list(zip(names, _tables(file, elements, as_text), strict=True))
    vertex = tables.pop(names.index("vertex"))[1]
    points, classes = records.points_of({name: values for name, (values, _) in vertex.items()})
    parts = [_polygons(name, columns) for name, columns in tables if name not in WITHOUT_GEOMETRY]
    return (
        assemble(Stated(), points, parts) if parts else Cloud(Stated(), in_pieces(points, classes))
    )


def _header(file: BufferedReader) -> tuple[list[Element], bool]:
    """The elements that have records, and whether those are text."""
    elements: list[Element] = []
    encoding = ""

    def kind(name: str) -> np.dtype:
        return np.dtype(BYTE_ORDERS[encoding] + np.dtype(TYPES.get(name, name)).str[1:])

    for line in file:
        match line.decode(errors="replace").lower().split():
            case ["format", name, *_]:
                encoding = name
            case ["element", name, count] if count.isdecimal():
                elements.append(Element(name, int(count)))
            case ["property", "list", count, values, name]:
                elements[-1].properties.append(Property(name, kind(values), kind(count)))
            case ["property", values, *words]:
                elements[-1].properties.append(Property(" ".join(words), kind(values)))
            case ["element", *_]:
                raise ValueError(f"its header has the line {line!r}")
            case ["end_header"]:
                return [element for element in elements if element.count], encoding == "ascii"
    raise InputError("it is truncated, for its header has no end; copy it again")


def _polygons(name: str, columns: Columns) -> Polygons:
    if columns.keys() >= {"vertex1", "vertex2"}:
        return Polygons.of_rows(np.c_[columns["vertex1"][0], columns["vertex2"][0]])
    lists = columns.get("vertex_indices") or columns.get("vertex_index")
    if lists is None:
        raise InputError(f"what its element {name!r} means is not known; export it as triangles")
    corners, sizes = lists
    if name != "tristrips":
        return Polygons(corners, sizes)
    # A -1 ends a strip.
    triangles = Polygons.of_strip(np.insert(corners.astype(np.int64), np.cumsum(sizes), -1), 3)
    rows = triangles.corners.reshape(-1, 3)
    return Polygons.of_rows(rows[(rows != -1).all(axis=1)])


def _tables(file: BufferedReader, elements: list[Element], as_text: bool) -> Iterator[Columns]:
    """Text is read as a binary file in which every number is a double."""
    if as_text:
        pieces = iter(lambda: file.read(PIECE_CHARACTERS) + file.readline(), b"")
        data = b"".join(np.array(piece.split(), DOUBLE).tobytes() for piece in pieces)
        for element in elements:
            element.properties[:] = [
                replace(p, kind=DOUBLE, count_kind=None if p.count_kind is None else DOUBLE)
                for p in element.properties
            ]
    else:
        data = file.read()
    offset = 0
    for element in elements:
        try:
            columns, offset = _table(data, offset, element)
        except (IndexError, struct.error) as error:
            raise InputError(
                f"it is truncated: it ends within its {element.count:,} records of "
                f"{element.name!r}; copy it again"
            ) from error
        yield columns
    records.check_end(data[offset:])


def _table(data: bytes, offset: int, element: Element) -> tuple[Columns, int]:
    """An element's columns, and where it ends. Mostly all its records are as long as the first."""
    if element.count * len(element.properties) > len(data):
        raise IndexError
    first = _lengths(data, offset, replace(element, count=1))
    guess = np.broadcast_to(first, (element.count, first.shape[1]))
    table = _columns(data, offset, element, guess)
    table = table or _columns(data, offset, element, _lengths(data, offset, element))
    if table is None:
        raise IndexError
    return table


def _lengths(data: bytes, offset: int, element: Element) -> Integers:
    """How many values each record has of each property, found by walking through them."""
    steps = [
        (None if p.count_kind is None else _struct_for(p.count_kind), p.kind.itemsize)
        for p in element.properties
    ]
    lengths = []
    for _ in range(element.count):
        for counter, size in steps:
            length = int(counter.unpack_from(data, offset)[0]) if counter else 1
            offset += (counter.size if counter else 0) + length * size
            lengths.append(length)
    if min(lengths, default=0) < 0:
        raise ValueError("a list has a negative length")
    return np.array(lengths, np.int64).reshape(element.count, -1)


def _struct_for(kind: np.dtype) -> struct.Struct:
    return struct.Struct((">" if kind.byteorder == ">" else "<") + kind.char)


def _columns(
    data: bytes, offset: int, element: Element, lengths: Integers
) -> tuple[Columns, int] | None:
    """None if the records do not have these lengths."""

    def gather(kind: np.dtype, offsets: Integers) -> np.ndarray:
        return np.ndarray(len(data) - kind.itemsize + 1, kind, data, strides=(1,))[offsets]

    properties = element.properties
    count_bytes = sum(p.count_kind.itemsize for p in properties if p.count_kind is not None)
    record_bytes = lengths @ np.array([p.kind.itemsize for p in properties], np.int64) + count_bytes
    ends = offset + np.cumsum(record_bytes)
    if ends[-1] > len(data):
        return None
    columns, at = {}, ends - record_bytes
    for p, length in zip(properties, lengths.T, strict=True):
        if p.count_kind is not None:
            if (gather(p.count_kind, at) != length).any():
                return None
            at += p.count_kind.itemsize
        within = np.arange(length.sum()) - (np.cumsum(length) - length).repeat(length)
        columns[p.name] = gather(p.kind, at.repeat(length) + within * p.kind.itemsize), length
        at += length * p.kind.itemsize
    return columns, int(ends[-1])
