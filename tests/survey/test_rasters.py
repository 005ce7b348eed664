"""GeoTIFFs of heights."""

import numpy as np
import prm
from rasterio import Affine
from survey_support import BLOCKED, FREE, UNKNOWN, SurveyTest, project

NORTH_UP = Affine(2, 0, 500_000.5, 0, -2, 5_200_040.5)
HEIGHTS = np.random.default_rng(0).integers(100, 130, (20, 30)).astype(np.float32) + 0.5


class Rasters(SurveyTest):
    def test_cells_match_pixels(self):
        result = self.convert(self.geotiff(HEIGHTS, NORTH_UP), None, headroom=4)
        self.assertEqual(
            (result.crs, list(result.origin)), ("EPSG:32632", [500_000.5, 5_200_000.5, 100])
        )
        floors = np.arange(100, 134, 2)[:, None, None]
        np.testing.assert_array_equal(result.cells, floors <= HEIGHTS[::-1])

    def test_a_cell_takes_its_highest_pixel(self):
        result = self.convert(self.geotiff(HEIGHTS, NORTH_UP), 10)
        highest = HEIGHTS[::-1].reshape(4, 5, 6, 5).max(axis=(1, 3))
        np.testing.assert_array_equal(result.cells.sum(axis=0), highest // 10 - 9)

    def test_each_way_to_store_them(self):
        expected = self.convert(self.geotiff(HEIGHTS, NORTH_UP))
        south_up = Affine(2, 0, 500_000.5, 0, 2, 5_200_000.5)
        packed = ((HEIGHTS - 100) * 10).astype(np.int16)
        feet = HEIGHTS / 0.3048
        for name, arguments in {
            "south up": dict(bands=HEIGHTS[::-1], transform=south_up),
            "scaled": dict(bands=packed, tags={"scales": 0.1, "offsets": 100}),
            "feet by band": dict(bands=feet, tags={"units": "US survey foot"}),
            "feet by CRS": dict(bands=feet, crs="EPSG:32632+8228"),
            "BigTIFF": dict(bands=HEIGHTS, bigtiff="yes", compress="deflate", tiled=True),
        }.items():
            with self.subTest(name):
                path = self.geotiff(**{"transform": NORTH_UP, **arguments})
                self.assert_same(self.convert(path), expected)
        header = "ncols 30\nnrows 20\nxllcorner 500000.5\nyllcorner 5200000.5\ncellsize 2\n"
        rows = "".join(" ".join(map(str, row)) + "\n" for row in HEIGHTS)
        self.assert_same(self.convert(self.write("grid.asc", header + rows)), expected)
        swapped = header.replace("ncols 30\nnrows 20", "nrows 20\nncols 30")
        self.assert_same(self.convert(self.write("grid.asc", swapped + rows)), expected)

    def test_every_part_of_a_turned_or_projected_pixel_is_blocked(self):
        column, row = np.random.default_rng(1).uniform(0, (30, 20), (20_000, 2)).T
        z = HEIGHTS[row.astype(int), column.astype(int)]
        for crs, transform, utm in [
            (32632, Affine(1.6, 1.8, 500_000.5, 1.2, -2.4, 5_200_040.5), 32632),
            (4326, Affine(3e-5, 0, -70.6, 0, -2e-5, -33.4), 32719),
            (3857, Affine(4, 0, 1_200_000, 0, -4, 8_400_000), 32632),
        ]:
            x, y = np.reshape(transform[:6], (2, 3)) @ [column, row, np.ones_like(row)]
            points = project(np.c_[x, y, z], crs, utm)
            for resolution in (0.7, 5):
                with self.subTest(crs=crs, resolution=resolution):
                    result = self.convert(self.geotiff(HEIGHTS, transform, crs), resolution)
                    self.assertEqual((result.crs, result.at(points)), (f"EPSG:{utm}", {BLOCKED}))
                    self.assertEqual(result.at(points * (1, 1, 0) + (0, 0, 136)), {FREE})

    def test_no_data_is_unknown_however_small(self):
        for value, stated in [(0, 0), (np.nan, None), (-9999, None), (-3.4e38, None)]:
            with self.subTest(value):
                heights = HEIGHTS.copy()
                heights[5, 7] = value
                path = self.geotiff(heights, NORTH_UP, nodata=stated)
                result = self.convert(path, 2)
                self.assertTrue((result.cells[:, 14, 7] == UNKNOWN).all())
                self.assertEqual(result.report.unknown, len(result.cells))
                self.assertEqual(result.report.heights, (100.5, 129.5))
                self.assertEqual(self.convert(path, 4).cells[-1, 7, 3], UNKNOWN)

    def test_what_holds_no_heights_is_refused(self):
        self.refused(self.geotiff(np.ones((3, 8, 8), np.uint8), NORTH_UP), "picture in colour")
        self.refused(self.geotiff(HEIGHTS, None, None), "where its pixels lie")
        self.refused(self.geotiff(HEIGHTS * 0, NORTH_UP, nodata=0), "all its pixels")
        path = self.geotiff(HEIGHTS, NORTH_UP)
        self.refused(path, "fill='none'", prm.ArgumentError, fill="none")
        self.refused(path, "fits", prm.LimitError, resolution=0.001)
        path.write_bytes(path.read_bytes()[:-500])
        self.refused(path, "truncated")
