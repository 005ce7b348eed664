"""The points after a PCD or PLY header: records of one type, as bytes or as lines."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BufferedReader

import numpy as np

from ..._feedback import InputError
from ..cloud import PIECE_POINTS, Piece
from . import check_count, library_errors


@dataclass(frozen=True)
class Field:
    name: str
    kind: np.dtype
    count: int = 1

    @property
    def size(self) -> int:
        return self.kind.itemsize * self.count


def pieces(
    file: BufferedReader, fields: Sequence[Field], total: int, as_text: bool, to_end: bool = True
) -> Iterator[Piece]:
    """With `to_end`, nothing but padding may follow the `total` records."""
    count = 0
    with library_errors():
        while count < total and file.peek(1):
            wanted = min(PIECE_POINTS, total - count)
            columns = (_from_text if as_text else _from_bytes)(file, fields, wanted)
            points, classes = points_of(columns)
            count += points.shape[1]
            yield Piece(points, count / total, classes)
    check_count(count, total)
    if to_end:
        check_end(file.read(1 << 20))


def check_end(rest: bytes) -> None:
    """Writers pad a file with zeros or line ends."""
    if rest.strip(b"\0\x1a \t\r\n"):
        raise InputError("it holds more than its header says; export it again")


def points_of(columns: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray | None]:
    """The points, and their classes if a column has them."""
    named = {re.sub("^scalar_", "", name.lower()): column for name, column in columns.items()}
    if not named.keys() >= set("xyz"):
        raise InputError(f"its points have {', '.join(named)}; export them with x, y and z")
    return np.array([named[axis] for axis in "xyz"]), named.get("classification")


def _from_bytes(file: BufferedReader, fields: Sequence[Field], count: int) -> dict[str, np.ndarray]:
    # NumPy names the fields, since those of a file may repeat.
    record = np.dtype([("", field.kind, (field.count,)) for field in fields])
    records = np.fromfile(file, record, count)
    return {field.name: records[f"f{k}"][:, 0] for k, field in enumerate(fields) if field.count}


def _from_text(file: BufferedReader, fields: Sequence[Field], count: int) -> dict[str, np.ndarray]:
    """Gives doubles, since text may hold more digits than the type that the header states."""
    lines = list(itertools.islice(filter(bytes.strip, file), count))
    *firsts, width = itertools.accumulate((field.count for field in fields), initial=0)
    table = np.loadtxt(lines, comments=None, ndmin=2) if lines else np.empty((0, width))
    if table.shape[1] != width:
        raise ValueError(f"a point has {table.shape[1]} numbers, and the header says {width}")
    return {field.name: table[:, k] for k, field in zip(firsts, fields, strict=True) if field.count}
