"""The robot's true size, clearance, smooth timed routes, and routes from elsewhere."""

import csv
import json

import numpy as np
from support import PrmTest

CELL = 0.05
TRIP = "--from 1,1 --to 5,1.2"


def door_map(cells):
    """6 x 5 m, with a wall from x = 3 to 3.05 and a door so many cells wide from y = 3."""
    grid = np.zeros((100, 120), np.int8)
    grid[:, 60] = 1
    grid[60 : 60 + cells, 60] = 0
    return grid


def least_distance(points, grid):
    """To the blocked boxes, from 50 points on each segment: never below the truth."""
    points = np.array(points)[:, :2]
    dense = np.linspace(points[:-1], points[1:], 50).reshape(-1, 1, 2)
    centres = (np.argwhere(grid)[:, ::-1] + 0.5) * CELL
    return np.linalg.norm(np.maximum(abs(dense - centres) - CELL / 2, 0), axis=2).min()


class RobotTest(PrmTest):
    def build(self, door_cells, options, **map_options):
        self.grid = door_map(door_cells)
        self.write_map("map.h5", self.grid, CELL, [0, 0, -CELL / 2], **map_options)
        return self.prm(f"build map.h5 -o r.h5 --nodes 60 {options}")


class Shaping(RobotTest):
    def setUp(self):
        super().setUp()
        self.build(20, "--robot-radius 0.3")

    def test_a_plain_answer_has_no_new_key(self):
        self.assertFalse({"clearance", "headings", "times"} & set(self.json(f"plan r.h5 {TRIP}")))

    def test_clearance_takes_the_middle_of_a_door(self):
        route = self.json(f"plan r.h5 {TRIP} --clearance 0.3")
        x, y, _ = np.array(route["points"]).T
        self.assertAlmostEqual(np.interp(3.025, x, y), 3.5, delta=CELL)
        self.assertAlmostEqual(route["clearance"], least_distance(route["points"], self.grid), 3)
        self.assertGreater(route["clearance"], 0.45)

    def test_a_timed_route_is_the_same_in_json_csv_config_and_on_any_threads(self):
        self.write("trips.csv", "1,1,5,1.2\n3.02,1,5,1\n")
        flags = "--speed 1.5 --acceleration 0.5 --step 0.1"
        lines = self.prm(f"plan r.h5 --queries trips.csv {flags} -o out.csv --json").stdout
        route, blocked = map(json.loads, lines.splitlines())
        self.assertEqual(blocked["status"], "start_blocked")
        with self.path("out.csv").open() as file:
            *rows, last = csv.DictReader(file)
        self.assertEqual([float(row["time"]) for row in rows], route["times"])
        self.assertEqual([float(row["heading"]) for row in rows], route["headings"])
        self.assertEqual((last["heading"], last["time"]), ("", ""))

        steps = np.linalg.norm(np.diff(route["points"], axis=0), axis=1)
        self.assertLessEqual(steps.max(), 0.1)
        self.assertLessEqual((steps / np.diff(route["times"])).max(), 1.5)
        self.assertGreaterEqual(least_distance(route["points"], self.grid), 0.3)

        self.write("prm.toml", "[plan]\nspeed = 1.5\nacceleration = 0.5\nstep = 0.1\n")
        again = "plan r.h5 --queries - --config prm.toml --threads 1 --json"
        self.assertEqual(self.prm(again, stdin="1,1,5,1.2\n3.02,1,5,1\n").stdout, lines)

    def test_wrong_limits_are_refused(self):
        self.refused(f"plan r.h5 {TRIP} --speed 1", 2, "--acceleration")
        self.refused(f"plan r.h5 {TRIP} --acceleration 1", 2, "--speed")
        self.refused(f"plan r.h5 {TRIP} --speed 0 --acceleration 1", 2, "--speed", "above 0")
        self.refused(f"plan r.h5 {TRIP} --clearance -1", 2, "--clearance")
        self.refused(f"plan r.h5 {TRIP} --step 1e-9", 5, "--step")


class VerifyPath(RobotTest):
    def setUp(self):
        super().setUp()
        self.build(20, "--robot-radius 0.3")

    def test_a_planned_route_is_safe(self):
        route = self.json(f"plan r.h5 {TRIP} --speed 1 --acceleration 1 -o route.csv")
        self.assertEqual(self.json("verify r.h5 --path route.csv")["clearance"], route["clearance"])

    def test_exactly_the_radius_is_safe_and_less_is_not(self):
        self.write("fits.csv", "x,y\n1,1\n1,3.3\n5,3.3\n")
        self.assertIn("clearance 0.300 m", self.prm("verify r.h5 --path fits.csv").stdout)
        self.write("close.csv", "x,y\n1,1\n1,3.29\n5,3.29\n")
        self.refused("verify r.h5 --path close.csv", 6, "close.csv, line 3", "0.29")
        verdict = self.json("verify r.h5 --path close.csv", 6)
        self.assertEqual((verdict["status"], verdict["point"]), ("too_close", 1))
        self.assertAlmostEqual(verdict["clearance"], 0.29)

    def test_leaving_the_map_and_a_bad_table(self):
        self.write("out.csv", "1,1\n-0.01,1\n")
        self.refused("verify r.h5 --path out.csv", 6, "line 2", "outside the map")
        self.write("bad.csv", "x,y\n1,one\n")
        self.refused("verify r.h5 --path bad.csv", 3, "bad.csv")


