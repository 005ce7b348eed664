"""From a survey's CRS to a UTM zone of WGS 84."""

import re
from collections.abc import Iterable

import numpy as np
import pyproj
from pyproj import CRS, Transformer

from .._arguments import Floats
from .._feedback import InputError, warn

WGS84 = 4326
# A cubic stands in for a projection where it errs by less than this.
CUBIC_TOLERANCE_M = 1e-5
# Coordinates this near a projection's zero are a model's own, which count from a point on the site.
NEAR_ZERO_M = 20_000
AREA_SLACK_DEGREES = 3


class Projection:
    def __init__(self, crs: CRS, x: float, y: float, utm: str | None) -> None:
        """Leads to the zone `utm`, or else to that of the survey's point x, y."""
        self._crs, self._point = crs, (x, y)
        try:
            to_degrees = Transformer.from_crs(crs, WGS84, always_xy=True)
        except pyproj.exceptions.ProjError as error:
            raise InputError(f"no way leads from {crs.name} to WGS 84; give --crs") from error
        longitude, latitude = to_degrees.transform(x, y)
        if not (-80 <= latitude <= 84 and abs(longitude) <= 360):
            raise InputError(
                f"in {crs.name}, its point {x:.10g}, {y:.10g} is not between 80 S and 84 N, where "
                "UTM holds; give the right --crs, and longitude or easting first"
            )
        self._longitude, self._latitude = (longitude + 180) % 360 - 180, latitude
        code = crs.to_epsg()
        self.utm = utm or _zone(code, self._longitude, latitude)
        self._transformer = None
        if self.utm != f"EPSG:{code}":
            self._transformer = Transformer.from_crs(crs, self.utm, always_xy=True)
            accuracy_m = _accuracy_m(to_degrees)
            if not 0 <= accuracy_m <= 2:
                amount = "an unknown distance" if accuracy_m < 0 else f"{accuracy_m:g} m"
                warn(
                    f"the step from {crs.name} to WGS 84 may shift the map by {amount}; "
                    "allow for it"
                )

    def __call__(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return _project(self._transformer, x, y) if self._transformer else (x, y)

    def doubt(self) -> str | None:
        """Why the survey is unlikely to lie where its coordinates and its CRS put it."""
        crs, slack = self._crs, AREA_SLACK_DEGREES
        place = f"it would lie at {self._latitude:.2f}, {self._longitude:.2f}"
        from_zero_m = np.abs(self._point).max() * crs.axis_info[0].unit_conversion_factor
        if crs.is_projected and from_zero_m < NEAR_ZERO_M and not _is_made_for_a_site(crs):
            return f"its x and y are near zero, so in {crs.name} {place}"
        area = crs.area_of_use
        if area and not (
            area.south - slack <= self._latitude <= area.north + slack
            and (self._longitude - area.west + slack) % 360
            <= (area.east - area.west) % 360.001 + 2 * slack
        ):
            return f"{place}, far from where {crs.name} is used"
        return None


def _is_made_for_a_site(crs: CRS) -> bool:
    """Such a projection has its zero on the site, and no authority lists it."""
    operation = (crs.source_crs if crs.is_bound else crs).coordinate_operation
    shifts = [p.value for p in operation.params if re.search("(?i)easting|northing", p.name)]
    return not any(shifts) and crs.to_authority() is None


def _zone(code: int | None, longitude: float, latitude: float) -> str:
    zone_zero = 32600 if latitude >= 0 else 32700
    # A site just past its zone's edge keeps the coordinates that its owner knows.
    own_zone = (code or 0) - zone_zero
    if 1 <= own_zone <= 60 and abs(longitude - (6 * own_zone - 183)) <= 4:
        return f"EPSG:{code}"
    return f"EPSG:{zone_zero + int((longitude + 180) // 6) + 1}"


def _accuracy_m(used: Transformer) -> float:
    """Negative if unknown. Where several ways exist, it is that of the one last taken."""
    try:
        return used.get_last_used_operation().accuracy
    except pyproj.exceptions.ProjError:
        return used.accuracy


def _project(projection: Transformer, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """PROJ takes over a microsecond a point, and across a site a cubic does as well."""
    if x.size < 1000:
        # pyproj would take an array of one number for a number.
        east, north = np.array(projection.transform(x.tolist(), y.tolist()))
        return east, north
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
