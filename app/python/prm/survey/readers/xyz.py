"""Text with a point on each line, through NumPy. This finds out which columns it is to read."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyproj

from ..._arguments import Floats
from ..._feedback import InputError, warn
from ..cloud import Cloud, Piece
from ..frame import Stated
from ..options import Options, metres_per
from ..projection import WGS84
from . import check_count
from .text import PIECE_CHARACTERS, open_text, pieces_of

MOST_TITLE_LINES = 100
DELIMITERS = (";", "\t", "|", ",", None)
# A comment, but no spreadsheet's #N/A or #REF!; or an empty row, which may have its delimiters.
NO_ROW = re.compile(r'#(?!N/A|[A-Z/0]+[!?])|%|//|[\s,;|"]*$')
LONGITUDES = ("lon", "long", "lng", "longitude")
TITLES = (
    ("x", "easting", "east", "e", *LONGITUDES),
    ("y", "northing", "north", "n", "lat", "latitude"),
    ("z", "elevation", "elev", "altitude", "alt", "height", "h"),
)


@dataclass(frozen=True)
class Layout:
    delimiter: str | None
    #: Those of x, y and z, and of the class if there is one.
    columns: tuple[int, ...] = (0, 1, 2)

    def parse(self, lines: list[str]) -> Floats:
        # Most files need no tidying, which takes nearly as long as reading.
        if not NO_ROW.match(lines[0]):
            with suppress(ValueError):
                return self._load(lines)
        rows = list(itertools.filterfalse(NO_ROW.match, lines))
        if self.delimiter != ",":
            rows = [row.replace(",", ".") for row in rows]
        return self._load(rows) if rows else np.empty((len(self.columns), 0))

    def _load(self, rows: list[str]) -> Floats:
        return np.loadtxt(
            rows,
            comments=None,
            delimiter=self.delimiter,
            usecols=self.columns,
            quotechar='"',
            ndmin=2,
        ).T.copy()

    def accepts(self, lines: list[str]) -> bool:
        try:
            self.parse(lines)
        except ValueError:
            return False
        return True


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud:
    rest = pieces_of(cleanup.enter_context(open_text(path)))
    lines = next(rest, [])
    start, delimiter = _first_row(lines)
    header = _read_header(lines[:start], lines[start], delimiter)
    layout, stated = header or _no_header(lines, start, delimiter)
    if options.crs is not None:
        stated = replace(stated, crs=None)
    # In a PTS file, each scan begins with a line that counts its points.
    count = int(lines[start - 1]) if start and _is_count(lines[start - 1]) else None
    all_lines = itertools.chain([lines[start:]], rest)
    return Cloud(stated, _pieces(all_lines, start, layout, count, path.stat().st_size))


def _pieces(
    all_lines: Iterator[list[str]], before: int, layout: Layout, count: int | None, size: int
) -> Iterator[Piece]:
    found = 0
    for number, lines in enumerate(all_lines, 1):
        if count is not None:
            for k in [k for k, line in enumerate(lines) if _is_count(line)]:
                count += int(lines[k])
                lines[k] = "\n"
        try:
            table = layout.parse(lines)
        except ValueError as error:
            bad = bisect_left(
                range(len(lines)), True, key=lambda k: not layout.accepts(lines[: k + 1])
            )
            what = "x, y or z" if len(layout.columns) == 3 else "x, y, z or the class"
            raise InputError(
                f"line {before + bad + 1}, {lines[bad].strip()[:80]!r}, lacks a number for {what}; "
                "mend or remove it"
            ) from error
        before, found = before + len(lines), found + table.shape[1]
        yield Piece(table[:3], number * PIECE_CHARACTERS / size, *table[3:])
    if count is not None and found < count:
        check_count(found, count)


def _is_count(line: str) -> bool:
    return line.strip().isdecimal()


def _fields(line: str, delimiter: str | None) -> list[str]:
    return [field.strip(' \t\n"') for field in line.split(delimiter)]


def _is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", field, re.I))


def _first_row(lines: list[str]) -> tuple[int, str | None]:
    """The first line that holds three numbers, or a broken row before it, and the delimiter."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        if NO_ROW.match(line):
            continue
        numbers = {d: sum(map(_is_number, _fields(line, d))) for d in DELIMITERS}
        for delimiter in DELIMITERS:
            # "1,5 2,5 3,5 4,5" is no row of commas, whatever numbers lie between them.
            if numbers[delimiter] >= 3 and (delimiter != "," or numbers[","] >= numbers[None]):
                while index and sum(map(_is_number, _fields(lines[index - 1], delimiter))) >= 2:
                    index -= 1
                return index, delimiter
    raise InputError(
        "none of its first lines holds three numbers; save it with x, y and z on each line"
    )


def _read_header(above: list[str], row: str, delimiter: str | None) -> tuple[Layout, Stated] | None:
    """From the last line that names the coordinates, as in `X`, `Easting (ft)` or `pos_x`."""
    for line in reversed(above):
        # Drops a start such as "# columns:", and joins each unit to its title.
        titles = _fields(re.sub(r"^[#%/ ]*(\w+: )?|\s+(?=[(\[])", "", line.lower()), delimiter)
        words = [re.findall(r"[a-z]+", title) for title in titles]
        found = [_find_column(words, names) for names in TITLES]
        columns = tuple(column for column in found if column is not None)
        named, matches_row = len(set(columns)), len(titles) == len(_fields(row, delimiter))
        # Between spaces, a title of two words would shift those after it.
        if named == 3 and (matches_row or delimiter or max(columns) == 2):
            unit, _, height_unit = (metres_per(" ".join(words[c][1:])) for c in columns)
            in_degrees = not set(words[columns[0]]).isdisjoint(LONGITUDES)
            crs = pyproj.CRS(WGS84) if in_degrees else None
            classes = _find_column(words, ("classification",)) if matches_row else None
            if classes is not None and _is_number(_fields(row, delimiter)[classes]):
                columns += (classes,)
            units = {"its header": height_unit} if height_unit else {}
            return Layout(delimiter, columns), Stated(crs, unit, units)
        if (named == 2 and matches_row) or (named == 3 and not NO_ROW.match(line)):
            raise InputError(
                f"its header, {line.strip()[:80]!r}, must name x, y and z, with one word for each "
                "column; rename them"
            )
    return None


def _find_column(words: list[list[str]], names: tuple[str, ...]) -> int | None:
    """`x` wins over `easting`, and over `normal_x`."""
    matches = [
        (title.index(name), names.index(name), len(title), column)
        for column, title in enumerate(words)
        for name in names
        if name in title
    ]
    return min(matches)[-1] if matches else None


def _no_header(lines: list[str], start: int, delimiter: str | None) -> tuple[Layout, Stated]:
    rows = [
        _fields(line, delimiter) for line in lines[start : start + 20_000] if not NO_ROW.match(line)
    ]
    firsts = [row[0] for row in rows]
    counts_up = all(map(str.isdecimal, firsts)) and (np.diff(list(map(int, firsts))) > 0).all()
    if len(rows[0]) > 3 and len(rows) > 3 and counts_up:
        raise InputError(
            "its first column seems to number the points; add a header that names the columns, "
            "such as id,x,y,z or id,northing,easting,z"
        )
    if any(len(_fields(line, delimiter)) == len(rows[0]) for line in lines[:start]):
        warn("no header names x, y and z, so they are taken from the first three columns")
    return Layout(delimiter), Stated()