class Border(RobotTest):
    MODES = ("", "--continuous=false")

    def test_the_body_stays_on_the_map_unless_the_border_is_open(self):
        # The only door lies along the side at y = 0, and is 0.5 m wide.
        grid = np.zeros((100, 120), np.int8)
        grid[10:, 60] = 1
        self.write_map("map.h5", grid, CELL, [0, 0, -CELL / 2])
        self.write("overhang.csv", "1,1\n1,0.15\n5,0.15\n")
        for mode in self.MODES:
            build = f"build map.h5 -o r.h5 --nodes 200 --robot-radius 0.3 --verify {mode}"
            self.prm(build)
            nodes = self.datasets("r.h5")["nodes"][:, :2]
            self.assertGreaterEqual(min(nodes.min(), ([6, 5] - nodes).min()), 0.3)
            self.assertEqual(self.json(f"plan r.h5 {TRIP}", 4)["status"], "disconnected")
            at_side = "plan r.h5 --from 0.12,2.025 --to 1,1"
            self.assertIn("--border open", self.json(at_side, 4)["message"])
            self.assertAlmostEqual(self.json(f"{at_side} --snap 1")["points"][0][0], 0.325)
            self.refused("verify r.h5 --path overhang.csv", 6, "line 1", "the map's side")
            self.prm("update r.h5 -o freed.h5 --free 2.9,0,3.2,0.6")
            self.assertEqual(self.json(f"plan freed.h5 {at_side[10:]}", 4)["blocked_by"], "margin")
            self.prm("verify freed.h5")

            self.prm(f"{build} --border open")
            self.prm(f"plan r.h5 {TRIP}")
            self.prm(at_side)
            self.prm("verify r.h5 --path overhang.csv")

    def test_a_clearance_takes_the_middle_between_an_obstacle_and_a_side(self):
        grid = np.zeros((100, 120), np.int8)
        grid[18:, 60] = 1
        self.write_map("map.h5", grid, CELL, [0, 0, -CELL / 2])
        for options in ("", "--robot-radius 0.3", "--robot-radius 0.3 --continuous=false"):
            self.prm(f"build map.h5 -o r.h5 --nodes 20 {options}")
            route = self.json(f"plan r.h5 {TRIP} --smooth --clearance 1")
            x, y, _ = np.array(route["points"]).T
            self.assertAlmostEqual(np.interp(3.025, x, y), 0.45, delta=CELL / 2)
            least = min(y.min(), least_distance(route["points"], grid))
            self.assertAlmostEqual(route["clearance"], least, 3)

    def test_a_point_may_lie_on_a_side_and_a_clearance_leads_away_from_it(self):
        self.build(20, "")
        route = self.json("plan r.h5 --from 0,1 --to 0,4 --clearance 0.3")
        self.assertGreaterEqual(max(x for x, _, _ in route["points"]), 0.29)

    def test_a_map_narrower_than_the_robot_is_refused_with_the_way_out(self):
        self.write_map("strip.h5", np.zeros((4, 50), np.int8), 0.1)
        for mode in self.MODES:
            self.refused(f"build strip.h5 -o r.h5 --robot-radius 0.3 {mode}", 3, "--border open")


