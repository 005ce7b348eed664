"""The Point Cloud Library's format, in all its versions."""

import math
import struct
from collections.abc import Sequence
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path

import lzf
import numpy as np

from ..._feedback import InputError
from ..cloud import Cloud, in_pieces
from ..frame import Stated
from ..options import Options
from . import check_count, records
from .records import Field

PADDING = "_"


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud:
    file = cleanup.enter_context(path.open("rb"))
    header = _header(file)
    names = header.get("FIELDS") or header["COLUMNS"]
    sizes, kinds, counts = (
        header.get(key, [default] * len(names))
        for key, default in (("SIZE", "4"), ("TYPE", "F"), ("COUNT", "1"))
    )
    fields = [
        Field(name, np.dtype(f"<{kind.lower()}{size}"), int(count))
        for name, size, kind, count in zip(names, sizes, kinds, counts, strict=True)
    ]
    total = math.prod(map(int, header.get("POINTS") or header["WIDTH"] + header.get("HEIGHT", [])))
    match header["DATA"][0].lower():
        case "ascii" | "binary" as encoding:
            return Cloud(Stated(), records.pieces(file, fields, total, encoding == "ascii"))
        case "binary_compressed":
            return Cloud(Stated(), in_pieces(*records.points_of(_unpack(file, fields, total))))
        case encoding:
            raise InputError(f"its DATA are {encoding!r:.40}; save it as binary or as ascii")


def _header(file: BufferedReader) -> dict[str, list[str]]:
    header: dict[str, list[str]] = {}
    for line in file:
        key, *values = line.decode(errors="replace").split() or [""]
        header[key.upper()] = values
        if "DATA" in header:
            return header
    raise InputError("it is truncated, for its header has no line DATA; copy it again")


def _unpack(file: BufferedReader, fields: Sequence[Field], total: int) -> dict[str, np.ndarray]:
    """A compressed cloud is one block, which holds one field after another."""
    packed_size, size = struct.unpack("<II", file.read(8))
    packed = file.read(packed_size)
    check_count(len(packed), packed_size, "compressed bytes")
    block = lzf.decompress(packed, size) if size else b""
    if len(block) != total * sum(field.size for field in fields):
        fields = [field for field in fields if field.name != PADDING]
    check_count(len(block) // sum(field.size for field in fields), total)
    columns, offset = {}, 0
    for field in fields:
        if field.count:
            values = np.frombuffer(block, field.kind, total * field.count, offset)
            columns[field.name] = values[:: field.count]
        offset += total * field.size
    return columns
