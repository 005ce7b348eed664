"""What `prm fleet` reads, prints and writes. tests/python/test_fleet.py judges the schedules."""

import csv
import json

import numpy as np
from support import PrmTest, door_map

NAME = '=1+1, "K\u00fcche"'


class Fleet(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("door.h5", door_map())
        self.prm("build door.h5 -o r.h5 --preset lanes --robot-radius 0.4")
        with self.path("tasks.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(NAME, 40, 50, 70, 20), ("", 60, 50, 30, 20), ("stuck", 20, 80, 50, 10)]
            csv.writer(file).writerows([("name", "sx", "sy", "gx", "gy"), *rows])

    def test_a_layout_warns_of_a_dock_that_is_askew_or_cut_off(self):
        self.write("edges.csv", "from,to,from_x,from_y,to_x,to_y\n0,1,10,10,30,10\n")
        self.write("docks.csv", "name,x,y,yaw\nbay,20,15,0\n")
        self.prm("build door.h5 -o g.h5 --graph edges.csv --waypoints docks.csv")
        self.assertIn("does not run along its yaw", self.prm("export g.h5 -o g.lif").stderr)
        self.prm("update g.h5 -o shut.h5 --block 19,12,21,13")
        self.assertIn("no open lane", self.prm("export shut.h5 -o g.yaml").stderr)

    def test_the_table_the_lines_and_the_file_agree(self):
        result = self.prm("fleet r.h5 --tasks tasks.csv --speed 2 --json -o out.csv --plot p.png")
        answers = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual([answer["status"] for answer in answers], ["ok", "ok", "goal_blocked"])
        self.assertEqual([answer.get("name") for answer in answers], [NAME, None, "stuck"])
        self.assertTrue(answers[0]["after"] or answers[1]["after"])
        self.assertIn("for robot 2, the goal", result.stderr)
        self.assertTrue(self.path("p.png").read_bytes().startswith(b"\x89PNG"))

        with self.path("out.csv").open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual((rows[0]["name"], rows[-1]["x"]), ("'" + NAME, "20"))
        table = self.prm("fleet r.h5 --tasks tasks.csv --speed 2").stdout
        for robot, answer in enumerate(answers[:2]):
            own = [row for row in rows if row["robot"] == str(robot)]
            np.testing.assert_allclose(
                [[float(row[key]) for key in ("time", *"xyz")] for row in own],
                np.c_[answer["times"], answer["points"]],
                atol=1e-6,
            )
            waits = [
                [int(row["point"]), *map(int, wait.split("@"))]
                for row in own
                for wait in row["after"].split()
            ]
            self.assertEqual(waits, answer["after"])
            self.assertIn(f"{answer['times'][-1]:.2f} s", table)

    def test_refusals(self):
        self.write("near.csv", "sx,sy,gx,gy\n5,5,9,9\n5.5,5,20,9\n")
        self.prm("build door.h5 -o point.h5 --nodes 20")
        self.refused("fleet r.h5", 2, "--tasks")
        self.refused("fleet r.h5 --tasks near.csv", 3, "near.csv", "robots 0 and 1", "overlap")
        self.refused("fleet point.h5 --tasks tasks.csv", 3, "point.h5", "--robot-radius")
        self.refused("fleet r.h5 --tasks tasks.csv --speed 0", 2, "speed")
        self.refused("fleet r.h5 --tasks tasks.csv -o tasks.csv", 2, "tasks.csv")
        self.refused("fleet r.h5 --tasks tasks.csv -o out.json", 2, ".csv")
