"""--graph: what comes in, what is checked, and what goes out again."""

import csv
import json
import math
from xml.etree import ElementTree

import numpy as np
from graph_support import GraphTest, edge, feature, hall, node, ring, touches
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat

RING_ENTRIES = {(0, 1), (1, 0), (1, 2), (2, 3), (3, 0)}
HEADER = "from,to,from_x,from_y,to_x,to_y"


class GivenGraph(GraphTest):
    def setUp(self):
        super().setUp()
        self.write_features("ring.json", ring(), name="ring", crs={"name": "EPSG:3857"})

    def assert_exports_the_ring(self, roadmap):
        nodes, edges = self.exported(roadmap)
        for given in ring():
            number = given["properties"]["id"]
            if given["geometry"]["type"] == "Point":
                self.assertEqual(nodes[number], given)
            else:
                self.assertEqual(edges[number], given["properties"])

    def test_nodes_keep_their_order_and_edges_their_directions_and_costs(self):
        self.build("--graph ring.json")
        places = [[2.25, 2.125, 0], [17.3, 2.125, 0], [17.3, 10.1, 0], [2.25, 10.1, 0]]
        stored = self.datasets("roadmap.h5")
        assert_array_equal(stored["nodes"], places)
        assert_array_equal(stored["graph/given/node_id"], [40, 7, 12, 3])
        lengths = {(a, b): np.float32(math.dist(places[a], places[b])) for a, b in RING_ENTRIES}
        self.assertEqual(self.entries(), lengths)
        zeros = dict.fromkeys(RING_ENTRIES, 0)
        self.assertEqual(self.entries(values="speed_limit"), zeros | {(0, 1): np.float32(33.3)})
        self.assertEqual(self.entries(values="penalty"), zeros | {(1, 0): 4})
        info = self.json("info roadmap.h5")
        self.assertEqual((info["edges"], info["components"]), (4, 1))

    def test_all_of_it_goes_out_again_also_after_updates(self):
        self.build("--graph ring.json --store both")
        self.assert_exports_the_ring("roadmap.h5")
        self.assertEqual(json.loads(self.path("out.geojson").read_bytes())["name"], "ring")

        self.update("--block 17.1,9.5,17.9,10.5")
        self.assertEqual(set(self.entries("changed.h5")), {(0, 1), (1, 0), (3, 0)})
        nodes, edges = self.exported("changed.h5")
        self.assertEqual((list(nodes), list(edges)), ([40, 7, 3], [101, 100, 104]))

        self.update("--free 17.1,9.5,17.9,10.5", "changed.h5", "again.h5")
        self.assert_same_datasets("roadmap.h5", "again.h5")
        self.assert_exports_the_ring("again.h5")

    def test_what_the_robot_cannot_travel_is_closed_and_named(self):
        more = [
            node(50, 9, 5),
            node(51, -3, 2),
            edge(60, 40, 12),
            edge(61, 50, 3),
            edge(62, 40, 51),
        ]
        self.write_features("more.json", ring() + more)
        log = self.build("--graph more.json --store both")
        self.assertIn("outside the map: 50, 51", log)
        self.assertIn("closed: 60 (40 to 12), 61 (50 to 3), 62 (40 to 51)", log)
        self.assertEqual(set(self.entries()), RING_ENTRIES)
        self.update("--free 8.5,4.5,11.5,7.5")
        self.assertEqual(set(self.entries("changed.h5")), RING_ENTRIES | {(0, 2), (4, 3)})

    def test_the_true_radius_decides_to_the_millimetre(self):
        self.write_features("near.json", [node(0, 6, 3.3), node(1, 14, 3.3), edge(2, 0, 1)])
        for radius, entries in (0.699, 1), (0.701, 0):
            self.build(f"--graph near.json --continuous --robot-radius {radius}")
            self.assertEqual(len(self.entries()), entries)

    def test_loops_go_and_repeated_ids_get_new_ones(self):
        twins = [node(5, 1, 1), node(6, 3, 1), node(5, 3, 1), edge(9, 6, 5), edge(9, 5, 6)]
        cheaper = [edge(8, 6, 6), edge(1, 6, 5, penalty=0), edge(2, 5, 6, metadata={"penalty": 1})]
        self.write_features("odd.json", twins + cheaper)
        log = self.build("--graph odd.json")
        for words in "itself is dropped, at node 6", "node id gets a new one: 5 becomes 10":
            self.assertIn(words, log)
        self.assertIn("edge id gets a new one: 9 becomes 11", log)
        self.assertEqual(self.entries(), {(1, 2): 0, (2, 1): 0})
        self.assertNotIn("graph/penalty", self.datasets("roadmap.h5"))
        self.assertEqual([list(part) for part in self.exported()], [[10, 6, 5], [9, 11, 1, 2]])

    def test_waypoints_are_attached_and_renumber_nothing(self):
        stops = "name,x,y\nnode,17.302,2.125\nbeside,10,11.5\non,6,10.1\nblocked,9,5\n"
        self.write("stops.csv", stops)
        self.build("--graph ring.json --waypoints stops.csv")
        stored = self.datasets("roadmap.h5")
        assert_array_equal(stored["waypoints/node"], [1, 4, 6, -1])
        assert_allclose(stored["nodes"][4:, :2], [[10, 11.5], [10, 10.1], [6, 10.1]])
        added = {(4, 5), (5, 4), (2, 5), (5, 3), (5, 6), (6, 3)}
        self.assertEqual(set(self.entries()), RING_ENTRIES | added)
        nodes, edges = self.exported()
        self.assertEqual(nodes[7]["properties"]["metadata"], {"waypoint": 1, "name": "node"})
        self.assertEqual(list(edges)[:5], [101, 100, 7, 103, 104])
        self.assertGreater(min([*list(nodes)[4:], *list(edges)[5:]]), 104)

        self.prm("build hall.h5 -o again.h5 --graph out.geojson --waypoints stops.csv")
        self.assertEqual(self.entries("again.h5"), self.entries())

    def test_a_waypoint_is_joined_where_an_edge_is_in_sight_and_shares_its_costs(self):
        costs = {"speed_limit": 50.0, "penalty": 8.0}
        self.write_features("one.json", [node(0, 1, 2), node(1, 19, 2), edge(2, 0, 1, **costs)])
        self.write("stops.csv", "x,y\n8.5,11\n")
        self.build("--graph one.json --waypoints stops.csv")
        _, _, stop, junction = self.datasets("roadmap.h5")["nodes"]
        self.assertFalse(touches(hall(), stop, junction))
        assert_allclose(junction[:2], [6.5, 2])
        penalties = self.entries(values="penalty")
        assert_allclose([penalties[0, 3], penalties[3, 1]], [8 * 5.5 / 18, 8 * 12.5 / 18], 1e-6)
        self.assertEqual(self.entries(values="speed_limit")[3, 1], 50)

    def test_other_exports_carry_directions_and_costs(self):
        self.build("--graph ring.json")
        costs = {
            (40, 7): 1505 / 33.3,
            (7, 40): 19.05,
            (7, 12): 7.975,
            (12, 3): 15.05,
            (3, 40): 7.975,
        }
        for name in "out.graphml", "out.mat", "out.csv":
            self.prm(f"export roadmap.h5 -o {name}")
        graph = ElementTree.parse(self.path("out.graphml")).find("{*}graph")
        self.assertEqual(graph.get("edgedefault"), "directed")
        of_graphml = {
            (int(e.get("source")), int(e.get("target"))): float(e.find("*[@key='w']").text)
            for e in graph.iterfind("{*}edge")
        }
        mat = loadmat(self.path("out.mat"), squeeze_me=True)
        self.assertTrue(mat["edge_one_way"].all())
        ends = map(tuple, mat["node_ids"][mat["edges"] - 1])
        for found in of_graphml, dict(zip(ends, mat["edge_costs"], strict=True)):
            assert_allclose([found.pop(pair) for pair in costs], list(costs.values()), 1e-6)
            self.assertEqual(found, {})

        self.build("--graph out.csv", "again.h5")
        ends_of = [
            {number: (e["startid"], e["endid"]) for number, e in self.exported(name)[1].items()}
            for name in ("roadmap.h5", "again.h5")
        ]
        self.assertEqual(*ends_of)
        self.assertEqual(self.exported("again.h5")[1][101]["metadata"], {"speed_limit": 33.3})

    def test_an_export_of_lanes_comes_back_as_it_was(self):
        self.build("--preset lanes --robot-radius 0.5", "lanes.h5")
        for name in "lanes.csv", "lanes.geojson":
            self.prm(f"export lanes.h5 -o {name}")
            self.build(f"--graph {name} --robot-radius 0.5 --continuous")
            self.assertEqual(self.entries(), self.entries("lanes.h5"))
            self.assertEqual(self.exported()[1], self.exported("lanes.h5")[1])

    def test_a_table_may_be_edited_by_hand_or_in_a_spreadsheet(self):
        rows = [
            ["From", "To", "from x", "from y", "to x", "to y", "One-way", "speed limit", "note"],
            [5, 2, 1.5, 1.25, 6.5, 1.25, "TRUE", 40.5, "ramp; up"],
            [2, 9, "", "", 6.5, 3.5, "", "", ""],
            [9, 5, 6.5004, 3.5, "", "", "no", 0, ""],
        ]
        for delimiter, mark in (",", "."), (";", ","), ("\t", "."):
            with self.path("edges.csv").open("w", newline="", encoding="utf-8-sig") as file:
                cells = [[str(cell).replace(".", mark) for cell in row] for row in rows]
                csv.writer(file, delimiter=delimiter).writerows(cells)
            self.build("--graph edges.csv")
            assert_array_equal(self.datasets("roadmap.h5")["nodes"][:, 0], [6.5, 1.5, 6.5])
            limits = {(1, 0): 40.5, (0, 2): 0, (2, 0): 0, (1, 2): 0, (2, 1): 0}
            self.assertEqual(self.entries(values="speed_limit"), limits)

    def test_a_graph_in_3d_needs_heights(self):
        self.write_map("hall.h5", [hall(), np.zeros((12, 20))], origin=[0, 0, 0])
        self.refused("build hall.h5 -o out.h5 --graph ring.json", 3, "feature 1", "no z")
        rows = "0,1,2,6,18,6,1.25,1.25\n2,3,2,6,18,6,0.75,1.25\n"
        self.write("edges.csv", f"{HEADER},from_z,to_z\n{rows}")
        self.build("--graph edges.csv")
        self.assertEqual(set(self.entries()), {(0, 1), (1, 0)})

    def test_bad_graphs_are_refused(self):
        pair = [node(0, 1, 1), node(1, 3, 1)]
        for features, words in [
            (pair, "no edge"),
            ([*pair, edge(2, 0, 5)], "feature 3: its endid is 5"),
            ([*pair, feature("LineString", [[1, 1], [3, 1]], id=2)], "startid"),
            ([*pair, edge(-2, 0, 1)], "whole number"),
            ([*pair, edge(2, 0, 1, metadata={"speed_limit": 120})], "speed_limit"),
            ([*pair, edge(2, 0, 1, metadata={"penalty": "high"})], "penalty"),
            ([*pair, edge(2, 0, 1, metadata="{}")], "metadata"),
            ([*pair, node(2, 1, 3, frame="odom"), edge(3, 0, 1)], "odom"),
            ([node(0, 1, None), pair[1], edge(2, 0, 1)], "coordinates"),
            ([node(0, 47, 8), node(1, 47, 9), edge(2, 0, 1)], "no node lies on the map"),
        ]:
            self.write_features("bad.json", features)
            self.refused("build hall.h5 -o out.h5 --graph bad.json", 3, "bad.json", words)
        for text, words in [
            ('{"features": [', "not whole JSON"),
            ('{"a":' + "[" * 100_000 + "]" * 100_000 + "}", "nested"),
            ("x,y\n1,1\n", "header"),
            (f"{HEADER},direction\n0,1,1,1,3,1,1\n", "direction"),
            (f"{HEADER},one_way\n0,1,1,1,3,1,-1\n", "line 2"),
            (f"{HEADER}\n0,1,1,1,3,1,1\n", "more fields"),
            (f"{HEADER}\n0,1,1,1,3,1\n1,2,3,2,5,5\n", "line 3: node 1 lies 1 m"),
            (f"{HEADER}\n0,1,1,1\n", "where node 1 lies"),
        ]:
            self.write("bad.txt", text)
            self.refused("build hall.h5 -o out.h5 --graph bad.txt", 3, "bad.txt", words)
        with self.path("huge.json").open("wb") as file:
            file.truncate(2**28 + 1)
        self.assertIn("limit", self.prm("build hall.h5 -o out.h5 --graph huge.json", 5).stderr)

    def test_options_that_contradict_it_are_refused_and_it_is_never_replaced(self):
        self.write("nodes.csv", "1,1\n")
        build = "build hall.h5 --graph ring.json -o"
        self.refused(f"{build} out.h5 --store matrices", 2, "--store")
        self.refused(f"{build} out.h5 --nodes-from nodes.csv", 2, "--nodes-from")
        self.write_features("ring.geojson", ring())
        self.build("--graph ring.geojson")
        self.refused("export roadmap.h5 -o ring.geojson", 2, "ring.geojson")

    def test_a_batch_builds_again_only_if_the_graph_has_changed(self):
        self.write("prm.toml", 'graph = "ring.json"\n')
        batch = "batch hall.h5 --out-dir out --config prm.toml --resume"
        self.prm(batch)
        first = self.path("out/hall.h5").stat().st_ino
        self.prm(batch)
        self.assertEqual(self.path("out/hall.h5").stat().st_ino, first)
        self.write_features("ring.json", ring()[:-1])
        self.prm(batch)
        self.assertEqual(set(self.entries("out/hall.h5")), RING_ENTRIES - {(3, 0)})
