"""`prm plan`."""

import json
import math

import numpy as np
from support import PrmTest, door_map


class Plan(PrmTest):
    def build(self, cells, flags="", **geometry):
        self.write_map("map.h5", cells, **geometry)
        self.prm(f"build map.h5 -o roadmap.h5 --nodes 20 {flags}")

    def route(self, start, goal, flags=""):
        return self.json(f"plan roadmap.h5 --from {start} --to {goal} {flags}")

    def no_route(self, start, goal):
        answer = self.json(f"plan roadmap.h5 --from {start} --to {goal}", 4)
        self.assertEqual((answer["length"], answer["points"]), (None, []))
        return answer

    def test_a_one_cell_door_is_found(self):
        for flags in ("--seed 0", "--seed 1 --sampler uniform", "--seed 2 --connect knn:3"):
            self.build(door_map(), flags)
            route = self.route("10,10", "90,10")
            points = route["points"]
            self.assertEqual((points[0], points[-1]), ([10, 10, 0], [90, 10, 0]))
            self.assertAlmostEqual(route["length"], sum(map(math.dist, points, points[1:])))
            self.assertTrue(math.hypot(80, 80) < route["length"] < 116, route)

    def test_a_curve_is_summed_up_in_the_text(self):
        self.build(door_map())
        command = "plan roadmap.h5 --from 10,10 --to 90,10"
        self.assertRegex(self.prm(command).stdout, r"by \(10, 10, 0\) \(.*\) \(90, 10, 0\)\n")
        text = self.prm(command + " --smooth").stdout
        count = len(self.json(command + " --smooth")["points"])
        self.assertIn(f"by {count} points from (10, 10, 0) to (90, 10, 0); --json", text)
        self.assertLess(len(text), 200)

    def test_unknown_space_is_named_where_it_alone_separates(self):
        cells = np.zeros((15, 40), np.int8)
        cells[:, 10] = -1
        cells[:, 20] = cells[:, 30] = 1
        cells[7, 20] = -1
        self.write("trips.csv", "5,7,15,7\n5,7,25,7\n5,7,35,7\n")
        self.write("stops.csv", "5,7\n15,7\n35,7\n")
        for robot, through_the_door in [
            ("", True),
            ("--robot-radius 1 --continuous=false", False),
            ("--robot-radius 1 --continuous", False),
        ]:
            self.build(cells, robot)
            lines = self.prm("plan roadmap.h5 --queries trips.csv --json").stdout.splitlines()
            named = ["--unknown free" in json.loads(line)["message"] for line in lines]
            self.assertEqual(named, [True, through_the_door, False])
            answer = self.no_route("5,7", "15,7")
            self.assertEqual((answer["status"], answer["blocked_by"]), ("disconnected", "unknown"))
            self.assertNotIn("radius", answer["message"])
            log = self.prm(f"build map.h5 -o a.h5 --nodes 9 --waypoints stops.csv {robot}").stderr
            self.assertEqual(log.count("--unknown free"), 1)

    def test_free_wall_free_is_disconnected(self):
        self.build([[0, 1, 0], [0, 1, 0]])
        self.assertEqual(self.no_route("0,0", "2,0")["status"], "disconnected")
        result = self.prm("plan roadmap.h5 --from 0,0 --to 2,0 -o route.csv", 4)
        self.assertEqual(result.stdout, "disconnected\n")
        self.assertIn("separate regions", result.stderr)
        self.assertFalse(self.path("route.csv").exists())

    def test_the_edges_of_the_map(self):
        self.build(np.zeros((10, 10)), origin=[0, 0, -0.5])
        self.assertEqual(self.route("3.2,3.2", "3.2,3.2")["length"], 0)
        self.assertEqual(self.route("0,0", "9.99,0")["status"], "ok")
        self.assertEqual(self.no_route("-0.01,5", "5,5")["status"], "start_outside")
        self.assertEqual(self.no_route("5,5", "10,5")["status"], "goal_outside")

    def test_negative_coordinates(self):
        self.build(np.zeros((10, 10)), origin=[-5.5, -5.5, -0.5])
        self.assertEqual(self.route("-1,2", "-4,-2,0")["length"], 5)
        self.assertEqual(self.route("-.25,0", "0,0")["length"], 0.25)

    def test_wrong_questions(self):
        self.build(np.zeros((3, 4, 4)))
        for flags in (
            "--from nan,1,1 --to 1,1,1",
            "--from 1,1,1 --to 1",
            "--from 1,1 --to 1,1,1",
            "--from 1,1,1",
            "--from 1,1,1 --to 1,1,1 --queries -",
            "--from 1,1,1 --to 1,1,1 --snap -1",
            "",
        ):
            with self.subTest(flags):
                self.refused(f"plan roadmap.h5 {flags}", 2)

    def test_a_blocked_end_says_what_blocks_it_and_can_be_snapped(self):
        cells = np.zeros((12, 12))
        cells[0, 0], cells[11, 11] = 1, -1
        self.build(cells, "--robot-radius 0.5 --continuous=false --border open")
        for point, cause in {"0,0": "obstacle", "11,11": "unknown", "1,0": "margin"}.items():
            answer = self.no_route("5,5", point)
            self.assertEqual((answer["status"], answer["blocked_by"]), ("goal_blocked", cause))
            self.assertIn(cause, answer["message"])
        self.assertEqual(self.no_route("0,0", "5,5")["status"], "start_blocked")
        snapped = self.route("1,0", "5,0", "--snap 1.5")
        self.assertEqual((snapped["start_snap"], snapped["points"][0]), (1, [2, 0, 0]))

    def test_a_file_of_queries_is_answered_in_order(self):
        self.build(door_map())
        lengths = [i % 40 for i in range(4200)]
        self.write(
            "trips.csv", "sx,sy,gx,gy\n50,0,1,1\n" + "".join(f"0,0,{x},0\n" for x in lengths)
        )
        lines = self.prm("plan roadmap.h5 --queries trips.csv --json").stdout.splitlines()
        self.assertEqual([json.loads(line)["length"] for line in lines], [None, *lengths])
        self.write("trips.csv", "0,0,1,1\n0,0,one,1\n")
        self.refused("plan roadmap.h5 --queries trips.csv", 3, "trips.csv", "line 2")

    def test_standard_input_is_answered_line_by_line(self):
        self.build(door_map())
        process = self.start("plan roadmap.h5 --queries - --json")
        for line, status in {
            "0,0,3,4": "ok",
            "what": "invalid",
            "": "invalid",
            "0,0,nan,1": "invalid",
            "1" * 3_000_000: "invalid",
            "0 0 0 50 0 0\r": "goal_blocked",
        }.items():
            print(line, file=process.stdin, flush=True)
            self.assertEqual(json.loads(process.stdout.readline())["status"], status)
        self.assertEqual(json.loads(self.end(process, stdin="0,0,3,4").stdout)["length"], 5)

    def test_an_invalid_line_keeps_its_number_in_the_csv(self):
        self.build([[0, 0]])
        self.prm("plan roadmap.h5 --queries - -o routes.csv", stdin="0,0,0,0\njunk\n1,0,1,0\n")
        rows = self.path("routes.csv").read_text().splitlines()[1:]
        self.assertEqual(
            [row.split(",")[:2] for row in rows], [["1", "ok"], ["2", "invalid"], ["3", "ok"]]
        )

    def test_text_csv_and_picture(self):
        self.build(door_map())
        result = self.prm("plan roadmap.h5 --from 0,0 --to 3,4 -o route.csv --plot route.png")
        self.assertEqual(result.stdout, "ok: length 5.000 m, by (0, 0, 0) (3, 4, 0)\n")
        table = np.genfromtxt(self.path("route.csv"), delimiter=",", names=True)
        self.assertEqual((list(table["x"]), list(table["y"])), ([0, 3], [0, 4]))
        self.assertTrue(self.path("route.png").read_bytes().startswith(b"\x89PNG"))

    def test_a_roadmap_of_another_map_is_refused(self):
        self.build(door_map())
        self.assertEqual(self.route("0,0", "3,4", "--map map.h5")["length"], 5)
        changed = door_map()
        changed[50, 50] = 1
        self.write_map("map.h5", changed)
        self.refused("plan roadmap.h5 --from 0,0 --to 3,4 --map map.h5", 3, "another map")
