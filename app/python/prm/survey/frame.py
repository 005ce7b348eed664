"""From a survey's own coordinates to the map's: metres, z up, and UTM if there is a CRS."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyproj
from pyproj import CRS, Transformer

from .._arguments import Floats
from .._feedback import ArgumentError, InputError, warn
from .grid import Box
from .options import METRES_PER, Options
from .projection import WGS84, Projection

# No place on Earth has a coordinate this large, in any unit.
LARGEST_COORDINATE = 1e11
# Beyond any mountain or trench.
LARGEST_HEIGHT_M = 12_000
# One UTM zone cannot hold more without distorting it.
WIDEST_PROJECTED_M = 1e6
EARTH_RADII_M = (6.34e6, 6.39e6)


@dataclass(frozen=True)
class Stated:
    """What a file says about its coordinates. Units are in metres."""

    crs: CRS | None = None
    #: Of x and y, if the file states it apart from the CRS.
    unit: float | None = None
    #: The units that it gives its heights apart from the CRS, by the part of it that says so.
    height_units: Mapping[str, float] = field(default_factory=dict)
    up: str = "z"


class Frame:
    """The way from one file's coordinates to the map's."""

    def __init__(
        self, stated: Stated, options: Options, sample: Floats, utm: str | None = None
    ) -> None:
        """Unless `utm` is given, the middle of `sample`, some valid points, decides the zone."""
        crs = _source_crs(stated, options)
        self.stated = stated
        self._y_up = (options.up or stated.up) == "y"
        self._offset = options.offset_xyz
        self._unit = _unit(crs, stated, options)
        #: Metres per unit of the file's heights; negative for depths.
        self._height_unit = _height_unit(crs, stated, options, self._unit)
        self._projection: Projection | None = None
        self.source_name: str | None = None
        self.crs: str | None = None
        self.vertical_datum = _vertical_datum(crs)
        if crs is not None and (crs.is_projected or crs.is_geographic):
            x, y, _ = np.median(self._upright(sample), axis=1)
            self._projection = Projection(crs.to_2d(), x, y, utm)
            self.source_name, self.crs = crs.name, self._projection.utm
            _check_place(self._projection, options)

    def _upright(self, points: Floats) -> Floats:
        points = np.stack([points[0], -points[2], points[1]]) if self._y_up else points
        return points + np.c_[list(self._offset)] if any(self._offset) else points

    def to_map(self, points: Floats) -> Floats:
        """A point outside the projection's range is not finite afterwards."""
        x, y, z = self._upright(points)
        x, y = self._projection(x, y) if self._projection else (x * self._unit, y * self._unit)
        return np.stack([x, y, z * self._height_unit])

    def to_map_heights(self, z: Floats) -> Floats:
        return (z + self._offset[2]) * self._height_unit


class Frames:
    """The frames of all files of a survey. The first decides the map's zone."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._frames: list[Frame] = []

    @property
    def crs(self) -> str | None:
        return self._frames[0].crs if self._frames else None

    def add(self, stated: Stated, sample: Floats) -> Frame:
        frame = Frame(stated, self._options, sample, self.crs)
        if self._frames and frame.crs != self.crs:
            raise InputError(
                f"it states {'a' if frame.crs else 'no'} CRS, unlike the files before it; give "
                "--crs if all are in one system"
            )
        self._frames.append(frame)
        datums = dict.fromkeys(f.vertical_datum for f in self._frames if f.vertical_datum)
        if len(datums) > 1:
            raise InputError(
                "the heights of the files count from different levels, {} and {}; bring them into "
                "one vertical datum".format(*datums)
            )
        return frame

    def source_names(self) -> str | None:
        return (
            ", ".join(dict.fromkeys(f.source_name for f in self._frames if f.source_name)) or None
        )

    def states_crs(self) -> bool:
        return all(frame.stated.crs is not None for frame in self._frames)

    def latitude_longitude(self, x: float, y: float) -> tuple[float, float] | None:
        return Transformer.from_crs(self.crs, WGS84).transform(x, y) if self.crs else None

    def check_site(self, box: Box) -> None:
        """Refuses a box whose size or place shows that the coordinates are not what they seem."""
        side, distance = box.sides[:2].max(), np.abs(box.low[:2]).max()
        if self.crs and side > WIDEST_PROJECTED_M:
            raise InputError(
                f"it is {side / 1000:,.0f} km wide, far beyond one UTM zone; crop it to the site, "
                "or give the right --crs"
            )
        if self.crs or self._options.unit:
            return
        # Degrees taken for metres would shrink a site to a needle.
        if 0 < side < 1 and 10 * side < distance <= 360:
            raise InputError(
                "it states no CRS, and its x and y look like degrees; give --crs EPSG:4326 if they "
                "are longitude and latitude, or --unit m if they are metres"
            )
        on_the_globe = EARTH_RADII_M[0] < np.linalg.norm(box.low) < EARTH_RADII_M[1]
        if on_the_globe and abs(box.low[2]) > LARGEST_HEIGHT_M:
            raise InputError(
                "its coordinates are centred on the Earth, so z is not up; export it in a "
                "projected system"
            )


def is_valid(points: Floats) -> np.ndarray:
    return np.logical_and.reduce(np.abs(points) < LARGEST_COORDINATE)


def warn_of_rounding(points: Floats, frame: Frame) -> None:
    """For points stored in float32, which cannot hold a northing to better than half a metre."""
    middle = np.median(points, axis=1)
    step = np.spacing(middle.astype(np.float32))
    step_m = np.ptp(frame.to_map(np.c_[middle, middle + step]), axis=1).max()
    if step_m > 0.05:
        warn(f"its coordinates are float32, in steps of {step_m:.2g} m; allow for it in the radius")


def vertical_axis(crs: CRS | None) -> float | None:
    """Metres per unit of the CRS's heights, negative for depths. None if it has neither."""
    signs = {"up": 1, "down": -1}
    axes = (axis for axis in (crs.axis_info if crs else ()) if axis.direction in signs)
    return next((signs[axis.direction] * axis.unit_conversion_factor for axis in axes), None)


