"""Zones and stops from GeoJSON, ED-269, ED-318, KML, GPX and MAVLink's files."""

import json

import numpy as np
import prm
from site_support import ALPS, DATE_LINE, FRAMES, PLATEAU, STOPS, SiteTest, anchored, site_cells

AIR = STOPS[1:]
YARD = [(40.5, 20.5), (44.5, 20.5), (44.5, 23.5), (40.5, 23.5), (40.5, 20.5)]


def rectangle(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]


def feature(kind, coordinates, more=None, **properties):
    geometry = {"type": kind, "coordinates": coordinates, **(more or {})}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def kml(*placemarks):
    body = "".join(f"<Placemark>{placemark}</Placemark>" for placemark in placemarks)
    return f'<?xml version="1.0"?>\n<kml><Document><Folder>{body}</Folder></Document></kml>'


def coordinates(points):
    return "<coordinates>\n{}\n</coordinates>".format(
        "\n\t".join(",".join(map(str, p)) for p in points)
    )


def kml_polygon(outline, *holes):
    sides = [("outer", outline), *(("inner", hole) for hole in holes)]
    rings = (
        f"<{s}BoundaryIs><LinearRing>{coordinates(r)}</LinearRing></{s}BoundaryIs>"
        for s, r in sides
    )
    return f"<Polygon>{''.join(rings)}</Polygon>"


def wpl(*items):
    """An item is its frame, its command and its seven parameters."""
    rows = ("\t".join(map(str, [k, 0, *item, 1])) for k, item in enumerate(items))
    return "\r\n".join(["QGC WPL 110", *rows, ""])


class ShapeTest(SiteTest):
    def lon_lat(self, points):
        places = (self.frame.degrees(*point) for point in points)
        return [[lon, lat, alt][: len(points[0])] for lat, lon, alt in places]


