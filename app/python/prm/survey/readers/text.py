"""The files of text among the formats."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import chardet

from ..._feedback import InputError

PIECE_CHARACTERS = 1 << 23
SAMPLE_BYTES = 1 << 20


def open_text(path: Path) -> TextIO:
    raw = io.BufferedReader(io.FileIO(path), SAMPLE_BYTES)
    encoding = chardet.detect(raw.peek(), max_bytes=SAMPLE_BYTES)["encoding"]
    if encoding is None:
        raw.close()
        raise InputError("it is not text, as its ending says; copy or export it again")
    return io.TextIOWrapper(raw, encoding, "replace")


def pieces_of(file: TextIO) -> Iterator[list[str]]:
    """The lines that are left, some megabytes at a time."""
    while lines := file.readlines(PIECE_CHARACTERS):
        yield lines
