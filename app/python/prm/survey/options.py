"""What the caller may choose."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real

from .._feedback import ArgumentError

METRES_PER = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "us-ft": 1200 / 3937}
CHOICES = {
    "fill": ("solid", "none"),
    "unit": tuple(METRES_PER),
    "height_unit": tuple(METRES_PER),
    "up": ("y", "z"),
}
OUTDOOR_HEADROOM_M = 30.0


def metres_per(unit: str) -> float | None:
    """For a unit as files spell it; None if it is none of ours."""
    spellings = {
        "m": r"m|met(er|re)s?",
        "cm": r"cm|centimet(er|re)s?",
        "mm": r"mm|millimet(er|re)s?",
        "ft": r"(international)?(ft|foot|feet)",
        "us-ft": r"us(survey)?(ft|foot|feet)|(ft|foot)us",
    }
    letters = re.sub("[^a-z]", "", unit.lower())
    return next(
        (METRES_PER[k] for k, form in spellings.items() if re.fullmatch(form, letters)), None
    )


def _is_unset_or_within(value: object, least: float, most: float) -> bool:
    return value is None or (isinstance(value, Real) and least <= float(value) <= most)


@dataclass(frozen=True)
class Options:
    """The keywords of `convert`, which describes them."""

    resolution: float | None
    headroom: float | None
    crs: str | int | None
    fill: str
    unit: str | None
    height_unit: str | None
    up: str | None
    keep_strays: bool
    progress: Callable[[str, float], object]
    band: int | None = None
    offset: str | Sequence[float] | None = None
    margin: float = 0

    def __post_init__(self) -> None:
        if not _is_unset_or_within(self.resolution, 1e-6, 1e6):
            raise ArgumentError(
                f"--resolution is {self.resolution!r}; give a cell's side in metres, from 1e-6 "
                "to 1e6"
            )
        if not _is_unset_or_within(self.headroom, 0, 1e5):
            raise ArgumentError(f"--headroom is {self.headroom!r}; give 0 to 100,000 metres")
        if self.margin is None or not _is_unset_or_within(self.margin, 0, 1e5):
            raise ArgumentError(f"--margin is {self.margin!r}; give 0 to 100,000 metres")
        if not (self.band is None or (isinstance(self.band, Integral) and self.band >= 1)):
            raise ArgumentError(f"--band is {self.band!r}; give a band's number, from 1")
        if len(self.offset_xyz) != 3 or not all(abs(value) < 1e9 for value in self.offset_xyz):
            raise ArgumentError(f"--offset is {self.offset!r}; give the numbers X,Y or X,Y,Z")
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices and (value is not None or name == "fill"):
                flag = name.replace("_", "-")
                raise ArgumentError(f"--{flag} is {value!r}; give one of {', '.join(choices)}")

    @cached_property
    def offset_xyz(self) -> tuple[float, ...]:
        """Empty if the offset is not made of numbers."""
        given = (0, 0) if self.offset is None else self.offset
        try:
            numbers = tuple(map(float, given.split(",") if isinstance(given, str) else given))
        except (TypeError, ValueError):
            return ()
        return (*numbers, 0.0) if len(numbers) == 2 else numbers

    @property
    def solid(self) -> bool:
        return self.fill == "solid"

    @property
    def headroom_m(self) -> float:
        """Indoors, air above the ceiling would only offer routes over the roof."""
        if self.headroom is not None:
            return self.headroom
        return OUTDOOR_HEADROOM_M if self.solid else 0.0

    def slices(self, stage: str, count: int, step: int = 1) -> Iterator[slice]:
        """Covers range(count) in pieces, and tells of the progress."""
        for first in range(0, count, step):
            self.progress(stage, first / count)
            yield slice(first, min(first + step, count))
