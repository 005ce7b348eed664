"""Generated surveys in each format, and the maps made from them."""

import tempfile
import unittest
import warnings
from pathlib import Path

import h5py
import laspy
import numpy as np
import prm
import pyproj
import rasterio

FREE, BLOCKED, UNKNOWN = 0, 1, -1


def ground(side=40, spacing=0.5, z=0.2):
    """Points as rows, none of them on a side of a cell of 1 m."""
    x, y = np.mgrid[spacing / 2 : side : spacing, spacing / 2 : side : spacing].reshape(2, -1)
    return np.c_[x, y, np.full_like(x, z)]


def inside(points, low, high):
    return ((points[:, :2] > low) & (points[:, :2] < high)).all(axis=1)


def site():
    """40 x 40 m seen from above, with a roof 12 m up over x 10 to 20, y 10 to 30."""
    points = ground()
    points[inside(points, (10, 10), (20, 30)), 2] = 12.2
    return points


def project(points, source, target):
    transformer = pyproj.Transformer.from_crs(source, target, always_xy=True)
    return np.c_[(*transformer.transform(points[:, 0], points[:, 1]), points[:, 2])]


class Map:
    def __init__(self, path, report, warned):
        self.report, self.warnings = report, "\n".join(str(w.message) for w in warned)
        with h5py.File(path) as file:
            self.cells = file["occupancy"][()]
            attributes = dict(file["occupancy"].attrs)
            self.ground, self.top = file["surface/ground"][()], file["surface/top"][()]
        self.origin, self.resolution = attributes["origin"], attributes["resolution"]
        self.crs = attributes.get("crs")

    def at(self, points):
        """The set of values at some world points, which must lie in the map."""
        cells = np.floor((np.atleast_2d(points) - self.origin) / self.resolution).astype(int)
        assert len(cells) > 0 and (cells >= 0).all()
        return set(self.cells[tuple(cells.T[::-1])].tolist())

    def top_at(self, x, y):
        column, row = np.floor(((x, y) - self.origin[:2]) / self.resolution[:2]).astype(int)
        return round(float(self.top[row, column]), 2)


class SurveyTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.output = self.folder / "map.h5"

    def convert(self, source, resolution=1, **options):
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", prm.PrmWarning)
            report = prm.survey.convert(
                source, self.output, resolution=resolution, progress=False, **options
            )
        return Map(self.output, report, warned)

    def refused(self, source, words, kind=prm.InputError, **options):
        self.output.unlink(missing_ok=True)
        with self.assertRaisesRegex(kind, words) as caught:
            self.convert(source, **options)
        self.assertIs(type(caught.exception), kind)
        if kind is not prm.ArgumentError and not isinstance(source, list):
            self.assertIn(str(source), str(caught.exception))
        self.assertFalse(self.output.exists())
        return str(caught.exception)

    def assert_same(self, one, other):
        np.testing.assert_array_equal(one.origin, other.origin)
        np.testing.assert_array_equal(one.cells, other.cells)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def xyz(self, points):
        return self.write("cloud.xyz", "".join(f"{x} {y} {z}\n" for x, y, z in points.tolist()))

    def las(self, points, crs=None, name="cloud.las", keys=None, scale=0.001, **fields):
        """With `keys`, LAS 1.2 with these GeoTIFF keys; else LAS 1.4 with WKT."""
        header = laspy.LasHeader(point_format=1 if keys else 6, version="1.2" if keys else "1.4")
        header.scales = [scale, scale, 0.001]
        header.offsets = np.floor(points[0]) if len(points) else np.zeros(3)
        if crs:
            header.add_crs(pyproj.CRS(crs))
        if keys:
            directory = laspy.vlrs.known.GeoKeyDirectoryVlr()
            entry = laspy.vlrs.known.GeoKeyEntryStruct
            doubles = [value for value in keys.values() if isinstance(value, float)]
            directory.geo_keys = [
                entry(key, 34736, 1, doubles.index(value))
                if isinstance(value, float)
                else entry(key, 0, 1, value)
                for key, value in keys.items()
            ]
            header.vlrs.append(laspy.VLR("LASF_Projection", 34736, "", np.array(doubles).tobytes()))
            directory.geo_keys_header.number_of_keys = len(keys)
            header.vlrs.append(directory)
        data = laspy.LasData(header)
        data.x, data.y, data.z = points.T
        for field, values in fields.items():
            data[field] = values
        data.write(self.folder / name)
        return self.folder / name

    def geotiff(self, bands, transform, crs="EPSG:32632", tags=(), name="heights.tif", **profile):
        bands = bands.reshape(-1, *bands.shape[-2:])
        path = self.folder / name
        profile.update(zip(("count", "height", "width"), bands.shape, strict=True))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            with rasterio.open(
                path, "w", "GTiff", crs=crs, transform=transform, dtype=bands.dtype, **profile
            ) as file:
                file.write(bands)
                for tag, value in dict(tags).items():
                    setattr(file, tag, value if isinstance(value, list) else [value])
        return path
