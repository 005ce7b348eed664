"""A site that is known in UTM comes back there from any CRS and unit."""

import numpy as np
import prm
from prm.survey.frame import Frame, Stated
from prm.survey.options import Options
from survey_support import BLOCKED, SurveyTest, project, site

US_FOOT = 1200 / 3937
NEW_YORK = (586_000, 4_510_000, 0)


class Frames(SurveyTest):
    def assert_is_the_site(self, result, utm, corner):
        self.assertEqual(result.crs, utm)
        np.testing.assert_array_equal(result.origin, corner)
        expected = np.zeros((43, 40, 40), np.int8)
        expected[0] = expected[:13, 10:30, 10:20] = BLOCKED
        np.testing.assert_array_equal(result.cells, expected)

    def test_each_kind_of_crs(self):
        for crs, height_unit, utm, corner in [
            ("EPSG:32632", 1, "EPSG:32632", (500_000, 5_200_000, 400)),
            ("EPSG:4326", 1, "EPSG:32756", (334_000, 6_252_000, 20)),
            ("EPSG:4979", 1, "EPSG:32760", (800_000, 8_000_000, -10)),
            ("EPSG:3857", 1, "EPSG:32633", (400_000, 7_000_000, 0)),
            ("EPSG:31467", 1, "EPSG:32632", (510_000, 5_400_000, 300)),
            ("EPSG:2263", US_FOOT, "EPSG:32618", NEW_YORK),
            ("EPSG:2263+5703", 1, "EPSG:32618", NEW_YORK),
            ("EPSG:26918+6360", US_FOOT, "EPSG:32618", NEW_YORK),
            ("EPSG:32618+5715", -1, "EPSG:32618", NEW_YORK),
        ]:
            with self.subTest(crs):
                points = project(site() + corner, utm, crs.split("+")[0]) / (1, 1, height_unit)
                scale = 1e-8 if crs in ("EPSG:4326", "EPSG:4979") else 0.001
                self.assert_is_the_site(
                    self.convert(self.las(points, crs, scale=scale)), utm, corner
                )

    def test_geotiff_keys_give_the_unit_of_heights(self):
        points = project(site() + NEW_YORK, 32618, 26918) / (1, 1, US_FOOT)
        for vertical in ({4099: 9003}, {4096: 6360}):
            cloud = self.las(points, keys={1024: 1, 3072: 26918, **vertical})
            self.assert_is_the_site(self.convert(cloud), "EPSG:32618", NEW_YORK)

    def test_keys_may_change_a_code_s_unit_or_spell_a_projection_out(self):
        metric = project(site() + NEW_YORK, 32618, 32118)
        zone = {1024: 1, 2048: 4326, 3072: 32767, 3076: 9001}
        mercator = {3075: 1, 3080: -75.0, 3081: 0.0, 3082: 500_000.0, 3083: 0.0, 3092: 0.9996}
        for points, keys in [
            (metric / US_FOOT, {1024: 1, 3072: 32118, 3076: 9003, 4096: 5703, 4099: 9003}),
            ((site() + NEW_YORK) / 0.3048, {3072: 32618, 3076: 9002, 4099: 9002}),
            (site() + NEW_YORK, {**zone, 3074: 16018}),
            (site() + NEW_YORK, {**zone, 3074: 32767, **mercator}),
        ]:
            with self.subTest(keys):
                result = self.convert(self.las(points, keys=keys))
                self.assert_is_the_site(result, "EPSG:32618", NEW_YORK)

    def test_units_that_disagree_are_refused_until_an_option_settles_them(self):
        feet = project(site() + NEW_YORK, 32618, 2263)
        for cloud, words, options in [
            (lambda: self.las(feet, keys={3072: 2263, 4096: 6360, 4099: 9001}), "heights", {}),
            (lambda: self.las(feet, keys={3072: 2263, 3076: 9001}), "x and y", {"crs": 2263}),
        ]:
            self.refused(cloud(), f"{words} a unit of")
            result = self.convert(cloud(), height_unit="m", **options)
            self.assert_is_the_site(result, "EPSG:32618", NEW_YORK)
        table = self.write("a.csv", "x (ft),y (ft),z\n586000,4510000,1\n")
        self.refused(table, "x and y a unit of 0.3048 m", crs=32618)

    def test_a_crs_without_heights_leaves_the_file_s_unit_for_them(self):
        cloud = self.las((site() + NEW_YORK) / (1, 1, US_FOOT), "EPSG:32617+6360")
        self.assert_is_the_site(self.convert(cloud, crs=32618), "EPSG:32618", NEW_YORK)

    def test_a_projection_without_a_code_is_not_taken_for_its_datum(self):
        cloud = self.las(site() / 0.3048, keys={1024: 1, 2048: 4269, 3072: 32767, 3076: 9002})
        result = self.convert(cloud)
        self.assert_is_the_site(result, None, (0, 0, 0))
        self.assertIn("`crs` names it", result.warnings)

    def test_options_name_what_the_file_lacks(self):
        cloud = self.xyz(project(site() + NEW_YORK, 32618, 2263))
        result = self.convert(cloud, crs="EPSG:2263", height_unit="m")
        self.assert_is_the_site(result, "EPSG:32618", NEW_YORK)
        self.assertIn("heights state no unit", self.convert(cloud, crs=2263).warnings)
        self.assert_is_the_site(self.convert(self.xyz(site() * 1000), unit="mm"), None, (0, 0, 0))

    def test_y_up(self):
        cloud = self.xyz(site()[:, [0, 2, 1]] * (1, 1, -1))
        self.assert_is_the_site(self.convert(cloud, up="y"), None, (0, 0, 0))
        self.assertIn("up='y'", self.convert(cloud).warnings)

    def test_degrees_need_a_header_or_a_crs(self):
        degrees = project(site() + NEW_YORK, 32618, 4326)
        self.refused(self.xyz(degrees), "`crs` EPSG:4326")
        table = "lat,lon,alt\n" + "".join(f"{y},{x},{z}\n" for x, y, z in degrees)
        self.assert_is_the_site(self.convert(self.write("a.csv", table)), "EPSG:32618", NEW_YORK)

    def test_a_wrong_crs(self):
        cloud = self.las(site() + NEW_YORK, "EPSG:32618")
        self.refused(cloud, "no known coordinate system", prm.ArgumentError, crs="EPSG:1")
        self.refused(cloud, "right `crs`", crs="EPSG:4326")
        self.refused(cloud, "without a CRS", prm.ArgumentError, unit="ft")
        self.refused(cloud, "far from where", crs="EPSG:2056")
        warned = self.convert(cloud, crs="EPSG:2056", offset=(0, 0)).warnings
        self.assertIn("replaces the file's own", warned)
        self.refused(self.xyz(site() + (4_200_000, 700_000, 4_730_000)), "centred on the Earth")

    def test_local_coordinates_need_their_offset(self):
        cloud = self.xyz(site() - (20, 20, 0))
        for crs in ("EPSG:32632", "EPSG:3857", "EPSG:27700", "+proj=utm +zone=32 +ellps=GRS80"):
            self.refused(cloud, "near zero.*`offset`", crs=crs)
        for offset in ("465020,5249020,400", np.array([465_020, 5_249_020, 400])):
            result = self.convert(cloud, crs=32632, offset=offset)
            self.assert_is_the_site(result, "EPSG:32632", (465_000, 5_249_000, 400))
        on_site = self.convert(cloud, crs="+proj=tmerc +lat_0=47 +lon_0=8 +datum=WGS84")
        np.testing.assert_allclose(on_site.report.centre, (47, 8), atol=1e-5)
        lying = self.xyz(site()[:, [0, 2, 1]] * (1, 1, -1))
        self.assert_is_the_site(self.convert(lying, up="y", offset=(5, 7, 9)), None, (5, 7, 9))
        for offset in ("1", "1,2,3,4", "a,b", (1, np.nan), 7):
            self.refused(cloud, "`offset` is", prm.ArgumentError, offset=offset)

    def test_the_fast_projection_is_as_good_as_proj_on_any_area(self):
        options = Options(None, None, "EPSG:21781", "solid", None, None, None, False, print)
        for side in (100, 5_000, 300_000):
            points = np.random.default_rng(0).uniform(0, side, (2000, 3)) + (500_000, 80_000, 0)
            moved = Frame(Stated(), options, points.T).to_map(points.T).T
            np.testing.assert_allclose(moved, project(points, 21781, 32632), rtol=0, atol=2e-5)
