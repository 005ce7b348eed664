"""Checks what users pass, and gives it the types and shapes that the core takes."""

from __future__ import annotations

import contextlib
import operator
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._feedback import ArgumentError, InputError
from ._tensors import is_on_gpu

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Path = str | os.PathLike[str]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Triple = tuple[float, float, float]


def is_path(value: object) -> TypeIs[Path]:
    return isinstance(value, str | bytes | os.PathLike)


def path_of(value: object) -> str:
    if not is_path(value) or "\0" in os.fsdecode(value):
        raise ArgumentError(f"expected the name of a file, not {value!r:.80}")
    return os.fsdecode(value)


def hdf5_path_of(value: object) -> str:
    path = path_of(value)
    if os.path.splitext(path)[1].lower() not in ("", ".h5", ".hdf5"):
        raise ArgumentError(f"{path}: save writes a .h5 file, so name it that; see also export")
    return path


@contextlib.contextmanager
def scratch_file() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="prm-") as folder:
        file = os.path.join(folder, "scratch.h5")
        try:
            yield file
        except InputError as error:  # Its name would mean nothing to the user.
            raise InputError(str(error).removeprefix(f"{file}: ")) from None


def whole_number(value: Any, name: str, least: int = 0, most: int = 2**31 - 1) -> int:
    with contextlib.suppress(TypeError):
        if least <= (number := operator.index(value)) <= most:
            return number
    raise ArgumentError(f"{name} must be a whole number from {least} to {most}, not {value!r:.80}")


def items(values: Any, name: str) -> list[Any]:
    if not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def numbers(values: Any, name: str) -> Floats:
    try:
        return np.asarray(values.tolist() if is_on_gpu(values) else values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"{name} must be numbers, in rows of one length: {error}") from None


def boxes(given: Iterable[ArrayLike], name: str) -> Floats:
    """A row of both corners for each box. Without z, a box has every height."""
    rows = []
    for index, box in enumerate(items(given, name)):
        corners = numbers(box, f"{name}[{index}]")
        if corners.shape not in ((2, 2), (2, 3), (4,), (6,)):
            raise ArgumentError(
                f"{name} must be a list of boxes, such as [((x0, y0), (x1, y1))], with or without "
                f"z; {name}[{index}] has the shape {corners.shape}"
            )
        corners = corners.reshape(2, -1)
        if np.isnan(corners).any() or np.isinf(corners[:, :2]).any():
            raise ArgumentError(f"{name}[{index}] must be numbers, and only z may be infinite")
        rows.append(np.c_[corners, [-np.inf, np.inf]] if corners.size == 4 else corners)
    return np.reshape(rows, (-1, 6))


class Grid(NamedTuple):
    """A map's cells in the world."""

    size: tuple[int, int, int]
    resolution: Triple
    origin: Triple
    yaw: float
    lowest_centre_z: float
    has_poses: bool

    def __str__(self) -> str:
        axes = 3 if self.size[2] > 1 else 2
        sides = self.resolution[:axes]
        metres = " x ".join(f"{side:g}" for side in (sides if len(set(sides)) > 1 else sides[:1]))
        return f"{' x '.join(map(str, self.size[:axes]))} cells of {metres} m"

    def points(self, values: ArrayLike, name: str) -> Floats:
        """A row of x, y, z for each point, copied only if it must be. One point is one row.

        A vehicle's z is its yaw, or NaN for any.
        """
        given = numbers(values, name)
        rows = given.reshape(0, 3) if given.shape == (0,) else np.atleast_2d(given)
        is_flat = self.size[2] == 1
        if rows.ndim != 2 or rows.shape[1] not in ((2, 3) if is_flat else (3,)):
            row = "x, y or x, y, z" if is_flat else "x, y, z, as the map is 3D"
            row = "x, y, yaw" if self.has_poses else row
            raise ArgumentError(f"{name} has the shape {given.shape}; give rows of {row}")
        is_usable = np.isfinite(rows)
        if self.has_poses:
            is_usable[:, 2:] |= np.isnan(rows[:, 2:])
        if not is_usable.all():
            first = is_usable.all(axis=1).argmin()
            raise ArgumentError(f"{name}[{first}] is {rows[first]}; give finite numbers")
        if rows.shape[1] == 3:
            return np.ascontiguousarray(rows)
        placed = np.full((len(rows), 3), np.nan if self.has_poses else self.lowest_centre_z)
        placed[:, :2] = rows
        return placed
