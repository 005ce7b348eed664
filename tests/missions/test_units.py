"""Degrees or metres, in ends, boxes and tables; and heights and headings in tables."""

import json

import numpy as np
import prm
from site_support import ALPS, STOPS, SiteTest, anchored, site_cells

# The numbers of its own place, as metres, lie on the site.
TWOFOLD = anchored(47.5, 8.5, 0)
AIR = STOPS[1:]


def lettered(lat, lon, _alt):
    return f"{lat}N,{lon}E"


class Units(SiteTest):
    def waypoints(self, text, name="w.csv"):
        self.write(name, text)
        return self.json(f"convert site.h5 -o copy.h5 --waypoints {name}")["waypoints"]

    def positions(self, text, name="w.csv"):
        return [stop["position"] for stop in self.waypoints(text, name)] - self.frame.corner

    def refuse(self, text, *words, name="w.csv"):
        self.write(name, text)
        self.refused(f"convert site.h5 -o refused.h5 --waypoints {name}", 3, name, *words)

    def table(self, titles, row, stops=AIR):
        rows = (row.format(*self.frame.degrees(*stop)) for stop in stops)
        return "\n".join([titles, *rows])

    def test_bare_numbers_that_fit_only_as_degrees_are_degrees(self):
        for titles, row in [("", "{0},{1},{2}"), ("", "{1},{0},{2}"), ("X,Y,Z", "{1},{0},{2}")]:
            self.assert_near(self.positions(self.table(titles, row)), AIR)
        self.assert_near(self.positions(self.table("", "- [{0}, {1}, {2}]"), "w.yaml"), AIR)

    def test_a_table_that_fits_either_way_needs_its_unit(self):
        self.write_site(TWOFOLD)
        for titles, row in [("", "{0},{1},{2}"), ("X,Y,Z", "{1},{0},{2}")]:
            self.refuse(self.table(titles, row), "both as metres and as degrees", "x (m)")
        self.assert_near(self.positions(self.table("lat,lon,alt", "{0},{1},{2}")), AIR)
        self.assert_near(self.positions("x (m),y (m),z\n47.5,8.5,5"), [(47.5, 8.5, 5)])
        # Its other rows show that this table is in metres.
        rows = [(47.5, 8.5, 5), (3, 4, 5), (20, 40, 5)]
        self.assert_near(self.positions("\n".join("{},{},{}".format(*row) for row in rows)), rows)

    def test_degrees_never_pass_for_a_tour_of_millimetres(self):
        text = self.table("X,Y,Z", "{1},{0},5")
        self.write_site(TWOFOLD)
        self.refuse(text, "look like degrees")
        self.write_map("site.h5", site_cells())
        self.refuse(text, "--anchor")

    def test_an_end_that_fits_either_way_needs_its_unit(self):
        self.write_site(TWOFOLD)
        self.build()
        self.refused("plan r.h5 --from 47.5001,8.5001,5 --to 50,10,5", 3, "--from", "47.39N")
        for start, expected in [
            ("47.5001m,8.5001m,5", (47.5001, 8.5001, 5)),
            ("47.5001N,8.5001E,5", TWOFOLD.metres(47.5001, 8.5001, 5)),
        ]:
            answer = self.json(f"plan r.h5 --from {start} --to 50,10,5")
            self.assert_near(answer["points"][0], expected)
            self.assertEqual(self.json("plan r.h5 --queries -", stdin=f"{start},50,10,5"), answer)
        bare = self.json("plan r.h5 --queries -", stdin="47.5001,8.5001,5,50,10,5")
        self.assertEqual(bare["status"], "invalid")

    def test_the_anchor_of_a_simulation_is_one_point_in_both_readings(self):
        self.write_site(anchored(0, 0, 0))
        self.assert_near(self.positions("0,0,5\n0.5,0.5,5"), [(0, 0, 5), (0.5, 0.5, 5)])

    def blocked(self, box):
        """The columns that the box blocks, as [y, x]."""
        self.prm(f"update r.h5 -o u.h5 --block {box}")
        return prm.load(self.path("u.h5")).map.cells[-1] == 1

    def test_a_box_in_degrees_has_its_sides_to_the_north_and_east(self):
        self.build()
        low, high = ALPS.degrees(3.5, 10.5), ALPS.degrees(55.5, 20.5)
        found = self.blocked(f"{lettered(*low)},{lettered(*high)}")
        np.testing.assert_equal(self.blocked(",".join(map(str, low[:2] + high[:2]))), found)
        y, x = np.indices(found.shape)
        reaches = np.zeros_like(found)
        for dx in np.linspace(0, 1, 60):
            for dy in np.linspace(0, 1, 60):
                at = (ALPS.corner[0] + x + dx, ALPS.corner[1] + y + dy)
                lon, lat = ALPS.transformer.transform(*at, direction="INVERSE")
                reaches |= (low[0] < lat) & (lat < high[0]) & (low[1] < lon) & (lon < high[1])
        self.assertFalse((reaches & ~found).any())
        self.assertLessEqual((found & ~reaches).sum(), 3)

    def test_a_box_that_fits_either_way_needs_its_unit(self):
        self.write_site(TWOFOLD)
        self.build()
        bare = "47.5001,8.5001,47.5002,8.5003"
        across = "47.49,8.5001,47.51,8.5001"
        for box in (bare, across):
            self.refused(f"update r.h5 -o u.h5 --block {box}", 3, "both as metres and as degrees")
            answer = self.json("plan r.h5 --queries -", stdin=f"block {box}")
            self.assertEqual(answer["status"], "invalid")
        self.assertEqual(self.blocked("47.5001m,8.5001m,47.5002m,8.5003m").sum(), 1)
        self.assertEqual(self.blocked("47,8,48,9").sum(), 1)
        self.assertTrue(self.blocked("47.49N,8.5001E,47.51N,8.5001E")[:, 7].all())

    def test_python_follows_the_same_rule(self):
        roadmap = prm.build(self.path("site.h5"), nodes=20)
        places = [ALPS.degrees(*stop) for stop in AIR]
        self.assert_near(roadmap.plan(*places[:2]).points[[0, -1]] - ALPS.corner, AIR[:2])
        self.assert_near(roadmap.matrix(places), roadmap.matrix(ALPS.corner + AIR), 0.01)
        many = roadmap.plan_many(places[0], places[1:])
        self.assert_near(many[1].points[-1] - ALPS.corner, AIR[2])
        box = [ALPS.degrees(1.5, 1.5)[:2], ALPS.degrees(3.5, 3.5)[:2]]
        self.assertEqual(roadmap.update(block=[box]).map.cells[-1].sum(), 9)
        self.write_site(TWOFOLD)
        roadmap = prm.build(self.path("site.h5"), nodes=20)
        for call in (
            lambda: roadmap.plan((47.5001, 8.5001, 5), (50, 10, 5)),
            lambda: roadmap.tour([(47.5001, 8.5001, 5), (47.5002, 8.5001, 5)]),
            lambda: roadmap.update(block=[(47.5001, 8.5001, 47.5002, 8.5003)]),
        ):
            self.assertRaisesRegex(prm.InputError, "from_degrees", call)

    def test_the_plainest_height_counts(self):
        for titles in (
            "Elevation,Ellipsoidal height",
            "alt,elevation",
            "altitude(m),poi_altitude(m)",
        ):
            text = self.table("lat,lon," + titles, "{0},{1},{2},7")
            self.assert_near(self.positions(text), AIR)
        self.refuse(self.table("lat,lon,elevation,height", "{0},{1},{2},7"), "same coordinate")

    def test_heights_above_the_ground_and_above_take_off(self):
        # The second stop is over the hall, whose roof is 7 m above the ground.
        stops = [(8.3, 9.1, 0), (30.2, 40.1, 0)]
        above_ground, above_home = (
            [(8.3, 9.1, 8), (30.2, 40.1, 15)],
            [(8.3, 9.1, 8), (30.2, 40.1, 8)],
        )
        litchi = "latitude,longitude,altitude(m),heading(deg),curvesize(m)"
        for frame in (ALPS, anchored(39.7, -105.2, 1800)):
            self.write_site(frame)
            for titles, row, expected in [
                ("lat,lon,agl", "6", above_ground),
                ("lat,lon,elevation,Height (m AGL)", "480,6", above_ground),
                ("lat,lon,height above ground", "6", above_ground),
                ("lat,lon,relative_alt", "6", above_home),
                (litchi, "6,0,0", above_home),
                (litchi + ",altitudemode", "6,0,0,0", above_home),
                (litchi + ",altitudemode", "6,0,0,1", above_ground),
            ]:
                with self.subTest(titles):
                    found = self.positions(self.table(titles, "{0},{1}," + row, stops))
                    self.assert_near(found, expected, 3e-3)
        self.assert_near(self.positions("x,y,alt_agl\n8.3,9.1,6\n30.2,40.1,6"), above_ground)
        self.refuse("x,y,agl (ft)\n8,9,20", "convert it to metres")
        self.build()
        self.write("q.csv", "sx,sy,start_agl,gx,gy,goal_agl\n8.3,9.1,6,30.2,40.1,6")
        self.assert_near(
            np.array(self.json("plan r.h5 --queries q.csv")["points"])[[0, -1]], above_ground
        )
        cells = site_cells()
        cells[:, 9, 8] = -1
        self.write_site(self.frame, cells)
        self.refuse("x,y,agl\n8.3,9.1,6", "line 2", "ground")

    def test_angles_and_holds_go_by_their_units(self):
        def extras(text, name="w.csv"):
            return [(stop.get("heading"), stop.get("hold")) for stop in self.waypoints(text, name)]

        for titles, row in [
            ("heading (rad),hold (ms)", "1.5708,2000"),
            ("Heading [°],Hover time (s)", "90,2"),
            ("yaw_deg,wait_sec", "90,2"),
            ("yaw (rad),hold", "0,2"),
            ("yaw,hold", "90,2"),
        ]:
            text = self.table("lat,lon,alt," + titles, "{0},{1},{2}," + row)
            self.assertEqual(extras(text), [(90, 2)] * 3, titles)
        self.refuse(self.table("lat,lon,alt,yaw", "{0},{1},{2},1.57"), "radians from east")
        lat, lon, alt = ALPS.degrees(*AIR[0])
        nav2 = [
            {"latitude": lat, "longitude": lon, "altitude": alt, "yaw": yaw}
            for yaw in (0, 1.5708, 3.1416)
        ]
        found = extras(json.dumps({"waypoints": nav2}), "w.yaml")
        self.assertEqual([heading for heading, _ in found], [90, 0, 270])
        # Grid north is 2.15 degrees east of true north here.
        [stop] = self.waypoints("x,y,z,yaw\n{},{},{},0".format(*ALPS.corner + AIR[0]))
        self.assertEqual(stop["yaw"], 0)
        self.assert_near(stop["heading"], 92.15, 0.02)
