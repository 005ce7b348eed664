"""`prm update`, and changes among the lines of `prm plan --queries -`."""

import json

import numpy as np
from support import PrmTest, door_map, scattered_map


class Update(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("map.h5", door_map(), waypoints=[(10, 10, 0), (90, 10, 0), (20, 80, 0)])
        self.prm("build map.h5 -o roadmap.h5 --nodes 200 --store both")

    def features(self, name):
        self.prm(f"export {name} -o graph.geojson")
        features = json.loads(self.path("graph.geojson").read_text())["features"]
        return {feature["properties"]["id"]: feature for feature in features}

    def test_a_box_disables_nodes_and_cuts_waypoints_off_until_it_is_freed(self):
        told = self.json("update roadmap.h5 -o a.h5 --block 50,50,50,50 --block 15,60,40,90")
        before, after = self.datasets("roadmap.h5"), self.datasets("a.h5")
        x, y, _ = before["cells"].T
        inside = (x >= 15) & (x <= 40) & (y >= 60) & (y <= 90) | (x == 50)
        np.testing.assert_equal(after["cells"], before["cells"])
        np.testing.assert_equal(after["disabled"], inside)
        np.testing.assert_equal(after["N"][inside].sum(axis=1), len(x) - 1)
        self.assertEqual(told["closed_nodes"], np.flatnonzero(inside).tolist())
        closed = np.argwhere(np.triu(after["N"] > before["N"]))
        self.assertEqual(told["closed_edges"], closed.tolist())
        self.assertEqual(told["cut_off_waypoints"], [1, 2])
        self.assertEqual(after["waypoints/node"][2], -1)
        self.prm("verify a.h5")
        for ending in ("mat", "graphml", "csv", "ply", "geojson"):
            self.prm(f"export a.h5 -o a.{ending}")
        self.prm("render a.h5 -o a.png")

        undone = self.json("update a.h5 -o b.h5 --map map.h5")
        self.assertEqual(undone["opened_edges"], told["closed_edges"])
        restored = self.datasets("b.h5")
        self.assertFalse(restored.pop("disabled").any())
        np.testing.assert_equal(restored, before)

    def test_a_restored_box_has_its_cells_of_the_build_through_any_updates_and_files(self):
        cells = door_map().astype(np.int8)
        cells[20:25, 55:60] = -1
        self.write_map("map.h5", cells)
        self.write_map("empty.h5", np.zeros_like(cells))
        self.prm("build map.h5 -o roadmap.h5 --nodes 200 --store both")
        self.prm("update roadmap.h5 -o a.h5 --map empty.h5")
        self.prm("update a.h5 -o b.h5 --block 40,10,70,30")
        self.write("prm.toml", '[update]\nrestore = ["0,0,100,40"]\n')
        self.prm("update b.h5 -o c.h5 --config prm.toml --free 50,5,50,5")
        self.prm("verify c.h5")
        for goal, blocker in (
            ("45,20", None),
            ("50,20", "obstacle"),
            ("57,22", "unknown"),
            ("50,5", None),
            ("50,80", None),
        ):
            answer = self.json(f"plan c.h5 --from 1,1 --to {goal}", 4 if blocker else 0)
            self.assertEqual(answer.get("blocked_by"), blocker, goal)

        self.prm("update c.h5 -o d.h5 --restore 0,0,100,10 --restore 0,30,100,100")
        restored = self.datasets("d.h5")
        self.assertFalse(restored.pop("disabled").any())
        np.testing.assert_equal(restored, self.datasets("roadmap.h5"))
        outside = self.prm("update d.h5 -o e.h5 --restore -9,-9,-5,-5")
        self.assertIn("restores nothing", outside.stderr)

    def test_standard_input_restores_the_wall_under_an_obstacle(self):
        ask, box = "10,10,90,10", "45,0,55,100"
        lines = [
            ask,
            f"block {box}",
            ask,
            f"restore {box}",
            ask,
            f"free {box}",
            f"restore {box}",
            ask,
        ]
        result = self.prm("plan roadmap.h5 --queries - --json", stdin="\n".join(lines) + "\n")
        answers = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual(
            [answer["status"] for answer in answers[1:4]], ["updated", "disconnected", "updated"]
        )
        self.assertEqual((answers[4], answers[7]), (answers[0], answers[0]))

    def test_the_map_comes_first_then_what_is_freed_then_what_is_blocked(self):
        self.write_map("full.h5", np.ones((101, 101)))
        self.write("prm.toml", '[update]\nfree = ["0,0,20,20", "20,0,30,5"]\n')
        self.prm("update roadmap.h5 -o a.h5 --block 5,5,6,6 --map full.h5 --config prm.toml")
        self.prm("verify a.h5")
        for goal, status in (("29,2", "ok"), ("5,5", "goal_blocked"), ("29,9", "goal_blocked")):
            answer = self.json(f"plan a.h5 --from 1,1 --to {goal}", 0 if status == "ok" else 4)
            self.assertEqual(answer["status"], status)

    def test_lanes_only_close_and_reopen_and_keep_their_ids(self):
        self.prm("build map.h5 -o lanes.h5 --preset lanes")
        built = self.features("lanes.h5")
        self.prm("update lanes.h5 -o a.h5 --block 0,30,30,60 --free 45,0,55,100")
        self.prm("verify a.h5")
        self.assertLess(len(self.features("a.h5")), len(built))
        for key, feature in self.features("a.h5").items():
            self.assertEqual(feature, built[key])
        self.prm("update a.h5 -o b.h5 --free 0,30,30,60")
        self.assertEqual(self.features("b.h5"), built)

    def test_a_waypoint_that_was_blocked_at_the_build_gets_a_node_and_routes(self):
        self.write("stops.csv", "10,10\n50,10\n")
        for options in ("--store both", "--connect knn:4", "--continuous --robot-radius 0.4"):
            self.prm(f"build map.h5 -o stops.h5 --nodes 20 --waypoints stops.csv {options}")
            self.prm("update stops.h5 -o a.h5 --free 49,5,51,15")
            self.prm("verify a.h5")
            before, after = self.datasets("stops.h5"), self.datasets("a.h5")
            self.assertEqual(after["nodes"].tolist(), [*before["nodes"].tolist(), [50, 10, 0]])
            self.assertEqual(after["waypoints/node"][1], len(before["nodes"]))
            self.assertEqual(after["routes/length"][0, 1], 40)

    def test_lanes_get_no_node_for_a_freed_waypoint(self):
        self.write("stops.csv", "10,10\n50,10\n")
        self.prm("build map.h5 -o stops.h5 --preset lanes --waypoints stops.csv")
        result = self.prm("update stops.h5 -o a.h5 --free 49,5,51,15")
        self.assertIn("waypoint 2 has routes but no lane", result.stderr)
        self.assertTrue(40 <= self.datasets("a.h5")["routes/length"][0, 1] < 50)
        self.prm("verify a.h5")
        self.prm("export a.h5 -o a.geojson")

    def test_lines_of_standard_input_change_the_map(self):
        ask = "10,10,90,10"
        lines = [ask, "block 49,49,51,51", ask, "free 50,10,50,10", ask, "block 1,2", "reset", ask]
        result = self.prm("plan roadmap.h5 --queries - --json", stdin="\r\n".join(lines) + "\n")
        answers = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual(
            [answer["status"] for answer in answers],
            ["ok", "updated", "disconnected", "updated", "ok", "invalid", "updated", "ok"],
        )
        self.assertEqual(answers[4]["length"], 80)
        self.assertEqual(answers[7], answers[0])

    def test_a_box_blocks_something_or_is_invalid(self):
        for box, statuses in (
            ("50.5,-4,50.5,120", ["updated", "disconnected"]),
            ("49,49,0.6,51,51,1.5", ["updated", "disconnected"]),
            ("200,49,210,51", ["invalid", "ok"]),
        ):
            lines = f"block {box}\n10,10,90,10\n"
            result = self.prm("plan roadmap.h5 --queries - --json", stdin=lines)
            answers = map(json.loads, result.stdout.splitlines())
            self.assertEqual([answer["status"] for answer in answers], statuses, box)

    def test_a_change_past_the_limit_of_a_line_is_not_taken_in_part(self):
        lines = "block 49,49,0,51" + " " * (2 << 20) + ",51,1\n10,10,90,10\n"
        result = self.prm("plan roadmap.h5 --queries - --json", stdin=lines)
        refused, route = map(json.loads, result.stdout.splitlines())
        self.assertEqual((refused["status"], route["status"]), ("invalid", "ok"))
        self.assertIn("limit", refused["message"])

    def test_refusals(self):
        self.write_map("small.h5", scattered_map(1))
        self.write_map("moved.h5", door_map(), origin=[0, 0, -0.5])
        self.refused("update roadmap.h5 -o a.h5", 2, "--block")
        self.refused("update roadmap.h5 -o a.npy --block 1,1,2,2", 2, "`prm matrix` writes .npy")
        self.refused("update roadmap.h5 -o a.h5 --free 1,2,3,nan", 2, "--free")
        self.refused("update roadmap.h5 -o a.h5 --map small.h5", 3, "small.h5", "50 x 40 x 1")
        self.refused("update roadmap.h5 -o a.h5 --map moved.h5", 3, "moved.h5")
        self.refused("update roadmap.h5 -o map.h5 --block 1,1,2,2", 2, "map.h5")
        self.refused("update roadmap.h5 -o roadmap.h5 --block 1,1,2,2", 2, "roadmap.h5")
        self.refused("update roadmap.h5 -o a.h5 --block -9,-9,-5,-5", 3, "overlaps no cell")
        outside = self.prm("update roadmap.h5 -o a.h5 --free -9,-9,-5,-5")
        self.assertIn("overlaps no cell", outside.stderr)
