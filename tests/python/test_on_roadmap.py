"""Routes, lengths and tours along the roadmap's edges."""

import json

import numpy as np
import prm
from numpy.testing import assert_allclose
from package_support import OFFICE, QUERIES, PackageTest
from scipy.sparse.csgraph import dijkstra

STARTS, GOALS = np.transpose(QUERIES, (1, 0, 2))
#: A wall with one door, which a single node seldom sees.
DOOR = np.zeros((21, 21))
DOOR[:, 10], DOOR[19, 10] = 1, 0


class OnRoadmap(PackageTest):
    def test_lengths_between_nodes_are_scipys(self):
        for options in ({}, {"connect": "knn:8"}, {"preset": "lanes"}):
            roadmap = prm.build(OFFICE, robot_radius=0.2, nodes=300, **options)
            chosen = np.arange(0, len(roadmap.nodes), 7)
            best = dijkstra(roadmap.graph, indices=chosen)[:, chosen]
            points = roadmap.nodes[chosen]
            assert_allclose(roadmap.matrix(points, on="roadmap"), best, rtol=1e-5)
            routes = roadmap.plan_many(points[0], points, on="roadmap")
            assert_allclose(routes.lengths, best[0], rtol=1e-5)

    def test_more_nodes_solve_more_and_shorten_the_routes(self):
        few, many = (
            prm.build(OFFICE, nodes=nodes, sampler="uniform", on="roadmap", waypoints=[])
            for nodes in (8, 2000)
        )
        points = many.nodes[::67]
        free = many.matrix(points, on="map")
        self.assertLess(np.isfinite(few.matrix(points)).sum(), np.isfinite(free).sum())
        self.assertLess(many.matrix(points).sum(), 1.2 * free.sum())

    def test_too_few_nodes_are_told_from_no_way_at_all(self):
        roadmap = prm.build(DOOR, nodes_from=[(2, 2), (18, 2)], on="roadmap")
        route = roadmap.plan((3, 3), (17, 3))
        self.assertEqual((route.status, route.cost, route.nodes), ("no_roadmap_route", None, None))
        self.assertIn("more nodes", route.message)
        self.assertTrue(roadmap.plan((3, 3), (17, 3), on="map"))
        shut = roadmap.update(block=[((9.6, 18.6), (10.4, 19.4))])
        self.assertEqual(shut.plan((3, 3), (17, 3)).status, "disconnected")

    def test_the_command_gives_the_same_and_follows_changes(self):
        nodes = [(2, 2), (8, 19), (12, 19), (18, 2), (5, 19), (15, 19)]
        roadmap = prm.build(DOOR, nodes_from=nodes, waypoints=[(2, 2), (18, 2)], on="roadmap")
        self.assertEqual(roadmap.waypoints.route(0, 1)[:, :2].tolist(), [*map(list, nodes[:4])])
        roadmap.save("door.h5")
        self.prm("verify door.h5")
        lines = "2,2,18,2\nblock 7.6,18.6,8.4,19.4\n2,2,18,2\n"
        answers = self.prm("plan door.h5 --queries - --json", stdin=lines).stdout.splitlines()
        before, _, after = map(json.loads, answers)
        route = roadmap.plan((2, 2), (18, 2))
        self.assertEqual((before["nodes"], before["cost"]), (route.nodes.tolist(), route.length))
        self.assertEqual(after["status"], "no_roadmap_route")
        on_map = json.loads(self.prm("plan door.h5 --from 2,2 --to 18,2 --on map --json").stdout)
        self.assertLess(on_map["length"], route.length)
        self.assertNotIn("nodes", on_map)

    def test_lanes_are_followed_by_default(self):
        lanes = prm.build(OFFICE, robot_radius=0.2, preset="lanes")
        along, free = lanes.plan(STARTS[0], GOALS[0]), lanes.plan(STARTS[0], GOALS[0], on="map")
        self.assertGreater(len(along.nodes), 2)
        self.assertGreater(along.length, free.length)
        self.assertIsNone(free.nodes)

    def test_clearance_is_refused(self):
        with self.assertRaisesRegex(ValueError, "off the roadmap"):
            prm.build(DOOR, nodes=9, on="roadmap", clearance=0.5)
