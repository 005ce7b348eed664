"""GeoTIFF and Esri's ASCII grid, through rasterio."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import rasterio
import tifffile
from rasterio.enums import ColorInterp

from ..._arguments import Floats
from ..._feedback import ArgumentError, InputError, warn
from ..frame import Stated
from ..options import Options, metres_per
from ..raster import Raster, ReadHeights
from . import check_count, geo_keys, library_errors

# What stands for no-data in files that fail to say so.
USUAL_NO_DATA = (-999, -9999, -32767, -32768)
NUMBER_BYTES = b"0123456789+-.,eE \t\r\n\0\x1a"
NO_UNIT = ("", "no", "none", "unknown", "unspecified")


def read(path: Path, options: Options, cleanup: ExitStack) -> Raster:
    dataset = cleanup.enter_context(geo_keys.open_raster(path))
    band = _band_of_heights(dataset, options)
    _check_layout(dataset)
    if dataset.driver == "AAIGrid":
        check_count(_count_numbers(path), dataset.width * dataset.height, "pixels")
    no_data = (*USUAL_NO_DATA, np.nan if dataset.nodata is None else dataset.nodata)
    alphas = [k for k in dataset.indexes if _is_alpha(dataset, k) and k != band]
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    if dataset.dtypes[band - 1] == "uint8" and scale == 1:
        warn("its values are bytes, as in a shaded relief; make sure that they are heights")

    @contextmanager
    def reopen() -> Iterator[ReadHeights]:
        def heights(rows: slice, columns: slice) -> Floats:
            window = rasterio.windows.Window.from_slices(rows, columns)
            with library_errors():
                values = opened.read(band, window=window, masked=True).astype(float).filled(np.nan)
                # GDAL's own mask heeds only an alpha band of bytes or of 16 bits.
                for alpha in alphas:
                    values[~(opened.read(alpha, window=window) > 0)] = np.nan
            # Where a file has a mask, GDAL's mask leaves out the value for no-data.
            values[np.isin(values, no_data)] = np.nan
            return values * scale + offset

        with geo_keys.open_raster(path) as opened:
            yield heights

    transform = np.reshape(tuple(dataset.transform)[:6], (2, 3))
    return Raster(_stated(dataset, band, options), dataset.height, dataset.width, transform, reopen)


def _is_alpha(dataset: rasterio.DatasetReader, band: int) -> bool:
    return dataset.colorinterp[band - 1] == ColorInterp.alpha


def _band_of_heights(dataset: rasterio.DatasetReader, options: Options) -> int:
    bands = [k for k in dataset.indexes if not _is_alpha(dataset, k)]
    listed = ", ".join(f"{k} {dataset.descriptions[k - 1] or ''}".strip()[:40] for k in bands[:12])
    if options.band is not None:
        if options.band not in bands:
            raise ArgumentError(f"--band is {options.band}, and the raster has the bands {listed}")
        return int(options.band)
    in_colour = len(bands) >= 3 and dataset.dtypes[0] in ("uint8", "uint16")
    if in_colour or dataset.colorinterp[0] == ColorInterp.palette:
        raise InputError(
            "it is a picture in colour, not heights; give the survey's surface model (DSM), or "
            "--band if one band holds heights"
        )
    if len(bands) > 1:
        raise InputError(
            f"it has {len(bands)} bands ({listed}); give --band with the one that holds the "
            "highest surface"
        )
    return bands[0]


def _check_layout(dataset: rasterio.DatasetReader) -> None:
    if dataset.transform.is_identity or dataset.transform.is_degenerate:
        raise InputError(
            "it does not say where its pixels lie or how large they are; export it as a GeoTIFF, "
            "or put its world file (.tfw) beside it"
        )
    if len(dataset.subdatasets) > 1:
        raise InputError(
            f"it holds {len(dataset.subdatasets)} pictures; give each a file of its own, as "
            "`gdal_translate -sds` does"
        )


def _count_numbers(path: Path) -> int:
    """In an ASCII grid, GDAL would skip surplus numbers, and take a word for a height of 0."""
    count = 0
    with path.open("rb") as file:
        for line in file:
            if count == 0 and re.match(rb"(?i)\W*(n[cro]|[xy]ll|cell|d[xy])", line):
                continue
            if stray := re.sub(rb"(?i)nan|null", b"", line.translate(None, NUMBER_BYTES)):
                word = stray[:20].decode(errors="replace")
                raise InputError(f"{word!r} stands among its heights; export it again")
            count += len(line.strip(b"\0\x1a").split())
    return count


def _stated(dataset: rasterio.DatasetReader, band: int, options: Options) -> Stated:
    """GDAL passes over two statements of the heights' unit: a GeoTIFF's key, and Esri's Zunits."""
    stated = Stated(geo_keys.crs_of(dataset))
    own, *beside = map(Path, dataset.files)
    notes = b"".join(f.read_bytes() for f in beside if f.suffix.lower() in (".prj", ".xml"))
    if dataset.driver == "GTiff":
        with tifffile.TiffFile(own) as file:
            tags = file.pages.first.tags
            keys = geo_keys.keys_in(tags.valueof(geo_keys.DIRECTORY, ()))
            notes += str(tags.valueof("GDAL_METADATA", "")).encode()
        stated = geo_keys.stated_by(keys, stated.crs)

    names = {}
    # Where the band has no unit of its own, GDAL reports that of the vertical CRS.
    if re.search(rb"(?i)unittype", notes):
        names["its band"] = dataset.units[band - 1] or ""
    if z_units := re.search(rb"(?im)^\s*zunits\s+([a-z_]+)", notes):
        names["its .prj file"] = z_units[1].decode()
    units = dict(stated.height_units)
    for witness, name in names.items():
        if unit := metres_per(name):
            units[witness] = unit
        elif name.lower() not in NO_UNIT and not options.height_unit:
            raise InputError(
                f"{witness} gives its values in {name!r:.40}; if they are heights, give "
                "--height-unit"
            )
    return dataclasses.replace(stated, height_units=units)