class Zones(ShapeTest):
    def grid(self, file="r.h5"):
        """The cells that zones cover, as [z, y, x]."""
        found = self.datasets(file)
        words = np.zeros((24 * 50, 1), "u8")
        if "map/keep_out/changed" in found:
            changed = np.unpackbits(found["map/keep_out/changed"].view("u1"), bitorder="little")
            words.flat[np.flatnonzero(changed)] = found["map/keep_out/changes"]
        rows = np.bitwise_xor.accumulate(words).view("u1")
        return np.unpackbits(rows, axis=1, count=60, bitorder="little").reshape(24, 50, 60) == 1

    def zoned(self, text):
        self.write("zones", text)
        self.log = self.prm("build site.h5 -o r.h5 --nodes 20 --keep-out zones").stderr
        return self.grid()

    def refuse(self, text, *words):
        self.write("zones", text)
        self.refused("build site.h5 -o no.h5 --keep-out zones", 3, "zones", *words)

    def assert_yard(self, text, layers=slice(None)):
        expected = np.zeros((24, 50, 60), bool)
        expected[layers, 20:24, 40:45] = True
        np.testing.assert_equal(self.zoned(text), expected)

    def test_every_format_gives_the_same_cells(self):
        for name, frame in FRAMES.items():
            self.write_site(frame)
            ring = self.lon_lat(YARD)
            yard = feature("Polygon", [ring])
            lat = ring[0][1]
            wide = feature("Polygon", [rectangle(-170, lat + 1, 170, lat + 1.3)])
            abroad = feature("Point", [100, -70], radius=900)
            etrs89 = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::4258"}}
            volume = {"horizontalProjection": yard["geometry"]}
            for text in (
                collection(yard, wide, abroad),
                collection(yard, crs=etrs89),
                json.dumps({"features": [{"type": "COMMON", "geometry": [volume]}]}),
                kml(f"<MultiGeometry>{kml_polygon(ring)}</MultiGeometry>"),
                kml(f"<LinearRing>{coordinates(ring).replace(',', ' , ')}</LinearRing>"),
                wpl(*[(0, 5002, 4, 0, 0, 0, lat, lon, 0) for lon, lat in ring[:4]]),
            ):
                with self.subTest(name, text=text):
                    self.assert_yard(text)

    def test_a_zone_may_span_the_earth(self):
        for frame in (ALPS, DATE_LINE):
            self.write_site(frame)
            hole = self.lon_lat(rectangle(30.5, 10.5, 50.5, 30.5))
            expected = np.ones((50, 60), bool)
            expected[11:30, 31:50] = False
            world = rectangle(-180, -90, 180, 90)
            for text in (
                collection(feature("Polygon", [world, hole])),
                kml(kml_polygon(world, hole)),
            ):
                np.testing.assert_equal(self.zoned(text)[-1], expected)

    def test_circles(self):
        [centre] = self.lon_lat([(45, 20)])
        y, x = np.indices((50, 60)) + 0.5
        expected = np.hypot((abs(x - 45) - 0.5).clip(0), (abs(y - 20) - 0.5).clip(0)) < 4.6
        circle = {"type": "Circle", "center": centre, "radius": 4.6}
        for text in (
            collection(feature("Point", centre, {"extent": {"subType": "Circle", "radius": 4.6}})),
            collection(feature("Point", centre, radius=4.6)),
            json.dumps([{"geometry": [{"horizontalProjection": circle}]}]),
            wpl((0, 16, 0, 0, 0, 0, 0, 0, 0), (0, 5004, 4.6, 0, 0, 0, *centre[::-1], 0)),
        ):
            np.testing.assert_equal(self.zoned(text)[-1], expected)
        self.refuse(collection(feature("Point", centre, radius=2, units="km")), "in metres")

    def test_zones_that_all_lie_far_off_are_refused_if_they_fit_as_metres(self):
        self.write_site(PLATEAU)
        yard = feature("Polygon", [YARD])
        self.refuse(collection(yard), '"crs": "map"')
        self.assert_yard(collection(yard, crs="map"))
        self.assertFalse(self.zoned(collection(yard, crs="OGC:CRS84")).any())
        self.assertIn("1 of its 1 zones lie far from the map", self.log)
        self.write_site(anchored(21, 42, 0))
        self.refuse(collection(yard), '"crs": "map"')

    def test_swapped_degrees_that_cannot_be_degrees_are_no_metres(self):
        self.write_site(PLATEAU)
        swapped = [at[::-1] for at in self.lon_lat(YARD)]
        self.refuse(collection(feature("Polygon", [swapped])), "look like degrees")

    def test_the_metres_of_another_frame_are_refused(self):
        swiss = feature("Polygon", [rectangle(2_600_000, 1_200_000, 2_600_100, 1_200_100)])
        self.refuse(collection(swiss), "nowhere near the map")
        self.assert_yard(collection(feature("Polygon", [(YARD + ALPS.corner[:2]).tolist()])))

    def test_no_zone_vanishes_in_silence(self):
        ring = self.lon_lat(YARD)
        polygon = kml_polygon(ring)
        corners = [(0, 5002, 4, 0, 0, 0, lat, lon, 0) for lon, lat in ring[:4]]
        for text, words in [
            (kml(polygon).replace("<Folder>", "<Folder><NetworkLink/>"), "NetworkLink"),
            (kml(polygon).replace("<Folder>", "<Folder>" + polygon), "1 of its 2 lists"),
            (kml(polygon, f"<LineString>{coordinates(ring)}</LineString>"), "placemark 2"),
            (kml(polygon)[:-9], "not whole XML"),
            (kml(polygon) + kml(polygon).partition("\n")[2], "several XML documents"),
            (wpl(*corners[:3]), "4 corners, but 3"),
            (wpl((0, 16, 0, 0, 0, 0, 47, 11, 0)), "without a fence"),
            ('<gpx><wpt lat="47" lon="11"/></gpx>', "GPX"),
            ("AC R\nAN DANGER\n", "neither a map nor"),
        ]:
            self.refuse(text, words)
        empty = {"type": "Feature", "geometry": None}
        for text in (collection(feature("Polygon", [ring]), empty), kml(polygon, "<name>a</name>")):
            self.assert_yard(text)
            self.assertRegex(self.log, "warning: .*1 of its 2 .* have no coordinates")
        self.write("z.kmz", "PK\3\4")
        self.refused("build site.h5 -o no.h5 --keep-out z.kmz", 3, "unzip")

    def test_heights_in_each_datum(self):
        for frame, zero in ((ALPS, 480), (PLATEAU, 1800)):
            self.write_site(frame)
            ring = [self.lon_lat(YARD)]
            layer = {"lower": 10, "lowerReference": "AGL", "uom": "ft"}
            layer |= {"upper": (zero + 9.5) / 0.3048, "upperReference": "AMSL"}
            for zone in (
                feature("Polygon", ring, min_agl=3, max_agl=8),
                feature("Polygon", ring, MIN_ALT=zero + 5.5, MAX_ALT=zero + 9.5),
                feature("Polygon", ring, min_z=frame.corner[2] + 5, max_agl="7.5"),
                feature("Polygon", ring, {"layer": layer}),
            ):
                self.assert_yard(collection(zone), slice(5, 10))
        data = '<ExtendedData><Data name="max_agl"><value>8</value></Data></ExtendedData>'
        self.assert_yard(kml(data + kml_polygon(*ring)), slice(10))
        self.refuse(collection(feature("Polygon", ring, min_alt=9, unit="ft")), "in metres")

    def test_a_z_that_was_meant_otherwise_is_refused(self):
        for frame, low, high in ((ALPS, 0, 150), (PLATEAU, 1800, 1900), (PLATEAU, 0, 2)):
            self.write_site(frame)
            zone = feature("Polygon", [self.lon_lat(YARD)], min_z=low, max_z=high)
            self.refuse(collection(zone), "feature 1", "max_agl", "max_alt")
        overhead = feature("Polygon", [self.lon_lat(YARD)], min_z=100, max_z=200)
        self.assertFalse(self.zoned(collection(overhead)).any())

    def test_a_zone_follows_the_ground_through_updates(self):
        self.write_map("site.h5", site_cells(), origin=[0, 0, 0])
        fixed = feature("Polygon", [rectangle(10, 38, 14, 42)], min_z=6, max_z=15)
        zoned = self.zoned(
            collection(feature("Polygon", [rectangle(10, 36, 30, 44)], max_agl=3), fixed)
        )
        self.assertEqual(zoned[:, 37, [15, 25]].sum(axis=0).tolist(), [5, 12])
        cells = site_cells()
        cells[:7, 30:41, 8:13] = 1
        cells[2:, 34:46, 22:26] = 0
        self.prm("update r.h5 -o u.h5 --block 8,30,0,13,41,7 --free 22,34,2,26,46,24")
        self.prm("update u.h5 -o back.h5 --map site.h5")
        np.testing.assert_equal(self.grid("back.h5"), zoned)
        self.write_map("changed.h5", cells, origin=[0, 0, 0])
        self.prm("build changed.h5 -o fresh.h5 --nodes 20 --keep-out zones")
        np.testing.assert_equal(self.grid("u.h5"), self.grid("fresh.h5"))
        self.prm("verify u.h5")
        before = prm.load(self.path("r.h5"))
        after = before.update(block=[(8, 30, 0, 13, 41, 7)], free=[(22, 34, 2, 26, 46, 24)])
        for goal, statuses in [
            ((11.5, 36.5, 8.5), "ok goal_blocked"),
            ((23.5, 37.5, 10.5), "goal_blocked ok"),
        ]:
            found = [roadmap.plan((2, 2, 20), goal).status for roadmap in (before, after)]
            self.assertEqual(found, statuses.split())


