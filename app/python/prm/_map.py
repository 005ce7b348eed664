"""Occupancy maps."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Floats,
    Grid,
    Path,
    Triple,
    hdf5_path_of,
    is_path,
    numbers,
    path_of,
    scratch_file,
    whole_number,
)
from ._feedback import ArgumentError
from ._notebook import scene_frame
from ._tensors import capsule_of, is_on_gpu, is_tensor

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import ArrayReading, Reading, Robot

    GivenWaypoints = Path | Mapping[str, ArrayLike] | ArrayLike


def _values_of(cells: Any) -> NDArray[Any]:
    if is_path(cells):
        raise ArgumentError("Map takes an array; Map.load reads a file")
    if isinstance(cells, np.ma.MaskedArray) and cells.dtype.kind in "biuf":
        cells = np.ma.filled(cells.astype(np.result_type(cells.dtype, np.float16)), np.nan)
    try:
        is_foreign = is_tensor(cells) and not hasattr(cells, "__array__")
        values = np.from_dlpack(cells) if is_foreign else np.asarray(cells)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"cells must be a 2D or 3D array: {error}") from None
    if values.dtype.kind not in "biuf" or values.itemsize > 8:
        raise ArgumentError(f"cells must be booleans, integers or floats, not {values.dtype}")
    return values


def _core_of(cells: ArrayLike, yaw: float, options: Mapping[str, object]) -> _core.Map:
    if is_on_gpu(cells):
        return _core.Map.of_gpu_array(capsule_of(cells, "cells"), yaw, options)
    values = _values_of(cells)
    by_columns = values.flags.f_contiguous and not values.flags.c_contiguous
    return _core.Map.of_array(
        values.ravel("F" if by_columns else "C").view(np.uint8),
        repr(values.dtype.str),
        values.shape,
        by_columns,
        is_tensor(cells),
        yaw,
        options,
    )


def _in_utf8(name: object) -> str:
    return str(name).encode(errors="replace").decode()


class Map:
    """A grid of cells that are free, blocked or unknown. It never changes.

    Args:
        cells: An array (ny, nx) or (nz, ny, nx) of any real type and memory order, read like a
            .npy file: 0 is free, above 0 blocked, and below 0, NaN or masked unknown. It may be
            any DLPack tensor, also on the GPU. A 3D one could be a batch, so it gets a warning
            unless `axes` or three resolutions say that it is a volume.
        resolution: The cell size in metres, one value or one per axis. By default 1.
        origin: World x, y[, z] of the outer corner of the first cell. By default that cell is
            centred at 0.
        yaw: Turns the map about that corner, in radians.
        waypoints: Rows of points, a dict of points by name, or a file of them.
        **options: `axes` ("xyz" for cells[x, y, z]), `threshold`, `free_value`, `crs`,
            `anchor` and `threads`.
    """

    def __init__(
        self,
        cells: ArrayLike,
        resolution: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        yaw: float = 0,
        *,
        waypoints: GivenWaypoints | None = None,
        **options: Unpack[ArrayReading],
    ) -> None:
        turn = numbers(yaw, "yaw")
        if turn.ndim != 0 or not np.isfinite(turn):
            raise ArgumentError(f"yaw must be one finite number of radians, not {yaw!r:.80}")
        core = _core_of(cells, float(turn), {"resolution": resolution, "origin": origin, **options})
        self._hold(core, None, waypoints)

    @classmethod
    def load(
        cls, path: Path, *, waypoints: GivenWaypoints | None = None, **options: Unpack[Reading]
    ) -> Map:
        """Reads a map from HDF5, netCDF-4, MATLAB, NumPy, ROS, OctoMap, MovingAI or an image.

        `waypoints` replace the file's own. The options `dataset`, `axes`, `resolution`, `origin`,
        `threshold`, `free_value`, `crs` and `anchor` override what the file says.
        """
        file = path_of(path)
        return cls._of(_core.Map.load(file, options), os.path.abspath(file), waypoints)

    @property
    def cells(self) -> NDArray[np.int8]:
        """A new array of this `shape`: 0 free, 1 blocked, -1 unknown. Row 0 is at the origin."""
        cells = np.empty(self.shape, np.int8)
        self._core.fill_cells(cells)
        return cells

    @property
    def shape(self) -> tuple[int, ...]:
        """(ny, nx) for a 2D map, else (nz, ny, nx)."""
        nx, ny, nz = self._grid.size
        return (ny, nx) if nz == 1 else (nz, ny, nx)

    @property
    def resolution(self) -> Triple:
        """A cell's sides along x, y and z."""
        return self._grid.resolution

    @property
    def origin(self) -> Triple:
        """World x, y, z of the outer corner of the first cell."""
        return self._grid.origin

    @property
    def yaw(self) -> float:
        """The map's turn about its origin, in radians."""
        return self._grid.yaw

    @property
    def crs(self) -> str | None:
        """The UTM zone that x and y are in, such as "EPSG:32632"."""
        return self._core.georeference()[0]

    @property
    def anchor(self) -> Triple | None:
        """The latitude, longitude and altitude of world (0, 0, 0)."""
        return self._core.georeference()[1]

    def to_degrees(self, points: ArrayLike) -> Floats:
        """A row of latitude, longitude and altitude for each point. Needs a `crs` or `anchor`."""
        return self._core.to_degrees(self._grid.points(points, "points"))

    def from_degrees(self, places: ArrayLike) -> Floats:
        """A row of x, y, z for each row of latitude, longitude and, on a 3D map, altitude."""
        return self._core.from_degrees(self._grid.points(places, "places"))

    @property
    def waypoints(self) -> Floats:
        """A row of x, y, z for each waypoint."""
        return self._core.waypoints()[0]

    @property
    def waypoint_names(self) -> list[str]:
        """One for each waypoint; empty where it has none."""
        return self._core.waypoints()[1]

    def save(self, path: Path) -> None:
        """Writes the map and its waypoints as `prm convert` does, in prm's HDF5 layout."""
        self._core.save(hdf5_path_of(path))

    def render(
        self, path: Path, *, size: int = 1600, layer: int | None = None, **options: Unpack[Robot]
    ) -> None:
        """Draws the map as `prm render` does, with the margin and zones of the robot's options.

        A `.png` is a picture from above, `size` pixels along its longer side, and an `.html` a 3D
        scene. `layer` shows that layer of cells alone, or cuts a scene off above it.
        """
        layer = None if layer is None else whole_number(layer, "layer")
        self._core.render(path_of(path), whole_number(size, "size"), layer, options)

    def __repr__(self) -> str:
        count = len(self.waypoints)
        return f"<prm.Map: {self._grid}{f', {count} waypoints' if count else ''}>"

    def _repr_html_(self) -> str:
        return scene_frame(self.render)

    def __getstate__(self) -> tuple[Any, ...]:
        with scratch_file() as file:
            self.save(file)
            return pathlib.Path(file).read_bytes(), self._core.provenance(), self._source

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        content, provenance, source = state
        with scratch_file() as file:
            pathlib.Path(file).write_bytes(content)
            self._hold(_core.Map.load(file, {"threads": 1}), source)
        self._core.set_provenance(*provenance)

    @classmethod
    def _of(
        cls, core: _core.Map, source: str | None, waypoints: GivenWaypoints | None = None
    ) -> Map:
        made = cls.__new__(cls)
        made._hold(core, source, waypoints)
        return made

    def _hold(
        self, core: _core.Map, source: str | None, waypoints: GivenWaypoints | None = None
    ) -> None:
        self._grid = Grid(*core.geometry())
        self._source = source
        self._core = core if waypoints is None else self._with_waypoints(core, waypoints)

    def _with_waypoints(self, core: _core.Map, waypoints: Any) -> _core.Map:
        if is_path(waypoints):
            return core.with_waypoints_from(path_of(waypoints))
        is_named = isinstance(waypoints, Mapping)
        points = self._grid.points([*waypoints.values()] if is_named else waypoints, "waypoints")
        names = [_in_utf8(name) for name in waypoints] if is_named else [""] * len(points)
        if len(names) != len(points):
            raise ArgumentError("waypoints must hold one point for each name")
        return core.with_waypoints(points, names)
