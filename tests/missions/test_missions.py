"""Missions, read back and converted to metres by other people's code."""

import math
from xml.etree import ElementTree

import numpy as np
from pymavlink.mavutil import mavlink
from site_support import (
    ALPS,
    FRAMES,
    HOME,
    STOPS,
    SiteTest,
    along,
    clearance,
    distances,
    site_cells,
)

WAYPOINT = mavlink.MAV_CMD_NAV_WAYPOINT
TAKEOFF = mavlink.MAV_CMD_NAV_TAKEOFF
LAND = mavlink.MAV_CMD_NAV_LAND


def params(item):
    values = [item.param1, item.param2, item.param3, item.param4, item.x, item.y, item.z]
    return [None if math.isnan(value) else value for value in values]


class Missions(SiteTest):
    def tour(self):
        self.prm("export r.h5 -o tour.csv --table tour")
        columns = np.loadtxt(self.path("tour.csv"), delimiter=",", skiprows=1, usecols=(3, 4, 5))
        return columns - self.frame.corner

    def test_it_follows_the_tour_and_keeps_the_radius(self):
        for name, frame in FRAMES.items():
            for style in ("", "--continuous", "--continuous --clearance 1"):
                with self.subTest(name, style=style):
                    self.write_site(frame)
                    self.build(f"--robot-radius 1.5 --closed-tour {style}")
                    items = self.items()
                    track, tour = self.track(items), self.tour()
                    air = track[1:-1]
                    self.assertEqual([items[1].command, items[-1].command], [TAKEOFF, LAND])
                    self.assert_near(track[[0, -1]], [HOME, HOME])
                    self.assert_near(air[[0, -1]], [(*HOME[:2], 5.5)] * 2)
                    self.assertLess(distances(air, tour).max(), 0.002)
                    self.assertLess(distances(STOPS[1:], air).max(), 0.002)
                    self.assertGreater(clearance(air), 1.5 - 1e-4)
                    if "clearance" in style:
                        self.assertGreater(clearance(air), min(clearance(tour) - 0.05, 2.4))
                    elif style:
                        self.assertLess(distances(along(air, 0.2), tour).max(), 0.05)

    def test_through_cell_centres_all_of_it_is_within_5_cm(self):
        self.write_stops([(8.5, 9.5, 2), *(np.floor(STOPS[1:]) + 0.5)])
        self.build("--robot-radius 1.5 --closed-tour")
        air, tour = self.track(self.items())[1:-1], self.tour()
        self.assertLess(distances(along(air), tour).max(), 0.05)
        self.assertLess(distances(along(tour), air).max(), 0.05)

    def test_it_has_no_turn_round_and_no_needless_item(self):
        stops = [(10.1, 32.1, 15.2), (20.9, 32.2, 15.1), (20.9, 32.2, 15.1), (40.2, 32.9, 15.9)]
        self.write_site(ALPS, site_cells() * (np.arange(24) < 2)[:, None, None])
        self.write_stops([HOME, *stops])
        self.build("--robot-radius 1")
        top = (*HOME[:2], 5.5)
        expected = [HOME, top, stops[0], stops[1], stops[3], top, HOME]
        self.assert_near(self.track(self.items()), expected)

    def test_a_plan_has_the_same_items_and_what_qgroundcontrol_requires(self):
        extras = [(-90, 2), (45.5, ""), ("", 7), ("", "")]
        stops = [stop + extra for stop, extra in zip(STOPS, extras, strict=True)]
        self.write_stops(stops, "lat,lon,alt,heading,hold")
        self.build("--robot-radius 1")
        plan, (home, *items) = self.plan_file("--speed 4.5"), self.items("--speed 4.5")
        mission = plan["mission"]
        self.assertEqual((plan["fileType"], plan["version"], mission["version"]), ("Plan", 1, 2))
        self.assertIsInstance(plan["groundStation"], str)
        self.assertEqual(plan["geoFence"], {"version": 2, "polygons": [], "circles": []})
        self.assertEqual(plan["rallyPoints"], {"version": 2, "points": []})
        self.assertEqual(mission["firmwareType"], mavlink.MAV_AUTOPILOT_PX4)
        self.assertEqual(mission["vehicleType"], mavlink.MAV_TYPE_QUADROTOR)
        self.assertEqual(mission["plannedHomePosition"], [home.x, home.y, home.z])
        self.assertEqual((home.frame, home.command), (mavlink.MAV_FRAME_GLOBAL, WAYPOINT))
        common = {"type": "SimpleItem", "autoContinue": True}
        self.assertEqual(
            mission["items"],
            [
                common | dict(doJumpId=i.seq, command=i.command, frame=i.frame, params=params(i))
                for i in items
            ],
        )
        self.assertEqual(items[0].frame, mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT)
        self.assertEqual(items[1].command, mavlink.MAV_CMD_DO_CHANGE_SPEED)
        self.assertEqual(params(items[1])[:3], [mavlink.SPEED_TYPE_GROUNDSPEED, 4.5, -1])
        # Headings are from true north on both sides, so the grid's north does not enter.
        given = {(i.param1, params(i)[3]) for i in items if i.command == WAYPOINT}
        self.assertEqual(given, {(2, 270), (0, 45.5), (7, None), (0, None)})

    def test_ardupilot_gets_each_heading_as_a_command(self):
        self.write_stops([HOME, (*STOPS[1], 120)], "lat,lon,alt,heading")
        self.build("--robot-radius 1")
        items = self.items("--autopilot ardupilot")
        [yaw] = [item for item in items if item.command == mavlink.MAV_CMD_CONDITION_YAW]
        self.assertEqual((yaw.param1, yaw.param4, items[yaw.seq + 1].param4), (120, 0, 120))
        self.assertEqual(len(self.items()), len(items) - 1)

    def test_ardupilot_gets_a_waypoint_before_its_speed(self):
        self.build("--robot-radius 1")
        items = self.items("--autopilot ardupilot --speed 3")
        commands = [item.command for item in items[1:4]]
        self.assertEqual(commands, [TAKEOFF, WAYPOINT, mavlink.MAV_CMD_DO_CHANGE_SPEED])
        self.assertEqual(params(items[1])[4:], params(items[2])[4:])

    def test_no_corner_is_cut_by_more_than_the_radius(self):
        self.write_site(ALPS, site_cells() * (np.arange(24) < 2)[:, None, None])
        self.write_stops([HOME, (40, 12, 14), (40, 35, 14)])
        for robot, acceptance, hold in [
            ("1", 0.5, 1),
            ("3 --vertical-radius 2", 1, 1),
            ("6", 2, 0),
        ]:
            self.build(f"--robot-radius {robot}")
            for autopilot, expected in [("px4", 0), ("ardupilot", hold)]:
                items = self.items(f"--autopilot {autopilot}")[2:-1]
                self.assertEqual({(i.param1, i.param2) for i in items}, {(expected, acceptance)})

    def test_clearance_takes_few_more_items(self):
        self.build("--robot-radius 1 --continuous")
        plain = len(self.items())
        self.build("--robot-radius 1 --continuous --clearance 2")
        self.assertLess(len(self.items()), 1.7 * plain)

    def test_no_item_lies_at_the_height_of_home(self):
        cells = np.zeros((24, 50, 60))
        cells[:10, :, :20] = cells[13:, :, 40:] = 1
        self.write_site(ALPS, cells)
        self.write_stops([(8, 9, 10), (30, 25, 10.004), (50, 25, 10)])
        self.build("--robot-radius 2.995 --continuous")
        heights = [item.z for item in self.items()[1:-1]]
        self.assertEqual(min(map(abs, heights)), 0.015)

    def test_it_needs_a_radius(self):
        for robot, option in [("", "--robot-radius"), ("1 --vertical-radius 0", "--vertical")]:
            self.build(f"--robot-radius {robot or 0}")
            for ending in ("plan", "waypoints"):
                self.refused(f"export r.h5 -o m.{ending}", 3, "r.h5", option)
            self.prm("export r.h5 -o m.kml")

    def test_home_may_lie_in_on_or_just_above_the_ground(self):
        for z, warning in [(1.1, ""), (2, ""), (2.5, "0.50 m above")]:
            with self.subTest(z):
                self.write_stops([(8.3, 9.1, z), STOPS[1]])
                self.build("--robot-radius 2")
                self.assert_near(self.track(self.items())[0], (8.3, 9.1, z))
                self.assertIn(warning, self.log)
                self.assertEqual("warning" in self.log, bool(warning))

    def test_it_takes_off_from_a_slope_and_above_a_lowest_altitude(self):
        z, _, x = np.indices((24, 50, 60))
        self.write_site(ALPS, z <= x / 4)
        self.write_stops([(20.5, 9, 5.1), (30, 30, 20)])
        self.build("--robot-radius 3 --altitude 495,600")
        self.assert_near(self.track(self.items())[:2], [(20.5, 9, 5.1), (20.5, 9, 15.5)])

    def test_from_the_air_home_is_as_low_as_the_ground_can_be(self):
        self.write_stops([(30, 40, 15), STOPS[1]])
        self.build("--robot-radius 1")
        self.assert_near(self.track(self.items())[:2], [(30, 40, 8), (30, 40, 15)])
        self.assertIn("in the air", self.log)
        cells = site_cells()
        cells[12, 40, 34] = -1
        self.write_site(ALPS, cells)
        self.write_stops([(34.5, 40.5, 20), STOPS[1]])
        self.build("--robot-radius 1")
        self.refused("export r.h5 -o m.plan", 3, "way up")

    def test_a_blocked_way_up_is_refused(self):
        self.write_stops([(25.2, 9, 2), STOPS[1]])
        self.assertIn("way up", self.build("--robot-radius 1").stderr)
        self.refused("export r.h5 -o m.plan", 3, "r.h5", "waypoint 1")
        self.write_stops([(30, 9, 2), STOPS[1]])
        self.build("--robot-radius 1")
        self.refused("export r.h5 -o m.plan", 3, "r.h5", "waypoint 1")
        self.write_stops(STOPS)
        self.build("--robot-radius 1")
        box = ",".join(str(v) for at in [(8, 9, 3), (9, 10, 4)] for v in ALPS.corner + at)
        self.prm(f"update r.h5 -o u.h5 --block {box}")
        self.refused("export u.h5 -o m.waypoints", 3, "way up")

    def test_it_needs_a_place_and_a_tour(self):
        self.write_map("local.h5", site_cells(), waypoints=STOPS[1:])
        self.prm("build local.h5 -o local_r.h5 --nodes 20")
        self.prm("build site.h5 -o r.h5 --nodes 20")
        for ending in ("plan", "waypoints", "kml"):
            self.refused(f"export local_r.h5 -o m.{ending}", 3, "--crs", "--anchor")
            self.refused(f"export r.h5 -o m.{ending}", 3, "--waypoints")

    def test_a_2d_map_gives_a_rover_s_mission(self):
        self.write_site(ALPS, site_cells()[5])
        self.build("--robot-radius 1")
        mission = self.plan_file()["mission"]
        self.assertEqual(mission["vehicleType"], mavlink.MAV_TYPE_GROUND_ROVER)
        self.assertEqual({(i["command"], i["params"][6]) for i in mission["items"]}, {(16, 0)})

    def test_it_warns_past_what_autopilots_hold(self):
        maze = np.zeros((600, 5))
        maze[1::4, 1:] = maze[3::4, :-1] = 1
        self.write_site(ALPS, maze)
        self.write_stops([(0.5, 0.5, 0), (0.5, 598.5, 0)])
        self.build("--robot-radius 0.2 --continuous")
        self.assertGreater(len(self.items()), 501)
        self.assertIn("autopilots hold 500", self.log)

    def test_kml_shows_the_same_flight_and_names_as_text(self):
        name = "<b>&amp; mast"
        self.write_stops([(*HOME, "pad"), (*STOPS[1], name)], "lat,lon,alt,name")
        self.build("--robot-radius 1")
        self.prm("export r.h5 -o tour.kml")
        root = ElementTree.parse(self.path("tour.kml"))
        self.assertEqual([n.text for n in root.iterfind(".//{*}name")], ["tour", "pad", name])
        line = root.find(".//{*}LineString")
        self.assertEqual(line.find("{*}altitudeMode").text, "absolute")
        places = [map(float, at.split(",")) for at in line.find("{*}coordinates").text.split()]
        track = [ALPS.metres(lat, lon, alt) for lon, lat, alt in places]
        self.assert_near(track, self.track(self.items()))
