"""`--preset lanes`, and the export's warning that names it."""

import json
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph, csr_matrix
from support import PrmTest

DEPOT = Path(__file__).parents[2] / "data/depot.yaml"


def rooms():
    """Cells of 5 cm: two rooms, a door of 0.45 m between them, and a closed crate in the first."""
    cells = np.zeros((120, 241), np.int8)
    cells[:56, 120] = cells[65:, 120] = 1
    cells[20:40, 20:40] = 1
    cells[21:39, 21:39] = 0
    return cells


def gaps(points, starts, ends):
    """From each point, in rows, to each segment."""
    ways, offsets = ends - starts, points[:, None] - starts
    shares = ((offsets * ways).sum(2) / (ways**2).sum(1)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * ways, axis=2)


class Lanes(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("rooms.h5", rooms(), resolution=0.05)

    def build(self, options="", site="rooms.h5"):
        return self.json(f"build {site} -o r.h5 --preset lanes --robot-radius 0.21 {options}")

    def graph(self):
        data = self.datasets("r.h5")
        edges = csr_matrix((data["graph/data"], data["graph/indices"], data["graph/indptr"]))
        return data["nodes"], edges

    def test_pass_a_tight_door_and_leave_out_a_pocket(self):
        self.assertEqual(self.build()["components"], 1)
        x, y, _ = self.graph()[0].T
        self.assertTrue(x.min() < 2 and x.max() > 10)
        self.assertFalse(((abs(x - 1.5) < 0.5) & (abs(y - 1.5) < 0.5)).any())
        self.prm("verify r.h5")
        self.assertEqual(self.build("--continuous=false")["components"], 2)
        self.prm("verify r.h5")

    def test_pass_a_gap_that_holds_no_legal_centre(self):
        cells = np.zeros((60, 60), np.int8)
        cells[:27, 26] = cells[33:, 33] = 1
        self.write_map("gap.h5", cells, resolution=0.05)
        self.assertEqual(self.build(site="gap.h5")["components"], 1)
        self.prm("verify r.h5")

    def crossings_among(self, posts):
        """Builds connected lanes among posts that leave the robot such gaps."""
        cells = np.zeros((13, 13), np.int8)
        cells[tuple(np.transpose(posts))] = 1
        self.write_map("posts.h5", cells)
        built = self.json("build posts.h5 -o r.h5 --preset lanes --robot-radius 1.57")
        self.assertEqual(built["components"], 1)
        self.prm("verify r.h5")
        nodes, edges = self.graph()
        starts, ends = (nodes[k, 0] + 1j * nodes[k, 1] for k in edges.nonzero())
        ways = (ends - starts)[:, None].conj()
        sides = [((at - starts[:, None]) * ways).imag for at in (starts, ends)]
        spans = sides[0] * sides[1] < 0
        # Each edge stands twice, and so each pair of edges eight times.
        return (spans & spans.T).sum() // 8

    def test_cross_another_lane_only_where_a_gap_leaves_no_other_way(self):
        posts = [(1, 5), (5, 10), (6, 1), (8, 11), (9, 8), (10, 0), (11, 10)]
        self.assertEqual(self.crossings_among(posts), 0)
        posts = [(0, 5), (1, 1), (1, 10), (3, 6), (6, 12), (7, 8), (8, 5), (8, 7), (10, 9)]
        self.assertEqual(self.crossings_among([*posts, (11, 0), (11, 1)]), 1)
        for ending in ("geojson", "lif", "yaml"):
            self.prm(f"export r.h5 -o lanes.{ending}")

    def test_hold_the_waypoints_even_in_a_pocket(self):
        self.write("stops.csv", "x,y\n0.3,5.6\n11.9,0.1\n1.5,1.5\n6,1\n")
        self.assertEqual(self.build("--waypoints stops.csv --border open")["components"], 2)
        nodes, edges = self.graph()
        stops = self.datasets("r.h5")["waypoints/node"]
        np.testing.assert_allclose(nodes[stops[:3], :2], [[0.3, 5.6], [11.9, 0.1], [1.5, 1.5]])
        self.assertEqual(stops[3], -1)
        straight = np.linalg.norm(nodes[stops[0]] - nodes[stops[1]])
        self.assertLess(csgraph.dijkstra(edges, indices=stops[0])[stops[1]], 1.25 * straight)

    def test_docks_hang_on_spurs_along_their_yaws_and_no_way_passes_another(self):
        # They face the wall, turn their backs on it, and lie along it.
        docks = [(3 + k, 0.3, np.pi / 2 * (k % 3 - 1)) for k in range(9) if k != 3]
        docks += [(1 + 1.25 * k, 5.65, 1.3) for k in range(9) if k != 4]
        self.write("docks.csv", "x,y,yaw\n" + "".join(f"{x},{y},{yaw}\n" for x, y, yaw in docks))
        for option in ("", "--one-way"):
            self.build(f"--waypoints docks.csv {option}")
            nodes, edges = self.graph()
            stops = self.datasets("r.h5")["waypoints/node"]
            self.assertEqual(csgraph.connected_components(edges, connection="strong")[0], 1)
            for k, (stop, (_, _, yaw)) in enumerate(zip(stops, docks, strict=True)):
                (mouth,) = edges[stop].indices
                entry = (nodes[stop] - nodes[mouth])[:2] / edges[mouth, stop]
                backs_in = k < 8 and yaw > 1
                along = entry @ (np.cos(yaw), np.sin(yaw))
                self.assertGreater(-along if backs_in else along, np.cos(0.1), k)
            previous = csgraph.dijkstra(edges, indices=stops, return_predecessors=True)[1]
            for i, j in np.argwhere(~np.eye(len(stops), dtype=bool)):
                way = [stops[j]]
                while way[-1] != stops[i]:
                    way.append(previous[i, way[-1]])
                others = nodes[np.delete(stops, [i, j])]
                self.assertGreaterEqual(gaps(others, nodes[way[1:]], nodes[way[:-1]]).min(), 0.42)

    def test_a_dock_in_the_only_door_is_named(self):
        self.write("docks.csv", "x,y\n3,0.3\n6,3\n")
        result = self.prm(
            "build rooms.h5 -o r.h5 --preset lanes --robot-radius 0.21 --waypoints docks.csv"
        )
        self.assertRegex(result.stderr, "in the way of others: 2\n")

    def test_one_way_gives_an_aisle_a_pair_that_keeps_right_if_it_has_the_room(self):
        for cells in (24, 16):
            self.write_map("aisle.h5", np.zeros((cells, 300)), resolution=0.05)
            self.build("--one-way --min-spacing 1", "aisle.h5")
            nodes, edges = self.graph()
            a, b = (nodes[ends] for ends in edges.nonzero())
            passes = (a[:, 0] < 7.31) != (b[:, 0] < 7.31)
            lanes = sorted(zip(a[passes, 1], np.sign(b - a)[passes, 0], strict=True))
            apart = lanes[-1][0] - lanes[0][0]
            if cells == 24:
                self.assertEqual([way for _, way in lanes], [1, -1])
                self.assertGreaterEqual(apart, 0.42)
            else:
                self.assertEqual((len(lanes), round(apart, 3)), (2, 0))

    def test_one_way_lanes_reopen_in_their_direction_and_keep_their_ids(self):
        self.build("--one-way")
        self.prm("verify r.h5")
        self.prm("update r.h5 -o shut.h5 --block 8,2,9,4")
        self.prm("update shut.h5 -o open.h5 --free 8,2,9,4")
        exported = []
        for name in ("r", "shut", "open"):
            self.prm(f"export {name}.h5 -o g.geojson")
            features = json.loads(self.path("g.geojson").read_text())["features"]
            edges = [f["properties"] for f in features if "startid" in f["properties"]]
            exported.append({(edge["id"], edge["startid"], edge["endid"]) for edge in edges})
        self.assertLess(exported[1], exported[0])
        self.assertEqual(exported[2], exported[0])
        pairs = {edge[1:] for edge in exported[0]}
        self.assertGreater(sum(pair[::-1] not in pairs for pair in pairs), len(pairs) / 2)

    def test_keep_out_of_zones(self):
        door = {"type": "Polygon", "coordinates": [[[5, 2], [7, 2], [7, 4], [5, 4]]]}
        self.write("door.json", json.dumps(door))
        self.assertEqual(self.build("--keep-out door.json")["components"], 2)

    def test_spacing_sets_the_density(self):
        close, wide = (self.build(f"--min-spacing {metres}")["nodes"] for metres in (0.5, 1))
        self.assertTrue(3 < close / wide < 6, (close, wide))

    def test_are_the_same_with_any_threads_and_store(self):
        self.build("--threads 1", DEPOT)
        alone = self.datasets("r.h5")
        self.build("--threads 3 --store both --verify", DEPOT)
        both = self.datasets("r.h5")
        np.testing.assert_equal({name: both[name] for name in alone}, alone)
        self.assertFalse(both["N"][self.graph()[1].nonzero()].any())

    def test_export_whole_and_without_a_warning(self):
        built = self.build(site=DEPOT)
        result = self.prm("export r.h5 -o lanes.geojson --json")
        self.assertEqual(json.loads(result.stdout)["edges"], built["edges"])
        self.assertNotIn("warning", result.stderr)

    def test_an_export_that_leaves_much_unjoined_names_the_preset(self):
        self.prm("build rooms.h5 -o r.h5 --nodes 60 --connect knn:1")
        for output in ("g.geojson", "g.graphml", "g.csv"):
            self.assertIn("--preset lanes", self.prm(f"export r.h5 -o {output}").stderr)
        # No route leads through the door here, so the graph misses none.
        self.assertEqual(self.json("build rooms.h5 -o r.h5 --robot-radius 0.3")["nodes"], 1900)
        self.assertNotIn("--preset lanes", self.prm("export r.h5 -o g.graphml").stderr)

    def test_refusals(self):
        self.write_map("air.h5", np.zeros((3, 9, 9)))
        self.write("nodes.csv", "x,y\n4,4\n")
        build = "build rooms.h5 -o r.h5 --preset lanes"
        self.refused("build air.h5 -o r.h5 --preset lanes", 3, "air.h5", "2D")
        self.refused(f"{build} --nodes-from nodes.csv", 2, "--waypoints")
        self.refused("build rooms.h5 -o r.h5 --one-way", 2, "--preset lanes")
        self.refused(f"{build} --store matrices", 2, "--store")
        self.assertIn("--nodes is ignored", self.prm(f"{build} --nodes 5").stderr)
