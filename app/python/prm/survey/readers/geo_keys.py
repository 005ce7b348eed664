"""GeoTIFF's keys for a coordinate system, which LAS files use too."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pyproj
import rasterio
import tifffile

from ..frame import Stated, vertical_axis
from ..options import METRES_PER

# The tags of a TIFF file that hold the keys. LAS numbers its records alike.
DIRECTORY, DOUBLES, TEXTS = 34735, 34736, 34737
MODEL, GEOGRAPHIC_CRS, PROJECTED_CRS, LINEAR_UNIT, VERTICAL_UNIT = 1024, 2048, 3072, 3076, 4099
PROJECTED, GEOGRAPHIC = 1, 2
USER_DEFINED = 32767
UNITS = {
    int(unit.code): unit.conv_factor for unit in pyproj.get_units_map("EPSG", "linear").values()
}

#: For each key, the tag that holds its value (or 0), a count, and the value or its offset there.
Keys = dict[int, tuple[int, ...]]


@contextmanager
def open_raster(source: Path | io.BytesIO) -> Iterator[rasterio.DatasetReader]:
    with ExitStack() as cleanup:
        # Without the option, GDAL leaves out the vertical CRS of a GeoTIFF 1.0.
        cleanup.enter_context(rasterio.Env(GTIFF_REPORT_COMPD_CS=True, GDAL_CACHEMAX=256 << 20))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            # An absolute path is never taken for an address.
            opened = rasterio.open(source.absolute() if isinstance(source, Path) else source)
            dataset = cleanup.enter_context(opened)
        yield dataset


def crs_of(dataset: rasterio.DatasetReader) -> pyproj.CRS | None:
    return pyproj.CRS.from_wkt(dataset.crs.to_wkt(version="WKT2_2019")) if dataset.crs else None


def keys_in(directory: Sequence[int]) -> Keys:
    rows = np.reshape(directory[4 : len(directory) // 4 * 4], (-1, 4)).tolist()
    return {key: tuple(rest) for key, *rest in rows if key}


def crs_from_keys(keys: Keys, doubles: Sequence[float], texts: bytes) -> pyproj.CRS | None:
    """GDAL knows every projection that keys can spell out, so it gets them in a one-pixel TIFF."""
    # Writers of LAS often leave the model out, or get it wrong.
    if 0 < value_of(keys, PROJECTED_CRS) < USER_DEFINED:
        keys = {**keys, MODEL: (0, 1, PROJECTED)}
    elif MODEL not in keys and GEOGRAPHIC_CRS in keys and PROJECTED_CRS not in keys:
        keys = {**keys, MODEL: (0, 1, GEOGRAPHIC)}
    if value_of(keys, LINEAR_UNIT) not in (*UNITS, USER_DEFINED):
        keys = {key: row for key, row in keys.items() if key != LINEAR_UNIT}
    # GDAL would reject all keys for one that points past its tag.
    room = {0: 1 << 17, DOUBLES: len(doubles), TEXTS: len(texts) + 1}
    rows = [
        (key, *row) for key, row in sorted(keys.items()) if sum(row[1:]) <= room.get(row[0], -1)
    ]
    directory = [1, 1, 0, len(rows), *np.ravel(rows).tolist()]
    tags: list[object] = [
        (DIRECTORY, "H", len(directory), directory),
        (TEXTS, "s", 0, texts + b"\0"),
    ]
    tags += [(DOUBLES, "d", len(doubles), doubles)] if len(doubles) else []
    file = io.BytesIO()
    tifffile.imwrite(file, np.zeros((1, 1), np.uint8), extratags=tags)
    file.seek(0)
    with open_raster(file) as dataset:
        return crs_of(dataset)


def value_of(keys: Keys, key: int) -> int:
    return keys[key][2] if key in keys else 0


def stated_by(keys: Keys, crs: pyproj.CRS | None) -> Stated:
    """Holds the keys for units against the CRS that GDAL made of all keys.

    A code in metres beside a key for feet is how writers say that system in feet, so there the key
    wins. A code in feet has no such use, and a key that differs from it stays a contradiction.
    """
    unit = UNITS.get(value_of(keys, LINEAR_UNIT))
    if crs is not None and crs.is_geographic:
        unit = None
    elif crs is not None and crs.is_projected and unit:
        coded = _coded(value_of(keys, PROJECTED_CRS))
        if coded is not None and coded.axis_info[0].unit_conversion_factor != METRES_PER["m"]:
            unit = coded.axis_info[0].unit_conversion_factor
    height_unit = UNITS.get(value_of(keys, VERTICAL_UNIT))
    if height_unit is None:
        return Stated(crs, unit)
    if crs is not None and height_unit != 1 and vertical_axis(crs) == 1:
        crs = crs.to_2d()
    return Stated(crs, unit, {"its key for heights": height_unit})


def _coded(code: int) -> pyproj.CRS | None:
    try:
        return pyproj.CRS.from_epsg(code)
    except pyproj.exceptions.CRSError:
        return None
