"""The layouts for fleet managers: VDMA LIF and Open-RMF's nav graph."""

import csv
import itertools
import json
import unittest

import numpy as np
import yaml
from harness import Case, two_rooms
from numpy.testing import assert_allclose

RADIUS = 0.4
#: The first faces its wall, and the second turns its back on it.
DOCKS = [('a: "b" #\u00fc', 3.25, 0.75, -np.pi / 2), ("123", 14.25, 0.75, np.pi / 2)]


def least_gap(one, other):
    """Of two segments, from above and to within a hundredth of their lengths."""
    ours, theirs = (np.linspace(*segment, 101) for segment in (one, other))
    return np.linalg.norm(ours[:, None] - theirs, axis=2).min()


class Layouts(Case):
    def setUp(self):
        super().setUp()
        self.write_map(two_rooms())
        with open(self.folder / "docks.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("name", "x", "y", "yaw"), *DOCKS])
        square = {"type": "Polygon", "coordinates": [[[12, 4], [18, 4], [18, 9], [12, 9]]]}
        zone = {"type": "Feature", "properties": {"speed_limit": 25}, "geometry": square}
        (self.folder / "slow.geojson").write_text(json.dumps(zone))

    def build_lanes(self, *options):
        """The roadmap's nodes, the docks' among them, and each edge's limit at 2 m/s."""
        lanes = f"--preset lanes --robot-radius {RADIUS} --waypoints docks.csv"
        data = self.build(*lanes.split(), "--speed-zones", "slow.geojson", *options)
        rows = np.repeat(np.arange(len(data["nodes"])), np.diff(data["graph/indptr"]))
        ends = zip(rows.tolist(), data["graph/indices"].tolist(), strict=True)
        limits = dict(zip(ends, data["graph/speed_limit"] / 50, strict=True))
        self.assertEqual(set(limits.values()), {0, 0.5})
        return data["nodes"][:, :2], data["waypoints/node"].tolist(), limits

    def nav_graph(self, *options):
        text = self.export("graph.yaml", *options).read_text(encoding="utf-8")
        return yaml.safe_load(text)["levels"]["map"]

    def test_lif_has_directions_limits_and_stations(self):
        for options in [(), ("--one-way",)]:
            nodes, docks, limits = self.build_lanes(*options)
            file = json.loads(self.export("layout.lif", "--speed", 2).read_text(encoding="utf-8"))
            self.assertEqual(file["metaInformation"]["lifVersion"], "1.0.0")
            (layout,) = file["layouts"]
            places = {node["nodeId"]: [*node["nodePosition"].values()] for node in layout["nodes"]}
            assert_allclose([places[str(k)] for k in range(len(places))], nodes)
            edges = {
                (int(edge["startNodeId"]), int(edge["endNodeId"])): rules
                for edge in layout["edges"]
                for rules in edge["vehicleTypeEdgeProperties"]
            }
            self.assertEqual({ends: edges[ends].get("maxSpeed", 0) for ends in edges}, limits)
            self.assertEqual(len({edge["edgeId"] for edge in layout["edges"]}), len(limits))
            for station, node, dock, way_in in zip(
                layout["stations"], docks, DOCKS, (0, np.pi), strict=True
            ):
                self.assertEqual(station["stationId"], dock[0])
                self.assertEqual(station["interactionNodeIds"], [str(node)])
                assert_allclose([*station["stationPosition"].values()], dock[1:])
                (mouth,) = (a for a, b in edges if b == node)
                turns = [
                    edges[ends]["vehicleOrientation"] for ends in [(mouth, node), (node, mouth)]
                ]
                assert_allclose(turns, [way_in, np.pi - way_in])

    def test_the_nav_graph_has_directions_limits_and_docks(self):
        for options in [(), ("--one-way",)]:
            nodes, docks, limits = self.build_lanes(*options)
            level = self.nav_graph("--speed", 2)
            assert_allclose([vertex[:2] for vertex in level["vertices"]], nodes)
            lanes = {(a, b): rules for a, b, rules in level["lanes"]}
            self.assertEqual({ends: lanes[ends].get("speed_limit", 0) for ends in lanes}, limits)
            for node, (name, *_), way in zip(docks, DOCKS, ("forward", "backward"), strict=True):
                self.assertEqual(level["vertices"][node][2]["name"], name)
                (entry,) = (rules for (_, b), rules in lanes.items() if b == node)
                self.assertEqual((entry["dock_name"], entry["orientation_constraint"]), (name, way))
        self.assertIn("--speed", self.prm("export", "roadmap.h5", "-o", "graph.yaml").stderr)

    def test_lanes_that_conflict_without_a_shared_vertex_share_a_mutex_group(self):
        self.build(
            "--robot-radius", RADIUS, "--nodes", 40, "--connect", "knn:3", "--store", "graph"
        )
        level = self.nav_graph()
        places = np.array([vertex[:2] for vertex in level["vertices"]])
        groups = {(a, b): rules.get("mutex") for a, b, rules in level["lanes"]}
        groups |= {(k, k): vertex[2].get("mutex") for k, vertex in enumerate(level["vertices"])}
        near = set()
        for one, other in itertools.combinations(groups, 2):
            gap = np.inf if {*one} & {*other} else least_gap(places[[*one]], places[[*other]])
            if gap < 2 * RADIUS:
                self.assertTrue(groups[one] and groups[one] == groups[other], (one, other))
            if gap < 2 * RADIUS + 0.05:
                near |= {one, other}
        grouped = {part for part in groups if groups[part]}
        self.assertTrue(grouped <= near and 0 < len(grouped) < len(groups))

    def test_a_3d_roadmap_is_refused(self):
        self.write_map(np.zeros((3, 9, 9), np.int8))
        self.build("--nodes", 9)
        for name in ("layout.lif", "graph.yaml"):
            self.assertIn("2D", self.prm("export", "roadmap.h5", "-o", name, status=3).stderr)


if __name__ == "__main__":
    unittest.main()
