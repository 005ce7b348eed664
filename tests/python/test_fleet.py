"""Schedules of many robots, judged in continuous time and driven by their `after` lists."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import prm
from numpy.testing import assert_allclose, assert_array_equal
from package_support import PackageTest

sys.path.append(str(Path(__file__).parents[1] / "random"))

from schedules import assert_apart_on_time, drive_by_the_lists  # noqa: E402

#: Along the south and north walls of `hall`, 1.5 m apart.
DOCKS = np.array([(1 + 1.5 * k, y) for y in (0.45, 9.55) for k in range(10)])


def hall():
    """16 x 10 m, with two racks."""
    cells = np.zeros((100, 160), np.int8)
    cells[40:60, 30:70] = cells[40:60, 90:130] = 1
    return prm.Map(cells, 0.1, (0, 0, 0))


def spread(points, count, apart, rng):
    chosen = []
    for point in rng.permutation(points):
        if len(chosen) < count and all(np.linalg.norm(point - other) > apart for other in chosen):
            chosen.append(point)
    return np.array(chosen)


class Fleet(PackageTest):
    def assert_sound(self, routes, radii, speed=1, seed=0):
        assert_apart_on_time(routes, radii, speed)
        drive_by_the_lists(routes, radii, np.random.default_rng(seed))

    def assert_complete(self, roadmap, starts, goals, radii, seed=0):
        routes = roadmap.fleet(starts, goals, speed=1.5)
        self.assertEqual({route.status for route in routes}, {"ok"})
        ends = np.array([route.points[[0, -1]] for route in routes])[..., : len(starts[0])]
        assert_allclose(ends, np.stack([starts, goals], 1), atol=1e-9)
        self.assertTrue(all(roadmap.verify_path(route) for route in routes))
        self.assert_sound(routes, radii, 1.5, seed)
        return routes

    def given(self, places, edges, **options):
        """A graph on an empty floor. An edge is two nodes, and then more of its properties."""
        features = [
            {"properties": {"id": k}, "geometry": {"type": "Point", "coordinates": at}}
            for k, at in enumerate(places)
        ] + [
            {
                "properties": {"id": 100 + k, "startid": a, "endid": b, "metadata": dict(*more)},
                "geometry": {"type": "MultiLineString", "coordinates": []},
            }
            for k, (a, b, *more) in enumerate(edges)
        ]
        features = [{"type": "Feature", **feature} for feature in features]
        self.write("g.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
        return prm.build(np.zeros((30, 30)), graph="g.geojson", robot_radius=0.5, **options)

    def test_every_dock_has_a_robot_and_all_change_places(self):
        for seed, one_way in enumerate([False, True, False, True]):
            roadmap = prm.build(
                hall(), preset="lanes", robot_radius=0.3, waypoints=DOCKS, one_way=one_way
            )
            goals = np.random.default_rng(seed).permutation(DOCKS)
            routes = self.assert_complete(roadmap, DOCKS, goals, 0.3, seed)
            arcs = set(zip(*roadmap.graph.nonzero(), strict=True))
            for route in routes:
                at_nodes = np.argwhere((route.points[:, None] == roadmap.nodes).all(2))[:, 1]
                steps = set(zip(at_nodes[:-1], at_nodes[1:], strict=True))
                self.assertEqual({(a, b) for a, b in steps - arcs if a != b}, set())

    def test_sampled_roadmaps_with_ends_anywhere(self):
        for seed, options in enumerate([{"nodes": 80}, {"nodes": 400, "connect": "auto"}] * 2):
            rng = np.random.default_rng(seed)
            roadmap = prm.build(hall(), robot_radius=0.3, seed=seed, store="graph", **options)
            points = rng.uniform((0.4, 0.4), (15.6, 9.6), (400, 2))
            ends = spread(points[abs(points[:, 1] - 5) > 1.4], 30, 1.3, rng)
            self.assert_complete(roadmap, ends[:15], ends[15:], 0.3, seed)

    def test_flat_drones_pass_above_one_another(self):
        air = np.zeros((8, 20, 20), np.int8)
        air[:, 8:12, 8:12] = 1
        roadmap = prm.build(air, robot_radius=1.2, vertical_radius=0.4, nodes=150)
        starts = np.array([(x, y, z) for x in (2, 17) for y in (2, 17) for z in (1, 2, 5)], float)
        self.assert_complete(roadmap, starts, starts[::-1], (1.2, 1.2, 0.4))

    def test_a_lone_drone_joins_the_roadmap_as_plan_does(self):
        # The straight way over the ridge keeps the bounds, but not in cells that an edge may use.
        cells = np.zeros((8, 30, 40), bool)
        cells[0] = cells[1, :20, 18:22] = True
        site = prm.Map(cells, 1, (0, 0, 0))
        roadmap = prm.build(site, robot_radius=0.2, above_ground=(0.4, 3), nodes=60)
        start, goal = (5.5, 5.5, 2.7), (35.5, 5.5, 2.7)
        (route,) = roadmap.fleet([start], [goal])
        self.assertAlmostEqual(route.length, roadmap.plan(start, goal, on="roadmap").length, 4)
        self.assertGreater(route.length, 30.01)

    def test_edges_that_cross_without_a_node_conflict(self):
        places = [(5, 10), (15, 10), (10, 5), (10, 15)]
        roadmap = self.given(places, [(0, 1), (2, 3)])
        routes = self.assert_complete(roadmap, places[::2], places[1::2], 0.5)
        self.assertEqual(sorted(len(route.after) > 0 for route in routes), [False, True])
        # The judges must notice a schedule that ignores this.
        rushed = [replace(r, points=r.points[[0, -1]], times=np.array([0, 10])) for r in routes]
        with self.assertRaisesRegex(AssertionError, "overlap"):
            assert_apart_on_time(rushed, 0.5, 1)
        with self.assertRaisesRegex(AssertionError, "collide"):
            for seed in range(50):
                careless = [replace(route, after=np.empty((0, 3), int)) for route in routes]
                drive_by_the_lists(careless, 0.5, np.random.default_rng(seed))

    def test_one_steps_into_a_siding_and_without_it_none_can_pass(self):
        places = [(2, 5), (10, 5), (18, 5), (10, 8)]
        line = [(0, 1), (1, 0), (1, 2), (2, 1)]
        ends = np.array([places[0], places[2]])
        self.assert_complete(self.given(places, [*line, (1, 3), (3, 1)]), ends, ends[::-1], 0.5)
        routes = self.given(places[:3], line).fleet(ends, ends[::-1])
        self.assertEqual([route.status for route in routes], ["no_schedule"] * 2)

    def test_a_robot_follows_on_the_same_edge_within_its_speed_limit(self):
        roadmap = self.given([(2, 5), (27, 5)], [(0, 1, {"speed_limit": 50})])
        routes = roadmap.fleet([(2, 5), (4, 5)], [(25, 5), (27, 5)], speed=2)
        self.assert_sound(routes, 0.5, speed=1)
        assert_allclose([route.times[-1] for route in routes], 23, atol=1)

    def test_a_robot_without_a_route_stays_and_is_avoided(self):
        roadmap = prm.build(hall(), preset="lanes", robot_radius=0.3)
        starts, goals = [(8, 2), (1, 2), (14, 8), (12, 8)], [(5, 5), (15, 2), (2, 8), (2, 8.1)]
        routes = roadmap.fleet(starts, goals)
        self.assertEqual([route.status for route in routes[:2]], ["goal_blocked", "ok"])
        self.assertEqual(sorted(route.status for route in routes[2:]), ["no_schedule", "ok"])
        self.assert_sound(routes, 0.3)

    def test_the_command_gives_the_same_with_any_threads(self):
        roadmap = prm.build(hall(), preset="lanes", robot_radius=0.3, waypoints=DOCKS, one_way=True)
        roadmap.save("r.h5")
        np.savetxt(
            "t.csv", np.c_[DOCKS, DOCKS[::-1]], "%.17g", ",", header="sx,sy,gx,gy", comments=""
        )
        lines = self.prm("fleet r.h5 --tasks t.csv --json --threads 3").stdout.splitlines()
        routes = roadmap.fleet(DOCKS, DOCKS[::-1], threads=1)
        for answer, route in zip(map(json.loads, lines), routes, strict=True):
            for key in ("points", "times", "after"):
                assert_array_equal(np.ravel(answer[key]), np.ravel(getattr(route, key)))
        roadmap.render("page.html", routes)
        self.assertIn('"verticalRadius"', self.path("page.html").read_text())

    def test_refusals(self):
        roadmap = prm.build(hall(), robot_radius=0.3, nodes=20)
        self.assertEqual(roadmap.fleet(np.empty((0, 2)), np.empty((0, 2))), [])
        with self.assertRaisesRegex(prm.ArgumentError, "2 starts, but 1 goals"):
            roadmap.fleet(DOCKS[:2], DOCKS[:1])
        with self.assertRaisesRegex(prm.InputError, "robots 0 and 1 .* overlap"):
            roadmap.fleet([(1, 1), (1.5, 1)], DOCKS[:2])
        with self.assertRaisesRegex(prm.LimitError, "10000"):
            roadmap.fleet(np.ones((10_001, 2)), np.ones((10_001, 2)))