def _vertical_datum(crs: CRS | None) -> str | None:
    if crs is None or vertical_axis(crs) is None or crs.is_engineering:
        return None
    if not crs.is_compound:
        return "the ellipsoid"
    part = crs.sub_crs_list[-1]
    datum = (part.source_crs if part.is_bound else part).datum
    return datum.name if datum and datum.name != "unknown" else None


def _source_crs(stated: Stated, options: Options) -> CRS | None:
    crs = stated.crs
    if options.crs is not None:
        try:
            crs = CRS.from_user_input(options.crs)
        except pyproj.exceptions.CRSError as error:
            raise ArgumentError(
                f"--crs {options.crs} is no known coordinate system; give a code such as "
                "EPSG:25832, WKT or a PROJ string"
            ) from error
        if not (crs.is_projected or crs.is_geographic):
            raise ArgumentError(
                f"--crs {options.crs} is no projected or geographic system; give one"
            )
        if stated.crs is not None and not crs.equals(stated.crs, ignore_axis_order=True):
            warn(f"--crs replaces the file's own {stated.crs.name}; it does not choose the map's")
    if crs is not None and crs.is_geocentric:
        raise InputError(
            f"its CRS, {crs.name}, is centred on the Earth; export it in a projected system"
        )
    return crs


def _check_place(projection: Projection, options: Options) -> None:
    """Whoever gives an offset has said where the survey lies."""
    doubt = projection.doubt()
    if doubt and options.offset is None:
        raise InputError(
            f"{doubt}; give the right --crs, or --offset with the point that its coordinates count "
            "from (0,0,0 if it does lie there)"
        )
    if doubt and any(options.offset_xyz):
        warn(f"{doubt}; check --crs and --offset")


def _are_alike(one: float, other: float) -> bool:
    """The two feet differ by 2 mm in a kilometre of height, and writers confuse them."""
    return math.isclose(abs(one), abs(other), rel_tol=1e-5)


def _unit(crs: CRS | None, stated: Stated, options: Options) -> float:
    """Of x and y, with 1 for degrees."""
    if crs is None or not (crs.is_projected or crs.is_geographic):
        local = crs.axis_info[0].unit_conversion_factor if crs and crs.is_engineering else None
        return METRES_PER.get(options.unit or "") or stated.unit or local or 1.0
    if options.unit:
        raise ArgumentError(
            f"--unit is for a survey without a CRS, and this one is in {crs.name}; leave it out, "
            "or give --height-unit"
        )
    if not crs.is_projected:
        return 1.0
    unit = crs.axis_info[0].unit_conversion_factor
    replaced = options.crs is not None and stated.crs is not None
    if stated.unit and not replaced and not _are_alike(stated.unit, unit):
        raise InputError(
            f"it gives x and y a unit of {stated.unit:.7g} m, and {crs.name} one of {unit:.7g} m; "
            "give --crs with the system that they are in"
        )
    return unit


def _height_unit(crs: CRS | None, stated: Stated, options: Options, unit: float) -> float:
    units = dict(stated.height_units)
    if axis := vertical_axis(crs) or vertical_axis(stated.crs):
        units = {"the vertical CRS": axis, **units}
    sign = -1 if min(units.values(), default=1) < 0 else 1
    if options.height_unit:
        return sign * METRES_PER[options.height_unit]
    if not units:
        if unit != 1 and not options.unit:
            warn(
                f"the heights state no unit, so they take that of x and y, {unit:.7g} m; "
                "--height-unit sets it"
            )
        return unit
    (witness, first), *others = units.items()
    for other_witness, other in others:
        if not _are_alike(first, other):
            raise InputError(
                f"{witness} gives the heights a unit of {abs(first):.7g} m, and {other_witness} "
                f"one of {abs(other):.7g} m; give --height-unit with the true one"
            )
    return sign * abs(first)
