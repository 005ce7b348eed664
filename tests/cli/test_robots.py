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
