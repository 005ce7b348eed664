"""The true heights that a map keeps beside its cells."""

import numpy as np
import trimesh
from rasterio import Affine
from survey_support import SurveyTest, ground, inside, site

HALL = np.s_[10:30, 10:20]


def slope(x, y):
    return 400.37 + 0.2 * x + 0.1 * y


class Ground(SurveyTest):
    def hillside(self):
        """A hall on a slope, and which points are on its roof."""
        points = ground()
        points[:, 2] = slope(points[:, 0], points[:, 1])
        roof = inside(points, (10, 10), (20, 30))
        points[roof, 2] = 421.43
        return points, roof

    def test_classed_ground_carries_on_under_a_roof(self):
        points, roof = self.hillside()
        result = self.convert(self.las(points, classification=np.where(roof, 6, 2)))
        y, x = np.mgrid[:40, :40]
        np.testing.assert_allclose(result.ground, slope(x + 0.25, y + 0.25), atol=2e-3)
        top = slope(x + 0.75, y + 0.75)
        top[HALL] = 421.43
        np.testing.assert_allclose(result.top, top, atol=2e-3)
        self.assertEqual((result.ground.dtype, result.top.dtype), (np.float32, np.float32))

    def test_classes_count_in_every_format_that_has_them(self):
        points, roof = self.hillside()
        expected = self.convert(self.las(points, classification=np.where(roof, 6, 2))).ground
        rows = "".join(
            f"{x} {y} {z} {6 if on else 2}\n" for (x, y, z), on in zip(points, roof, strict=True)
        )
        names = "".join(f"property float {n}\n" for n in ("x", "y", "z", "scalar_Classification"))
        for name, header in {
            "a.txt": "//X Y Z Classification\n",
            "a.pcd": "FIELDS x y z classification\nPOINTS 6400\nDATA ascii\n",
            "a.ply": f"ply\nformat ascii 1.0\nelement vertex 6400\n{names}end_header\n",
        }.items():
            result = self.convert(self.write(name, header + rows))
            np.testing.assert_allclose(result.ground, expected, atol=2e-3, err_msg=name)

    def test_ground_reaches_a_roof_in_the_corner(self):
        points = site()
        result = self.convert(self.las(points, classification=2 * inside(points, 30, 40)))
        np.testing.assert_allclose(result.ground, 0.2, atol=1e-5)

    def test_without_classes_the_lowest_returns_are_the_ground(self):
        crown = ground(4, z=9.6) + (30, 30, 0)
        for fill in ("solid", "none"):
            result = self.convert(self.xyz(np.vstack([site(), crown])), fill=fill)
            np.testing.assert_allclose(result.ground[[32, 20], [32, 15]], [0.2, 12.2], atol=1e-6)
            np.testing.assert_allclose(result.top[[32, 20], [32, 15]], [9.6, 12.2], atol=1e-6)

    def test_a_small_gap_has_heights_and_a_large_one_none(self):
        points = site()
        holes = inside(points, (3, 3), (5, 5)) | inside(points, (25, 5), (35, 15))
        result = self.convert(self.las(points[~holes]))
        unseen = np.zeros((40, 40), bool)
        unseen[5:15, 25:35] = True
        for heights in (result.ground, result.top):
            np.testing.assert_array_equal(np.isnan(heights), unseen)
            np.testing.assert_allclose(heights[3:5, 3:5], 0.2, atol=1e-6)

    def test_a_raster_keeps_its_heights(self):
        heights = np.random.default_rng(0).uniform(1600, 1650, (20, 30)).astype(np.float32)
        heights[4, 5] = np.nan
        result = self.convert(self.geotiff(heights, Affine(2, 0, 500_000, 0, -2, 5_200_040)), 2)
        np.testing.assert_array_equal(result.ground, heights[::-1])
        np.testing.assert_array_equal(result.top, heights[::-1])

    def test_a_mesh_has_its_surface_or_indoors_its_floor(self):
        corners = [(x, y, slope(x, y)) for x in (0, 39.9) for y in (0, 39.9)]
        hall = trimesh.creation.box(bounds=[(10.1, 10.1, 415), (19.9, 29.9, 421.43)])
        path = self.folder / "hill.obj"
        (trimesh.Trimesh(corners, [(0, 1, 3), (0, 3, 2)]) + hall).export(path)
        y, x = np.mgrid[:40, :40]
        top = slope(np.minimum(x + 1, 39.9), np.minimum(y + 1, 39.9))
        top[HALL] = 421.43
        result = self.convert(path)
        np.testing.assert_allclose(result.top, top, atol=1e-4)
        np.testing.assert_array_equal(result.ground, result.top)
        np.testing.assert_allclose(self.convert(path, fill="none").ground, slope(x, y), atol=1e-4)
