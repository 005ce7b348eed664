"""LAS and LAZ, through laspy."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import laspy
import numpy as np
import pyproj

from ..._feedback import warn
from ..cloud import PIECE_POINTS, Cloud, Piece, without
from ..frame import Stated
from ..grid import Box
from ..options import METRES_PER, Options
from . import check_count, library_errors

LOW_NOISE, HIGH_NOISE = 7, 18
# GeoTIFF's keys, and EPSG's codes for units.
MODEL, LINEAR_UNIT, VERTICAL_CRS, VERTICAL_UNIT = 1024, 3076, 4096, 4099
PROJECTED = 1
UNITS = {9001: METRES_PER["m"], 9002: METRES_PER["ft"], 9003: METRES_PER["us-ft"]}


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud:
    reader = cleanup.enter_context(laspy.open(path))
    header = reader.header
    return Cloud(_stated(header, options), _pieces(reader, options), Box(header.mins, header.maxs))


def _pieces(reader: laspy.LasReader, options: Options) -> Iterator[Piece]:
    count, total = 0, reader.header.point_count
    with library_errors():
        for records in reader.chunk_iterator(PIECE_POINTS):
            points = np.array([records.x, records.y, records.z])
            noise = np.isin(records.classification, (LOW_NOISE, HIGH_NOISE))
            noise |= np.array(records.withheld, bool)
            noise &= not options.keep_strays
            count += len(records)
            points, classes = (
                without(points, np.flatnonzero(noise)),
                np.array(records.classification)[~noise],
            )
            yield Piece(points, count / total, int(noise.sum()), classes)
    check_count(count, total)


def _stated(header: laspy.LasHeader, options: Options) -> Stated:
    """laspy reads neither the units nor the vertical CRS from GeoTIFF's keys."""
    keys = {
        key.id: key.value_offset
        for directory in header.vlrs.get("GeoKeyDirectoryVlr")
        for key in directory.geo_keys
    }
    try:
        crs = header.parse_crs()
        # Of a projection that has no EPSG code, laspy gives only the datum.
        understood = keys.get(MODEL) != PROJECTED or bool(crs and crs.is_projected)
    except pyproj.exceptions.CRSError:
        understood = False
    if not understood:
        crs = None
        if options.crs is None:
            warn("its CRS is neither WKT nor an EPSG code, so the map has none; --crs names it")

    unit, height_unit = UNITS.get(keys.get(LINEAR_UNIT, 0)), UNITS.get(keys.get(VERTICAL_UNIT, 0))
    if height_unit is None and VERTICAL_CRS in keys:
        with suppress(pyproj.exceptions.CRSError):
            vertical = pyproj.CRS.from_epsg(keys[VERTICAL_CRS])
            height_unit = vertical.axis_info[-1].unit_conversion_factor
    return Stated(crs, unit, height_unit)
