"""Zones in degrees, a plan's fence as zones, and zones as a plan's fence."""

import json

import numpy as np
from pyproj import Geod
from site_support import ALPS, DATE_LINE, FRAMES, PLATEAU, SiteTest, site_cells

BUILD = "build site.h5 -o r.h5 --keep-out z.json"


def box(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


class Fences(SiteTest):
    def places(self, ring):
        return [self.frame.degrees(*corner)[:2] for corner in ring]

    def corners(self, places):
        return [self.frame.metres(*place, self.frame.degrees(0, 0)[2])[:2] for place in places]

    def polygon(self, *rings, **properties):
        coordinates = [[at[::-1] for at in self.places(ring + ring[:1])] for ring in rings]
        geometry = {"type": "Polygon", "coordinates": coordinates}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    def write_zones(self, *features, **members):
        self.write(
            "z.json", json.dumps(dict(type="FeatureCollection", features=features) | members)
        )

    def write_fence(self, polygons=(), circles=()):
        fence = {"version": 2, "polygons": polygons, "circles": circles}
        self.write("z.json", json.dumps({"fileType": "Plan", "geoFence": fence}))

    def forbidden(self):
        """The cells of the top layer that zones cover, as [y, x]."""
        self.prm(BUILD + " --nodes 20")
        found = self.datasets("r.h5")
        changed = np.unpackbits(found["map/keep_out/changed"].view("u1"), bitorder="little")
        words = np.zeros((24 * 50, 1), "u8")
        words.flat[np.flatnonzero(changed)] = found["map/keep_out/changes"]
        rows = np.bitwise_xor.accumulate(words).view("u1")
        return np.unpackbits(rows, axis=1, count=60, bitorder="little")[-50:] == 1

    def test_geojson_in_degrees_or_metres_covers_the_same_cells(self):
        ring = box(40.5, 20.5, 44.5, 23.5)
        expected = np.zeros((50, 60), bool)
        expected[20:24, 40:45] = True
        for name, frame in FRAMES.items():
            with self.subTest(name):
                self.write_site(frame)
                self.write_zones(self.polygon(ring))
                np.testing.assert_equal(self.forbidden(), expected)
                corners = (ring + frame.corner[:2]).tolist()
                self.write_zones({"type": "Polygon", "coordinates": [corners]}, crs="map")
                np.testing.assert_equal(self.forbidden(), expected)

    def test_a_long_side_is_straight_in_degrees(self):
        lat, lon, _ = ALPS.degrees(30, 25.5)
        ring = box(lon - 0.3, lat, lon + 0.3, lat + 0.1)
        self.write_zones({"type": "Polygon", "coordinates": [ring]})
        self.assertEqual(np.argmax(self.forbidden()[:, 30]), 25)

    def test_geojson_is_in_degrees_however_wide(self):
        self.write_site(PLATEAU)
        wide = {"type": "Polygon", "coordinates": [box(-106, 39.7002, -105, 40.5)]}
        for crs in (None, {"properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}):
            self.write_zones(wide, crs=crs)
            self.assertEqual(np.argmax(self.forbidden()[:, 30]), 22)
        self.write_zones(wide, crs={"properties": {"name": "EPSG:3857"}})
        self.refused(BUILD, 3, "EPSG:3857")
        self.write_site(ALPS)
        self.write_zones({"type": "Polygon", "coordinates": [self.places(box(1, 1, 9, 9))]})
        self.refused(BUILD, 3, "swapped")

    def test_degrees_need_a_georeference(self):
        self.write_map("site.h5", site_cells())
        zone = self.polygon(box(1, 1, 90, 90))  # As metres, its degrees lie on this map.
        self.write_zones(zone)
        self.refused(BUILD, 3, "z.json", "--anchor")
        self.write_zones(zone, crs="map")
        self.assertEqual(self.forbidden().sum(), 1)
        self.write_fence()
        self.refused(BUILD, 3, "z.json", "--anchor")

    def test_a_plan_s_fence_keeps_in_and_out(self):
        # UTM's scale makes this circle 0.39 m larger on the map.
        centre = ALPS.degrees(30, -2000)[:2]
        lon, lat, _ = Geod(ellps="WGS84").fwd(*centre[::-1], 2.1, 2039.8)
        self.assert_near(ALPS.metres(lat, lon, 0)[1], 40.2, 0.05)
        self.write_fence(
            [
                {"inclusion": True, "polygon": self.places(box(2.5, 3.5, 57.5, 90))},
                {"inclusion": False, "polygon": self.places(box(10.5, 10.5, 12.5, 12.5))},
            ],
            [
                {"inclusion": True, "circle": {"center": centre, "radius": 2039.8 / 0.993}},
                {
                    "inclusion": False,
                    "circle": {"center": self.places([(45, 20)])[0], "radius": 4.6},
                },
            ],
        )
        expected = np.ones((50, 60), bool)
        expected[4:40, 3:57] = False
        expected[10:13, 10:13] = True
        y, x = np.indices(expected.shape) + 0.5
        expected |= np.hypot((abs(x - 45) - 0.5).clip(0), (abs(y - 20) - 0.5).clip(0)) < 4.6
        np.testing.assert_equal(self.forbidden(), expected)

    def test_what_a_wide_circle_leaves_is_allowed_on_the_autopilots_spheres_too(self):
        for frame in (ALPS, DATE_LINE):
            self.write_site(frame)
            for x, y, inclusion in [(-5000, 25, False), (30, -4945, True)]:
                lat, lon, _ = frame.degrees(x, y)
                circle = {"center": [lat, lon], "radius": 5000}
                self.write_fence(circles=[{"inclusion": inclusion, "circle": circle}])
                left = [frame.degrees(*cell[::-1]) for cell in np.argwhere(~self.forbidden())]
                self.assertGreater(len(left), 500)
                for sphere in (Geod(a=6_371_000), Geod(a=6_378_100)):
                    away = np.array([sphere.inv(lon, lat, at[1], at[0])[2] for at in left])
                    np.testing.assert_equal(away < 5000, inclusion)

    def test_a_damaged_fence_is_refused(self):
        triangle = self.places(box(1, 1, 9, 9))[:3]
        for shapes in [
            {"polygons": [{"polygon": triangle}]},
            {"polygons": [{"inclusion": False, "polygon": triangle[:2]}]},
            {"polygons": [{"inclusion": False, "polygon": [*triangle, ["47", 8]]}]},
            {"circles": [{"inclusion": False, "circle": {"center": triangle[0], "radius": -1}}]},
            {"circles": None},
        ]:
            self.write_fence(**shapes)
            self.refused(BUILD, 3, "z.json", "fence")

    def test_a_fence_needs_no_file_type(self):
        square = {"inclusion": False, "polygon": self.places(box(10.5, 10.5, 12.5, 12.5))}
        self.write("z.json", json.dumps({"geoFence": {"polygons": [square], "circles": []}}))
        self.assertEqual(self.forbidden().sum(), 9)

    def test_outlines_in_degrees_have_a_limit(self):
        zigzag = [[40, 5], [55, 20]] * 500
        self.write_fence([{"inclusion": False, "polygon": zigzag}])
        self.refused(BUILD, 5, "z.json", "limit")

    def test_a_fence_comes_back_as_it_was(self):
        around = self.places(box(-20, -20, 80, 70))
        circle = {"center": self.places([(42, 22)])[0], "radius": 3}
        self.write_fence(
            [{"inclusion": True, "polygon": around}], [{"inclusion": False, "circle": circle}]
        )
        self.build("--keep-out z.json --robot-radius 1")
        self.plan_file()
        fence = self.plan_file()["geoFence"]
        [polygon], [found] = fence["polygons"], fence["circles"]
        self.assertEqual((polygon["inclusion"], polygon["version"]), (True, 1))
        self.assertEqual((found["inclusion"], found["circle"]["radius"]), (False, 3))
        self.assert_near(self.corners(polygon["polygon"]), self.corners(around))
        self.assert_near(self.corners([found["circle"]["center"]]), [(42, 22)])
        self.path("z.json").rename(self.path("drawn.plan"))
        self.refused("export r.h5 -o drawn.plan", 2, "source")
        self.items()
        self.assertIn("no fence", self.log)

    def test_the_fence_never_forbids_the_route(self):
        beside, hole = box(1, 44, 5, 48), box(-5, -5, 65, 55)
        self.write_zones(
            self.polygon(box(0, 20, 60, 22), max_z=484),
            self.polygon(beside, max_z=484),
            self.polygon(box(-90, -90, 150, 150), hole),
        )
        self.build("--keep-out z.json --robot-radius 1")
        polygons = self.plan_file()["geoFence"]["polygons"]
        self.assertEqual([polygon["inclusion"] for polygon in polygons], [False, True])
        self.assert_near([self.corners(p["polygon"]) for p in polygons], [beside, hole])
        self.assertIn("leaves out 1 of the zones", self.log)

    def test_a_mask_s_patches_become_polygons(self):
        mask = np.zeros((50, 60))
        mask[44:48, 1:5] = mask[0:3, 40:46] = mask[3:6, 40:43] = 1
        self.write_map("mask.h5", mask, origin=ALPS.corner)
        self.build("--keep-out mask.h5 --robot-radius 1")
        polygons = self.plan_file()["geoFence"]["polygons"]
        hulls = [[[40, 0], [46, 0], [46, 3], [43, 6], [40, 6]], box(1, 44, 5, 48)]
        for polygon, hull in zip(polygons, hulls, strict=True):
            self.assert_near(self.corners(polygon["polygon"]), hull)
