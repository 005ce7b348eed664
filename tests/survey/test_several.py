"""Several files make one map."""

import numpy as np
import trimesh
from rasterio import Affine
from survey_support import BLOCKED, FREE, UNKNOWN, SurveyTest, ground, project, site

CORNER = (500_000, 5_200_000, 0)
HEIGHTS = np.random.default_rng(0).integers(100, 130, (20, 30)).astype(np.float32) + 0.5


class Several(SurveyTest):
    def tile(self, heights, x=0, crs="EPSG:32632"):
        transform = Affine(1, 0, CORNER[0] + x, 0, -1, CORNER[1] + 20)
        return self.geotiff(heights, transform, crs, name=f"tile{x}.tif")

    def test_tiles_of_a_raster_give_the_map_of_the_whole(self):
        whole = self.convert(self.tile(HEIGHTS), None)
        result = self.convert([self.tile(HEIGHTS[:, 12:], 12), self.tile(HEIGHTS[:, :12])], None)
        self.assert_same(result, whole)
        self.assertEqual((result.report.read, result.report.format), ({"pixels": 600}, "GeoTIFF"))

    def test_no_data_is_unknown_unless_another_tile_covers_it(self):
        left, right = HEIGHTS[:, :20].copy(), HEIGHTS[:, 10:].copy()
        left[:, 17:] = right[:, :3] = left[4, 2] = np.nan
        result = self.convert([self.tile(left), self.tile(right, 10)])
        self.assertEqual(np.argwhere(result.cells[-1] == UNKNOWN).tolist(), [[15, 2]])

    def test_a_missing_tile_is_unknown(self):
        result = self.convert([self.tile(HEIGHTS), self.tile(HEIGHTS, 32)])
        self.assertEqual(set(np.nonzero(result.cells == UNKNOWN)[2]), {30, 31})

    def test_clouds_in_different_systems_are_one_cloud(self):
        wire = np.array([[x, 35.5, 70.5] for x in (1.5, 15.5, 29.5)])
        points = np.vstack([site(), wire]) + CORNER
        whole = self.convert(self.las(points, "EPSG:32632"))
        west = points[:, 0] < CORNER[0] + 20
        files = [
            self.las(points[west], "EPSG:32632"),
            self.las(project(points[~west], 32632, 32633), "EPSG:32633", "east.laz"),
        ]
        result = self.convert(files)
        self.assert_same(result, whole)
        self.assertEqual(result.at(wire + CORNER), {BLOCKED})

    def test_each_cloud_gives_the_ground_that_it_can(self):
        files = [
            self.las(ground(), name="classed.las", classification=np.full(6400, 2)),
            self.las(ground(z=9) + (40, 0, 0), name="roof.las", classification=np.full(6400, 6)),
            self.xyz(ground(z=5) + (0, 40, 0)),
        ]
        result = self.convert(files)
        np.testing.assert_allclose(result.ground[[9, 9, 60], [9, 60, 9]], [0.2, 0.2, 5], atol=1e-5)

    def test_a_model_stands_on_a_raster(self):
        crane = trimesh.creation.box(bounds=np.add([(5.2, 5.2, 100), (7.8, 7.8, 160)], CORNER))
        crane.export(self.folder / "crane.obj")
        files = [self.tile(HEIGHTS), self.folder / "crane.obj"]
        self.refused(files, "crane.obj: it states no CRS")
        result = self.convert(files, crs=32632)
        self.assertEqual(result.at(np.add([6, 6, 159], CORNER)), {BLOCKED})
        self.assertEqual(result.at(np.add([9, 6, 131], CORNER)), {FREE})
        self.assertEqual(result.report.read, {"pixels": 600, "triangles": 12})

    def test_heights_from_different_levels_are_refused(self):
        files = [
            self.tile(HEIGHTS, 0, "EPSG:32632+5773"),
            self.tile(HEIGHTS, 30, "EPSG:32632+3855"),
        ]
        self.refused(files, "tile30.tif: .* EGM96 geoid and EGM2008 geoid")