class TrueRadius(RobotTest):
    FITS = "--robot-radius 0.21"

    def test_a_door_that_rounding_closes_is_passed_and_the_refusal_says_how(self):
        self.build(9, "--robot-radius 0.21 --continuous=false")
        for trip in (TRIP, "--from 2.78,1 --to 1,1"):
            self.assertIn("--continuous", self.json(f"plan r.h5 {trip}", 4)["message"])
        self.build(9, f"{self.FITS} --verify")
        points = self.json(f"plan r.h5 {TRIP} --plot r.png")["points"]
        self.assertAlmostEqual(least_distance(points, self.grid), 0.21, 3)
        self.assertGreaterEqual(least_distance(points, self.grid), 0.21)
        self.prm("verify r.h5")
        self.build(8, self.FITS)
        self.assertNotIn("--continuous", self.json(f"plan r.h5 {TRIP}", 4)["message"])

    def test_it_is_the_default_with_any_radius_whichever_option_comes_first(self):
        self.write("cells.toml", "continuous = false\n")
        self.write("radius.toml", "robot-radius = 0.21\n")
        for options, continuous in (
            ("", 0),
            ("--robot-radius 0", 0),
            ("--continuous", 1),
            ("--vertical-radius 0.1", 1),
            ("--config radius.toml", 1),
            ("--config radius.toml --robot-radius 0", 0),
            ("--continuous=false --robot-radius 0.21", 0),
            ("--config cells.toml --robot-radius 0.21", 0),
            ("--preset shortest --robot-radius 0.21", 1),
        ):
            self.build(9, options)
            self.assertEqual(self.json("info r.h5")["settings"]["continuous"], continuous, options)

    def test_a_map_too_wide_for_half_cells_is_planned_on(self):
        cells = np.zeros((12, 40_000), np.int8)
        cells[:5, 20_000] = 1
        self.write_map("long.h5", cells, 0.1)
        self.prm("build long.h5 -o r.h5 --nodes 10 --robot-radius 0.2")
        self.prm("plan r.h5 --from 1,0.3 --to 3999,0.3 -o route.csv")
        self.prm("verify r.h5 --path route.csv")

    def test_an_end_is_blocked_only_if_it_is_not_legal(self):
        self.build(9, "--robot-radius 0.24")
        self.assertEqual(len(self.json("plan r.h5 --from 2.76,1.01 --to 1,2")["points"]), 2)
        self.build(9, self.FITS)
        trip = "plan r.h5 --from 2.795,1.025 --to 1,2"
        self.assertEqual(self.json(trip, 4)["blocked_by"], "margin")
        self.assertAlmostEqual(self.json(f"{trip} --snap 0.1")["start_snap"], 0.02)

    def test_a_tour_runs_straight_and_reaches_a_waypoint_whose_cell_is_too_close(self):
        stops = [[0.51, 1.01, 0], [1.63, 1.01, 0], [2.755, 1.01, 0], [2.77, 1.01, 0]]
        built = self.build(20, "--robot-radius 0.24", waypoints=stops)
        self.assertRegex(built.stderr, "waypoint 4 .* within the robot's radius")
        roadmap = self.json("info r.h5")
        self.assertEqual(roadmap["tour"]["order"], [0, 1, 2])
        self.assertAlmostEqual(roadmap["tour"]["length"], 2.245)
        self.assertEqual([stop["node"] >= 0 for stop in roadmap["waypoints"]], [1, 1, 1, 0])
        self.prm("verify r.h5")
        self.prm("export r.h5 -o r.geojson")

    def test_lists_streams_and_the_matrix_agree(self):
        self.build(9, self.FITS)
        places = ["1,1", "5,1.2", "2.9,1", "4.03,4.51", "9,9"]
        trips = "".join(f"{a},{b}\n" for a in places for b in places)
        self.write("trips.csv", trips)
        lines = self.prm("plan r.h5 --queries trips.csv --json").stdout
        self.assertEqual(self.prm("plan r.h5 --queries - --json", stdin=trips).stdout, lines)
        lengths = [json.loads(line)["length"] for line in lines.splitlines()]
        self.write("places.csv", "\n".join(places))
        self.prm("matrix r.h5 --points places.csv -o lengths.npy")
        matrix = np.load(self.path("lengths.npy"))
        np.testing.assert_equal(matrix, matrix.T)
        np.testing.assert_allclose(matrix.flat, [np.inf if m is None else m for m in lengths], 0.02)

    def test_a_flat_drone_passes_a_slot_in_3d(self):
        cells = np.zeros((21, 30, 40), np.int8)
        cells[:, :, 20] = 1
        cells[9:12, 5:20, 20] = 0
        self.write_map("slot.h5", cells, 0.1)
        build = "build slot.h5 -o r.h5 --nodes 80 --verify --robot-radius 0.4 --border open"
        trip = "plan r.h5 --from 0.3,2.6,0.2 --to 3.6,2.7,1.9"
        self.prm(build)
        self.assertEqual(self.json(trip, 4)["status"], "disconnected")
        self.prm(f"{build} --vertical-radius 0.14")
        for style in ("", "--clearance 0.2 --smooth"):
            self.prm(f"{trip} {style} -o route.csv")
            self.prm("verify r.h5 --path route.csv")

    def test_a_clearance_built_in_serves_the_waypoints_and_later_plans(self):
        self.build(20, "--robot-radius 0.3 --clearance 0.3", waypoints=[[1, 1, 0], [5, 1.2, 0]])
        self.prm("verify r.h5")
        stored = self.datasets("r.h5")["routes/points"]
        self.assertGreater(least_distance(stored, self.grid), 0.45)
        self.assertEqual(self.json(f"plan r.h5 {TRIP}")["points"], stored.tolist())
        self.assertLess(self.json(f"plan r.h5 {TRIP} --clearance 0")["clearance"], 0.4)