class Stops(ShapeTest):
    def stops(self, text):
        self.write("stops", text)
        result = self.prm("convert site.h5 -o copy.h5 --waypoints stops --json")
        self.log = result.stderr
        self.found = json.loads(result.stdout)["waypoints"]
        return [stop["position"] for stop in self.found] - self.frame.corner

    def test_every_format_gives_the_same_stops(self):
        for frame in (ALPS, PLATEAU):
            self.write_site(frame)
            named = list(zip("abc", self.lon_lat(AIR), strict=True))
            gpx = '<{0} lat="{2[1]}" lon="{2[0]}"><ele>{2[2]}</ele><name>{1}</name></{0}>'
            wpts, rtepts = (
                "".join(gpx.format(tag, *stop) for stop in named) for tag in ("wpt", "rtept")
            )
            for text in (
                collection(*(feature("Point", at, name=name) for name, at in named)),
                collection(*(feature("Point", at[:2], Name=name, alt=at[2]) for name, at in named)),
                kml(
                    *(
                        f"<name><![CDATA[{name}]]></name><Point>{coordinates([at])}</Point>"
                        for name, at in named
                    )
                ),
                f"<gpx>{wpts}</gpx>",
                f"<gpx>{wpts}<rte>{rtepts}</rte></gpx>",
            ):
                with self.subTest(text):
                    self.assert_near(self.stops(text), AIR)
                    self.assertEqual([stop["name"] for stop in self.found], list("abc"))
                    self.assertNotIn("warning", self.log)
            self.assert_near(self.stops(collection(feature("LineString", self.lon_lat(AIR)))), AIR)

    def test_kml_s_altitude_modes(self):
        [at] = self.lon_lat([(30.2, 40.1)])
        for mode, height, z in [
            ("relativeToGround", 6, 15),
            ("clampToGround", 6, 9),
            ("absolute", 497, 17),
            ("", 0, 9),
        ]:
            point = (
                f"<Point><altitudeMode>{mode}</altitudeMode>{coordinates([[*at, height]])}</Point>"
            )
            self.assert_near(self.stops(kml(point)), [(30.2, 40.1, z)])

    def test_a_mission_s_heights_go_by_their_frames(self):
        home, hall = ALPS.degrees(8.3, 9.1)[:2], ALPS.degrees(30.2, 40.1)[:2]
        items = [
            (3, 22, 0, 0, 0, 0, 0, 0, 10),
            (3, 16, 4, 0, 0, 90, *hall, 12),
            (10, 16, 0, 0, 0, 0, *hall, 12),
            (0, 82, 0, 0, 0, 0, *hall, 492),
        ]
        listed = [{"frame": item[0], "command": item[1], "params": item[2:]} for item in items]
        mission = {"plannedHomePosition": [*home, 0], "items": listed}
        for text in (
            wpl((0, 16, 0, 0, 0, 0, *home, 482), *items),
            json.dumps({"fileType": "Plan", "mission": mission}),
        ):
            self.assert_near(
                self.stops(text), [(8.3, 9.1, 2), *((30.2, 40.1, z) for z in (14, 21, 12))]
            )
            self.assertEqual((self.found[1]["heading"], self.found[1]["hold"]), (90, 4))
            self.assertIn("1 of its items are no waypoints", self.log)

    def test_what_is_left_out_is_told_and_what_is_unclear_refused(self):
        points = [feature("Point", at) for at in self.lon_lat(AIR)]
        self.stops(collection(*points, feature("Polygon", [self.lon_lat(YARD)])))
        self.assertIn("1 of its 4 shapes", self.log)
        self.write_site(PLATEAU)
        in_metres = [feature("Point", at) for at in AIR]
        self.assert_near(self.stops(collection(*in_metres, crs="map")), AIR)
        for text, words in [
            (collection(*in_metres), '"crs": "map"'),
            (collection(feature("Point", self.lon_lat(YARD)[0])), "feature 1: the map is 3D"),
            (collection(feature("Polygon", [YARD])), "--keep-out"),
            ('<gpx><wpt lat="39.7" lon="west"/></gpx>', "wpt 1"),
            ("QGC WPL 110\n0 1 0 16 0 0 0 0 39.7 -105.2\n", "line 2"),
        ]:
            self.write("stops", text)
            self.refused("convert site.h5 -o no.h5 --waypoints stops", 3, "stops", words)
