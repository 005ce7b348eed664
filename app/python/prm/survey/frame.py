"""From a survey's own coordinates to the map's: metres, z up, and UTM if there is a CRS."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyproj
from pyproj import CRS, Transformer

from .._arguments import Floats
from .._feedback import ArgumentError, InputError, warn
from .grid import Box
from .options import METRES_PER, Options

WGS84 = 4326
# A cubic stands in for a projection where it errs by less than this.
CUBIC_TOLERANCE_M = 1e-5
# No place on Earth has a coordinate this large, in any unit.
LARGEST_COORDINATE = 1e11


@dataclass(frozen=True)
class Stated:
    """What a file says about its coordinates. Units are in metres."""

    crs: CRS | None = None
    unit: float | None = None
    height_unit: float | None = None
    up: str = "z"


class Frame:
    def __init__(self, stated: Stated, options: Options, sample: Floats) -> None:
        """The middle of `sample`, some valid points of the survey, decides the zone."""
        crs = _source_crs(stated, options)
        self._y_up = (options.up or stated.up) == "y"
        self._projection: Transformer | None = None
        self.source_name: str | None = None
        self.crs: str | None = None
        self._unit = METRES_PER.get(options.unit or "") or stated.unit or 1.0

        if crs is not None and (crs.is_projected or crs.is_geographic):
            if options.unit:
                raise ArgumentError(
                    f"--unit is for a survey without a CRS, and this one is in {crs.name}; leave "
                    "it out, or give --height-unit"
                )
            x, y, _ = np.median(self._upright(sample), axis=1)
            self.source_name = crs.name
            self.crs, self._projection = _to_utm(crs.to_2d(), x, y)
            self._unit = crs.axis_info[0].unit_conversion_factor if crs.is_projected else 1.0
        elif crs is not None and crs.is_engineering and not options.unit:
            self._unit = crs.axis_info[0].unit_conversion_factor
        #: Metres per unit of the file's heights; negative for depths.
        self.height_unit = _height_unit(crs, stated, options, self._unit)

    def _upright(self, points: Floats) -> Floats:
        return np.stack([points[0], -points[2], points[1]]) if self._y_up else points

    def to_map(self, points: Floats) -> Floats:
        """A point outside the projection's range is not finite afterwards."""
        x, y, z = self._upright(points)
        if self._projection is None:
            x, y = x * self._unit, y * self._unit
        else:
            x, y = _project(self._projection, x, y)
        return np.stack([x, y, z * self.height_unit])

    def latitude_longitude(self, x: float, y: float) -> tuple[float, float] | None:
        return Transformer.from_crs(self.crs, WGS84).transform(x, y) if self.crs else None


def is_valid(points: Floats) -> np.ndarray:
    return np.logical_and.reduce(np.abs(points) < LARGEST_COORDINATE)


def check_not_degrees(box: Box, frame: Frame, options: Options) -> None:
    """Degrees taken for metres would shrink a site to a needle."""
    side, distance = box.sides[:2].max(), np.abs(box.low[:2]).max()
    if not frame.crs and not options.unit and 0 < side < 1 and 10 * side < distance <= 360:
        raise InputError(
            "it states no CRS, and its x and y look like degrees; give --crs EPSG:4326 if they "
            "are longitude and latitude, or --unit m if they are metres"
        )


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


def _height_unit(crs: CRS | None, stated: Stated, options: Options, unit: float) -> float:
    if options.height_unit:
        return METRES_PER[options.height_unit]
    for axis in crs.axis_info if crs else ():
        if axis.direction in ("up", "down"):
            return axis.unit_conversion_factor * (1 if axis.direction == "up" else -1)
    if stated.height_unit:
        return stated.height_unit
    if unit != 1 and not options.unit:
        warn(
            f"the heights state no unit, so they take that of x and y, {unit:.7g} m; "
            "--height-unit sets it"
        )
    return unit


def _to_utm(crs: CRS, x: float, y: float) -> tuple[str, Transformer | None]:
    """The WGS 84 UTM zone of a point, and the way there unless the CRS is that zone."""
    try:
        to_degrees = Transformer.from_crs(crs, WGS84, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"no way leads from {crs.name} to WGS 84; give --crs") from error
    longitude, latitude = to_degrees.transform(x, y)
    if not (-80 <= latitude <= 84 and abs(longitude) <= 360):
        raise InputError(
            f"in {crs.name}, its point {x:.10g}, {y:.10g} is not between 80 S and 84 N, where UTM "
            "holds; give the right --crs, and longitude or easting first"
        )
    longitude = (longitude + 180) % 360 - 180
    area = crs.area_of_use
    if area and not (
        area.south - 3 <= latitude <= area.north + 3
        and (longitude - area.west + 3) % 360 <= (area.east - area.west) % 360.001 + 6
    ):
        warn(f"it lies at {latitude:.2f}, {longitude:.2f}, far from where {crs.name} is used")

    zone_zero = 32600 if latitude >= 0 else 32700
    # A site just past its zone's edge keeps the coordinates that its owner knows.
    own_zone = (crs.to_epsg() or 0) - zone_zero
    if 1 <= own_zone <= 60 and abs(longitude - (6 * own_zone - 183)) <= 4:
        return f"EPSG:{zone_zero + own_zone}", None
    utm = f"EPSG:{zone_zero + int((longitude + 180) // 6) + 1}"
    projection = Transformer.from_crs(crs, utm, always_xy=True)
    accuracy_m = _accuracy_m(to_degrees)
    if not 0 <= accuracy_m <= 2:
        amount = "an unknown distance" if accuracy_m < 0 else f"{accuracy_m:g} m"
        warn(f"the step from {crs.name} to WGS 84 may shift the map by {amount}; allow for it")
    return utm, projection


def _accuracy_m(used: Transformer) -> float:
    """Negative if unknown. Where several ways exist, it is that of the one last taken."""
    try:
        return used.get_last_used_operation().accuracy
    except pyproj.exceptions.ProjError:
        return used.accuracy


def _project(projection: Transformer, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """PROJ takes over a microsecond a point, and across a site a cubic does as well."""
    if x.size < 1000:
        return projection.transform(x, y)
    low, sides = np.array([x.min(), y.min()]), np.array([np.ptp(x), np.ptp(y)]) + 1e-9
    u, v = np.mgrid[0:1:9j, 0:1:9j].reshape(2, -1)
    exact = np.array(projection.transform(low[0] + u * sides[0], low[1] + v * sides[1]))
    if not np.isfinite(exact).all():
        return projection.transform(x, y)
    terms = np.array([u**i * v**j for i in range(4) for j in range(4 - i)]).T
    weights = np.linalg.lstsq(terms, exact.T, rcond=None)[0]
    if np.abs(terms @ weights - exact.T).max() > CUBIC_TOLERANCE_M:
        return projection.transform(x, y)
    u, v = (x - low[0]) / sides[0], (y - low[1]) / sides[1]
    east, north = (
        _horner([w[9], _horner(w[8:6:-1], v), _horner(w[6:3:-1], v), _horner(w[3::-1], v)], u)
        for w in weights.T
    )
    return east, north


def _horner(coefficients: Iterable[float | Floats], x: Floats) -> Floats:
    """As np.polyval, in place."""
    result = np.zeros_like(x)
    for coefficient in coefficients:
        result *= x
        result += coefficient
    return result
