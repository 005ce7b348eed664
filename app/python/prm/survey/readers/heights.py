"""GeoTIFF and Esri's ASCII grid, through rasterio."""

import warnings
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyproj
import rasterio
from rasterio.enums import ColorInterp

from ..._arguments import Floats
from ..._feedback import InputError, warn
from ..frame import Stated
from ..options import Options, metres_per
from ..raster import Raster
from . import library_errors

# What stands for no-data in files that fail to say so.
USUAL_NO_DATA = (-999, -9999, -32767, -32768)


def read(path: Path, options: Options, cleanup: ExitStack) -> Raster:
    # Without the option, GDAL leaves out the vertical CRS of a GeoTIFF 1.0.
    cleanup.enter_context(rasterio.Env(GTIFF_REPORT_COMPD_CS=True, GDAL_CACHEMAX=256 << 20))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        # An absolute path is never taken for an address.
        dataset = cleanup.enter_context(rasterio.open(path.absolute()))
    _check_heights(dataset)

    def heights(rows: slice, columns: slice) -> Floats:
        window = rasterio.windows.Window.from_slices(rows, columns)
        with library_errors():
            values = dataset.read(1, window=window, masked=True).astype(float).filled(np.nan)
        values[np.isin(values, USUAL_NO_DATA)] = np.nan
        return values * dataset.scales[0] + dataset.offsets[0]

    crs = pyproj.CRS.from_wkt(dataset.crs.to_wkt(version="WKT2_2019")) if dataset.crs else None
    stated = Stated(crs, height_unit=metres_per(dataset.units[0] or ""))
    transform = np.reshape(tuple(dataset.transform)[:6], (2, 3))
    return Raster(stated, dataset.height, dataset.width, transform, heights)


def _check_heights(dataset: rasterio.DatasetReader) -> None:
    bands = [meaning for meaning in dataset.colorinterp if meaning != ColorInterp.alpha]
    whole_numbers = "int" in dataset.dtypes[0]
    if bands[0] == ColorInterp.palette or (len(bands) >= 3 and whole_numbers):
        raise InputError(
            "it is a picture in colour, not heights; give the survey's surface model (DSM)"
        )
    if dataset.transform.is_identity or dataset.transform.is_degenerate:
        raise InputError(
            "it does not say where its pixels lie or how large they are; export it as a GeoTIFF, "
            "or put its world file (.tfw) beside it"
        )
    if len(bands) > 1:
        warn(f"it has {len(bands)} bands; the first is taken for the heights")
    if dataset.dtypes[0] == "uint8" and dataset.scales[0] == 1:
        warn("its values are bytes, as in a shaded relief; make sure that they are heights")
