"""Vehicles on the command line and in Python. tests/random holds their routes against an oracle."""

import csv
import json
import pickle

import numpy as np
import prm
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal
from package_support import PackageTest
from scipy.sparse.csgraph import connected_components

CAR = "--footprint 8x4 --turning-radius 6 --nodes 150"


def yard(door=8):
    """60 x 100 cells of 1 m. A wall at x = 50 has a door about y = 30."""
    cells = np.zeros((60, 100), np.int8)
    cells[:, 50] = 1
    cells[30 - door // 2 : 30 + (door + 1) // 2, 50] = 0
    return cells


def roadmap_of(cells, **options):
    defaults = {"footprint": "8x4", "turning_radius": 6, "nodes": 150, "backend": "cpu"}
    return prm.build(cells, **defaults | options)


def changes_of_direction(route):
    return np.count_nonzero(np.diff(route.directions[route.directions != 0]))


class Routes(PackageTest):
    def test_a_pivot_outside_the_footprint_may_swing_past_the_map_s_side(self):
        roadmap = roadmap_of(np.zeros((30, 30)), footprint=[(4, -1), (8, -1), (8, 1), (4, 1)])
        for x, status in [(-2, "ok"), (-4.7, "too_close"), (-20, "outside"), (1e300, "outside")]:
            path = [(2, 15, 0), (x, 15, 0), (2, 15, 0)]
            self.assertEqual(roadmap.verify_path(path).status, status)

    def test_a_straight_way_is_taken_straight(self):
        route = roadmap_of(yard()).plan((10, 29.5, 0), (90, 29.5, 0))
        self.assertAlmostEqual(route.length, 80)
        assert_allclose(route.headings, 0, atol=1e-9)
        assert_array_equal(route.directions[1:], 1)

    def test_the_cost_of_reversing_decides_between_backing_and_turning(self):
        start, goal = (30, 30, 0), (20, 30, 0)
        assert_array_equal(roadmap_of(yard()).plan(start, goal).directions[1:], -1)
        for options in ({"reverse_cost": 50}, {"forward_only": True}):
            route = roadmap_of(yard(), **options).plan(start, goal)
            assert_array_equal(route.directions[1:], 1)
            self.assertAlmostEqual(route.length, 10 + 2 * np.pi * 6, delta=0.5)

    def test_a_cart_turns_on_the_spot(self):
        route = roadmap_of(yard(), turning_radius=0).plan((20, 20, 0), (20, 20, 2))
        self.assertEqual((route.length, route.headings[-1]), (0, 2))
        assert_array_equal(route.directions, 0)

    def test_a_goal_without_a_yaw_is_reached_straight(self):
        route = roadmap_of(yard()).plan((10, 10, np.arctan2(3, 4)), (30, 25))
        self.assertAlmostEqual(route.length, 25)

    def test_a_door_is_passed_only_if_the_footprint_fits(self):
        start, goal = (20, 10, 1), (80, 50, -2)
        self.assertTrue(roadmap_of(yard(door=5), nodes=1).plan(start, goal))
        self.assertEqual(roadmap_of(yard(door=3)).plan(start, goal).status, "disconnected")

    def test_a_corner_that_is_too_tight_for_its_length_is_proved_shut(self):
        cells = np.ones((60, 60), np.int8)
        cells[5:11, 5:55] = cells[5:55, 49:55] = 0
        roadmap = roadmap_of(cells, footprint="20x4", nodes=5)
        route = roadmap.plan((20, 7.5, 0), (51.5, 40, np.pi / 2))
        self.assertEqual(route.status, "disconnected")

    def test_a_search_that_gives_up_does_not_claim_a_proof(self):
        cells = np.ones((20, 60), np.int8)
        cells[5:12, 5:55] = 0
        route = roadmap_of(cells, forward_only=True, nodes=5).plan((40, 8, 0), (15, 8, 0))
        self.assertEqual(route.status, "not_found")

    def test_parking_and_turning_in_a_street_take_few_changes_of_direction(self):
        street = np.zeros((80, 400), np.int8)
        street[:22, :100] = street[:22, 165:250] = street[:22, 306:] = 1
        car = [[3.6, 0.9], [-0.9, 0.9], [-0.9, -0.9], [3.6, -0.9]]
        for seed in (1, 2):
            roadmap = roadmap_of(
                street, resolution=0.1, origin=(0, 0), footprint=car, turning_radius=4.5, seed=seed
            )
            # The far bay is 1.1 m longer than the car, and the near one has room to turn in.
            parked = roadmap.plan((2, 4, 0), (26.45, 1.15, 0))
            self.assertLessEqual(changes_of_direction(parked), 8)
            turned = roadmap.plan((2, 4, 0), (8, 6, np.pi))
            self.assertLess(turned.length, 40)
            self.assertLessEqual(changes_of_direction(turned), 4)
            self.assertTrue(roadmap.verify_path(parked) and roadmap.verify_path(turned))

    def test_a_car_turns_round_in_a_street_that_is_little_wider_than_it_is_long(self):
        car = [[36, 9], [-9, 9], [-9, -9], [36, -9]]
        for width in (53, 55, 58):
            roadmap = roadmap_of(np.zeros((width, 300), np.int8), footprint=car, turning_radius=45)
            route = roadmap.plan((100, 20, 0), (80, 29, np.pi))
            self.assertTrue(route and roadmap.verify_path(route), width)
            self.assertLess(changes_of_direction(route), 30)

    def test_a_vehicle_that_cannot_reverse_drives_to_where_it_has_room_to_turn(self):
        lane = np.ones((60, 300), np.int8)
        lane[25:35] = lane[:, 250:] = 0
        route = roadmap_of(lane, forward_only=True).plan((10, 29.5, 0), (20, 29.5, np.pi))
        assert_array_equal(route.directions[1:], 1)
        self.assertLess(route.length, 530)

    def test_clearance_keeps_room(self):
        cells = np.zeros((60, 100), np.int8)
        cells[:30, 45:55] = 1
        roadmap, ends = roadmap_of(cells), ((15, 15, 0), (85, 15, 0))
        self.assertLess(roadmap.plan(*ends, smooth=True).clearance, 2)
        self.assertGreater(roadmap.plan(*ends, clearance=4).clearance, 3.5)

    def test_times_stop_at_each_change_of_direction(self):
        style = {"speed": 2, "acceleration": 1, "step": 0.05}
        route = roadmap_of(yard()).plan((20, 20, 0), (20, 23, 0), **style)
        speeds = np.hypot(*np.diff(route.points[:, :2], axis=0).T) / np.diff(route.times)
        cusps = np.flatnonzero(np.diff(route.directions[1:]))
        self.assertGreater(len(cusps), 0)
        self.assertLess(max(*speeds[cusps], *speeds[cusps + 1]), 0.2)
        self.assertAlmostEqual(speeds.max(), 2, delta=0.7)

    def test_an_update_closes_the_door_and_opens_it_again(self):
        stops = [(20, 30, 0), (80, 30, 3)]
        before = roadmap_of(yard(), waypoints=stops)
        route = before.plan(*stops)
        with self.assertWarns(prm.PrmWarning):
            shut = before.update(block=[(50, 20, 50, 40)])
        self.assertEqual(shut.plan(*stops).status, "disconnected")
        self.assertFalse(shut.is_free(route))
        assert_array_equal(shut.changes.closed_edges, np.argwhere(shut.N > before.N))
        assert_array_equal(shut.update(map=yard()).N, before.N)
        self.assertEqual(shut.component_count, connected_components(shut.N == 0)[0])

    def test_a_yaw_in_degrees_is_refused(self):
        with self.assertRaisesRegex(prm.ArgumentError, "radians"):
            roadmap_of(yard()).plan((20, 20, 0), (30, 20, 90))

    def test_waypoints_without_yaws_face_the_way_that_they_are_listed(self):
        with self.assertWarnsRegex(prm.PrmWarning, "no yaw"):
            roadmap = roadmap_of(yard(), waypoints=[(35, 30), (25, 30), (15, 30)])
        self.assertAlmostEqual(roadmap.waypoints.tour_length, 20, delta=0.1)
        assert_allclose(np.cos(roadmap.yaws[-3:]), -1, atol=0.01)

    def test_a_waypoint_takes_its_yaw_from_a_quaternion(self):
        pose = "{position: {x: 20, y: 20, z: 0}, orientation: {x: 0, y: 0, z: -0.6, w: 0.8}}"
        self.write("stops.yaml", f"waypoints:\n- {pose}")
        yaw = roadmap_of(yard(), waypoints="stops.yaml").yaws[-1]
        self.assertAlmostEqual(yaw, -2 * np.arcsin(0.6))

    def test_a_pickle_keeps_the_vehicle(self):
        roadmap = roadmap_of(yard(), footprint=[(5, 2), (-1, 2), (-1, -2), (5, -2)])
        again = pickle.loads(pickle.dumps(roadmap))
        assert_array_equal(again.yaws, roadmap.yaws)
        ends = (20, 10, 1), (80, 50, -2)
        assert_array_equal(again.plan(*ends).points, roadmap.plan(*ends).points)


class CommandLine(PackageTest):
    def setUp(self):
        super().setUp()
        self.write_map("yard.h5", yard())
        self.write("docks.csv", "name,x,y,yaw\na,20,10,1\nb,80,50,-2\nc,80,10,\n")
        self.prm(f"build yard.h5 -o car.h5 {CAR} --waypoints docks.csv --plot tour.png")

    def test_every_way_to_write_a_query_gives_one_route(self):
        route = self.json("plan car.h5 --from 20,10,0 --to 80,50,3.141592653589793")
        self.assertEqual(len(route["directions"]), len(route["headings"]))
        for table in (
            "20,10,0,80,50,3.141592653589793",
            "gyaw,gx,gy,syaw,sx,sy\n3.141592653589793,80,50,0,20,10",
            "start_x,start_y,start_yaw_deg,goal_x,goal_y,goal_yaw_deg\n20,10,0,80,50,180",
        ):
            self.write("query.csv", table)
            assert_allclose(self.json("plan car.h5 --queries query.csv")["points"], route["points"])
        lines = "20,10,0,80,50\n20,10,80,50\nblock 50,0,50,60\n20,10,0,80,50,0\n"
        answers = self.prm("plan car.h5 --queries - --json", stdin=lines).stdout.splitlines()
        statuses = [json.loads(line)["status"] for line in answers]
        self.assertEqual(statuses, ["ok", "invalid", "updated", "disconnected"])

    def test_a_path_is_checked_for_collisions_and_for_sliding(self):
        self.prm("plan car.h5 --from 20,10,0 --to 80,50,3 -o route.csv --plot route.png")
        self.assertEqual(self.json("verify car.h5 --path route.csv")["status"], "ok")
        for rows, status in (
            ("20,10,0\n80,10,0", "too_close"),
            ("20,10,0\n20,20,0", "not_drivable"),
            ("20,10,0\n20,10,1", "not_drivable"),
        ):
            self.write("path.csv", rows)
            answer = self.prm("verify car.h5 --path path.csv --json", 6).stdout
            self.assertEqual(json.loads(answer.splitlines()[0])["status"], status)

    def test_the_routes_of_one_table_are_checked_each_by_itself(self):
        self.write("queries.csv", "0,0,0,9,9,0\n20,10,0,80,50,3\n0,0,0,9,9,0\n20,50,0,30,10,0")
        self.prm("plan car.h5 --queries queries.csv -o routes.csv")
        self.assertEqual(self.json("verify car.h5 --path routes.csv")["status"], "ok")
        self.write("path.csv", "query,x,y,yaw\n1,20,10,0\n1,30,10,0\n2,40,50,0\n2,60,50,0")
        answer = self.prm("verify car.h5 --path path.csv --json", 6)
        self.assertEqual(json.loads(answer.stdout.splitlines()[0])["point"], 2)

    def test_a_point_without_coordinates_is_refused_in_a_users_own_table(self):
        self.write("path.csv", "robot,status,x,y,yaw\na,on,20,10,0\na,on,,,\na,on,30,10,0")
        self.assertIn("line 3", self.prm("verify car.h5 --path path.csv", 3).stderr)

    def test_exports_keep_directions_and_yaws(self):
        stored = self.datasets("car.h5")
        self.prm("export car.h5 -o car.mat")
        exported = scipy.io.loadmat("car.mat")
        self.assertFalse(np.array_equal(stored["N"], stored["N"].T))
        for name in ("D", "N", "yaw"):
            assert_array_equal(exported[name].squeeze(), stored[name])
        self.prm("export car.h5 -o tour.csv --table tour")
        self.prm("verify car.h5 --path tour.csv")
        self.prm("export car.h5 -o routes.csv --table routes")
        with open("routes.csv") as file:
            self.assertEqual(len({(row["from"], row["to"]) for row in csv.DictReader(file)}), 6)

    def test_zones_keep_the_whole_footprint_out(self):
        ring = [[49, 31], [51, 31], [51, 35], [49, 35], [49, 31]]
        self.write("zone.geojson", json.dumps({"type": "Polygon", "coordinates": [ring]}))
        self.prm("build yard.h5 -o wide.h5 --footprint 8x6 --nodes 50 --keep-out zone.geojson")
        answer = self.json("plan wide.h5 --from 20,30,0 --to 80,30,0", 4)
        self.assertEqual(answer["status"], "disconnected")

    def test_a_config_file_gives_the_footprint_as_a_list(self):
        self.write("car.toml", "footprint = [[4,2], [-4,2], [-4,-2], [4,-2]]\nturning-radius = 6")
        self.prm("build yard.h5 -o same.h5 --config car.toml --nodes 150 --waypoints docks.csv")
        self.assert_same_datasets("car.h5", "same.h5")

    def test_what_does_not_suit_a_vehicle_is_refused(self):
        self.write_map("tower.h5", np.zeros((3, 30, 30)))
        self.write("flat.csv", "20,10")
        for footprint in ("3", "0x1", "[[0,0],[1,1],[1,0],[0,1]]", "[[0,0,0],[1,0,1]]", "nanx1"):
            self.refused(f"build yard.h5 -o no.h5 --footprint {footprint}", 2, "--footprint")
        for option in ("--preset lanes", "--connect knn:4", "--snap 1", "--border open", "--steps"):
            self.refused(f"build yard.h5 -o no.h5 {CAR} {option}", 2, "a vehicle cannot have")
        self.refused("build yard.h5 -o no.h5 --turning-radius 2", 2, "--footprint")
        self.refused(f"build tower.h5 -o no.h5 {CAR}", 3, "tower.h5", "--flatten")
        self.refused("build yard.h5 -o no.h5 --footprint 800x400", 3, "metres")
        self.refused("build yard.h5 -o no.h5 --footprint 8000x400", 5, "--footprint may reach")
        self.refused("build yard.h5 -o no.h5 --footprint 8x4 --nodes-from flat.csv", 3, "no yaw")
        self.refused("plan car.h5 --from 20,10 --to 30,10", 2, "yaw")
        self.refused("plan car.h5 --from 20,10,90 --to 30,10", 2, "radians")
        self.refused("export car.h5 -o car.geojson", 2, "curves")
        self.refused("fleet car.h5 --tasks flat.csv", 3, "car.h5", "round")
        self.refused("render car.h5 -o car.html", 2, ".png")
        answer = self.json("plan car.h5 --from 48,10,0 --to 30,10", 4)
        self.assertEqual((answer["status"], answer["blocked_by"]), ("start_blocked", "footprint"))
