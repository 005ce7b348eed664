"""GeoTIFFs of heights."""

import numpy as np
import prm
import rasterio
import tifffile
from rasterio import Affine
from rasterio.enums import ColorInterp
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

    def keyed(self, heights, keys, **options):
        """GDAL cannot write every mix of keys."""
        keys = {1024: 1, 3072: 32632, **keys}
        directory = [1, 1, 0, len(keys), *(n for k, v in keys.items() for n in (k, 0, 1, v))]
        tags = [
            (33550, "d", 3, (2, 2, 0)),
            (33922, "d", 6, (0, 0, 0, NORTH_UP.c, NORTH_UP.f, 0)),
            (34735, "H", len(directory), directory),
        ]
        tifffile.imwrite(self.folder / "keyed.tif", heights, extratags=tags, **options)
        return self.folder / "keyed.tif"

    def test_each_statement_of_feet_is_heeded(self):
        feet = HEIGHTS / 0.3048
        rows = "".join(" ".join(map(str, row)) + "\n" for row in feet)
        header = "ncols 30\nnrows 20\nxllcorner 500000.5\nyllcorner 5200000.5\ncellsize 2\n"
        self.write("grid.prj", "Projection UTM\nZone 32\nDatum WGS84\nUnits METERS\nZunits FEET\n")
        for path in (
            self.write("grid.asc", header + rows),
            self.keyed(feet, {4096: 5703, 4099: 9002}),
        ):
            np.testing.assert_allclose(self.convert(path, 2).top, HEIGHTS[::-1], atol=1e-3)

    def test_units_that_disagree_or_are_not_known_are_refused(self):
        for path, words in [
            (
                self.geotiff(HEIGHTS, NORTH_UP, "EPSG:32632+6360", {"units": "metre"}),
                "its band one",
            ),
            (self.geotiff(HEIGHTS, NORTH_UP, tags={"units": "degC"}, name="b.tif"), "in 'degC'"),
            (self.keyed(HEIGHTS, {4096: 6360, 4099: 9001}), "its key for heights one"),
        ]:
            self.refused(path, words + ".*`height_unit`")
            np.testing.assert_array_equal(self.convert(path, 2, height_unit="m").top, HEIGHTS[::-1])

    def test_transparent_pixels_are_unknown(self):
        for kind in (np.float32, np.int16, np.uint16):
            bands = np.array([HEIGHTS, np.full_like(HEIGHTS, 255)], kind)
            bands[:, 5, 7] = 0
            tags = {"colorinterp": [ColorInterp.gray, ColorInterp.alpha]}
            result = self.convert(self.geotiff(bands, NORTH_UP, tags=tags, alpha="yes"), 2)
            self.assertEqual(np.argwhere(result.cells[-1] == UNKNOWN).tolist(), [[14, 7]])
            self.assertEqual(result.origin[2], 100)

    def test_a_mask_and_a_value_for_no_data_both_hold(self):
        heights = HEIGHTS.copy()
        heights[5, 7] = 0
        path = self.geotiff(heights, NORTH_UP, nodata=0)
        with rasterio.open(path, "r+") as file:
            file.write_mask(np.arange(600).reshape(20, 30) != 0)
        unknown = self.convert(path, 2).cells[-1] == UNKNOWN
        self.assertEqual(np.argwhere(unknown).tolist(), [[14, 7], [19, 0]])

    def test_an_ascii_grid_holds_just_the_numbers_that_its_header_counts(self):
        header = "ncols 2\nnrows 2\nxllcorner 5\nyllcorner 5\ncellsize 2\nNODATA_value -1\n"
        self.assertEqual(
            self.convert(self.write("a.asc", header + "1 -1\n3e0 nan")).report.dropped,
            {"no_data": 2},
        )
        for rows, words in [
            ("1 2\n3", "3 of its 4"),
            ("1 2\n3 4\n5 6", "says 4"),
            ("1 2\n? 4", "'.' stands"),
        ]:
            self.refused(self.write("a.asc", header + rows), words)

    def test_of_several_bands_one_must_be_named(self):
        bands = np.array([HEIGHTS - 50, HEIGHTS / 2])
        path = self.geotiff(
            bands, NORTH_UP, tags={"descriptions": ["min", "max"], "scales": [1, 2]}
        )
        self.refused(path, "1 min, 2 max.*`band`")
        np.testing.assert_array_equal(self.convert(path, 2, band=2).top, HEIGHTS[::-1])
        for band in (0, 3, "2"):
            self.refused(path, "`band` is", prm.ArgumentError, band=band)
        self.refused(self.xyz(np.eye(3)), "for a raster", prm.ArgumentError, band=1)
        self.refused(self.keyed(np.array([HEIGHTS, HEIGHTS]), {}), "2 pictures")

    def test_an_offset_and_a_margin_keep_cells_on_pixels(self):
        result = self.convert(self.geotiff(HEIGHTS, NORTH_UP), None, offset=(1, 0, -48), margin=3)
        self.assertEqual(list(result.origin), [499_997.5, 5_199_996.5, 52])
        np.testing.assert_array_equal(result.top[2:-2, 2:-2], HEIGHTS[::-1] - 48)
        self.assertEqual(result.report.unknown, 0)

    def test_what_holds_no_heights_is_refused(self):
        self.refused(self.geotiff(np.ones((3, 8, 8), np.uint8), NORTH_UP), "picture in colour")
        self.refused(self.geotiff(HEIGHTS, None, None), "where its pixels lie")
        self.refused(self.geotiff(HEIGHTS * 0, NORTH_UP, nodata=0), "all its pixels")
        path = self.geotiff(HEIGHTS, NORTH_UP)
        self.refused(path, "fill='none'", prm.ArgumentError, fill="none")
        self.refused(path, "fits", prm.LimitError, resolution=0.001)
        path.write_bytes(path.read_bytes()[:-500])
        self.refused(path, "truncated")
