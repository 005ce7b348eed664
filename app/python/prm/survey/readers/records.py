"""The points after a PCD or PLY header: records of one type, as bytes or as lines."""

import itertools
from collections.abc import Iterator
from io import BufferedReader

import numpy as np

from ..._feedback import InputError
from ..cloud import PIECE_POINTS, Piece
from . import check_count, library_errors


def pieces(file: BufferedReader, record: np.dtype, total: int, as_text: bool) -> Iterator[Piece]:
    count = 0
    with library_errors():
        while count < total and file.peek(1):
            wanted = min(PIECE_POINTS, total - count)
            if as_text:
                # Text may hold more digits than the type that the header states.
                doubles = np.dtype([(name, float) for name in record.names or ()])
                records = np.loadtxt(itertools.islice(file, wanted), doubles, ndmin=1)
            else:
                records = np.fromfile(file, record, wanted)
            count += len(records)
            yield _piece(records, count / total)
    check_count(count, total)


def split(records: np.ndarray) -> Iterator[Piece]:
    for first in range(0, len(records), PIECE_POINTS):
        yield _piece(records[first : first + PIECE_POINTS], first / len(records))


def _piece(records: np.ndarray, done: float) -> Piece:
    names = {name.lower(): name for name in records.dtype.names or ()}
    if not names.keys() >= set("xyz"):
        raise InputError(f"its points have {', '.join(names)}; export them with x, y and z")
    return Piece(np.array([records[names[axis]] for axis in "xyz"]), done)
