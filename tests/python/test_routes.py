"""Routes, lengths and tours."""

import json
import math
import pickle

import numpy as np
import prm
from package_support import OFFICE, QUERIES, PackageTest

STARTS, GOALS = np.transpose(QUERIES, (1, 0, 2))


class Routes(PackageTest):
    @classmethod
    def setUpClass(cls):
        cls.roadmap = prm.build(OFFICE, nodes=50, robot_radius=0.2)

    def assert_same(self, route, answer):
        self.assertEqual((route.status, bool(route)), (answer["status"], answer["status"] == "ok"))
        self.assertEqual(route.length, answer["length"] or math.inf)
        self.assertEqual(route.points.shape, (len(answer["points"]), 3))
        for name in ("points", "clearance", "headings", "times"):
            self.assertEqual(np.array(getattr(route, name)).tolist(), answer.get(name))

    def test_unknown_space_is_named_where_it_alone_separates(self):
        roadmap = prm.build([[0, -1, 0, 1, 0]] * 2, nodes=2)
        self.assertIn("unknown='free'", roadmap.plan((0, 0), (2, 0)).message)
        routes = roadmap.plan_many((0, 0), [(2, 0), (4, 0)])
        self.assertEqual(["unknown" in route.message for route in routes], [True, False])
        with self.assertWarns(prm.PrmWarning) as caught:
            roadmap.tour([(0, 0), (2, 0)])
        self.assertIn("unknown='free'", str(caught.warnings[-1].message))

    def test_routes_are_the_commands(self):
        self.roadmap.save("file.h5")
        np.savetxt("queries.csv", np.reshape(QUERIES, (-1, 4)), delimiter=",")
        for style in ({}, {"clearance": 0.2}, {"speed": 1, "acceleration": 0.5, "step": 0.5}):
            flags = " ".join(f"--{key} {value}" for key, value in style.items())
            lines = self.prm(f"plan file.h5 --queries queries.csv --json {flags}").stdout.split(
                "\n"
            )
            many = self.roadmap.plan_many(STARTS, GOALS, **style)
            self.assertEqual(many.lengths.tolist(), [route.length for route in many])
            for k, (start, goal) in enumerate(QUERIES):
                for route in (self.roadmap.plan(start, goal, **style), many[k]):
                    self.assert_same(route, json.loads(lines[k]))

    def test_points_may_have_any_type_and_order(self):
        length = self.roadmap.plan((3, 12), (37, 3)).length
        for kind in ("u1", "i8", ">f4", "f8"):
            ends = np.array([(3, 12, 0), (37, 3, 0)], kind, order="F")
            self.assertEqual(self.roadmap.plan(ends[0], ends[1, :2]).length, length)
            self.assertEqual(self.roadmap.plan_many(ends[0], ends).lengths.tolist(), [0, length])

    def test_a_blocked_end_says_why_or_snaps(self):
        route = self.roadmap.plan((0.05, 0.05), (3, 12))
        self.assertRegex(repr(route), "<prm.Route start_blocked: the start lies in .*`snap`")
        self.assertGreater(self.roadmap.plan((0.05, 0.05), (3, 12), snap=2).start_snap, 0)

    def test_routes_are_a_sequence_that_pickles(self):
        routes = pickle.loads(pickle.dumps(self.roadmap.plan_many(STARTS, GOALS)))
        self.assertEqual(repr(routes), "<prm.Routes: 2 of 3 found>")
        self.assertEqual([route.status for route in routes[1:]], ["ok", routes[-1].status])
        route = pickle.loads(pickle.dumps(routes[0]))
        np.testing.assert_array_equal(route.points, self.roadmap.plan(*QUERIES[0]).points)
        self.assertRaises(IndexError, lambda: routes[3])

    def test_the_matrix_is_the_commands(self):
        self.roadmap.save("file.h5")
        np.savetxt("points.csv", STARTS, delimiter=",")
        np.savetxt("targets.csv", GOALS[1:], delimiter=",")
        for flags, targets in (("", None), ("--targets targets.csv", GOALS[1:])):
            self.prm(f"matrix file.h5 --points points.csv -o lengths.npy {flags}")
            for machine in ({}, {"backend": "cpu", "threads": 3}):
                lengths = self.roadmap.matrix(STARTS, targets, **machine)
                np.testing.assert_array_equal(lengths, np.load("lengths.npy"), strict=True)

    def test_no_points_give_no_answers(self):
        self.assertEqual(self.roadmap.matrix(STARTS, []).shape, (3, 0))
        self.assertEqual(self.roadmap.plan_many([], []).lengths.shape, (0,))
        self.assertEqual(self.roadmap.tour([]).order.shape, (0,))

    def test_a_tour_visits_what_it_can_reach(self):
        stops = self.roadmap.waypoints.points
        tour = self.roadmap.tour(stops)
        self.assertEqual(tour.order.tolist(), self.roadmap.waypoints.order.tolist())
        with self.assertWarns(prm.PrmWarning):
            closed = self.roadmap.tour([*stops, (-5, -5, 0)], closed=True)
        self.assertEqual(sorted(closed.order), list(range(len(stops))))
        np.testing.assert_array_equal(closed.points[[0, -1]], stops[[0, 0]])
        steps = np.linalg.norm(np.diff(closed.points, axis=0), axis=1)
        self.assertAlmostEqual(closed.length, steps.sum())

    def test_a_tour_without_a_usable_point_says_why(self):
        outside = (-5, -5, 0)
        with self.assertWarns(prm.PrmWarning):
            tour = self.roadmap.tour([outside, outside])
        self.assertEqual(tour.status, self.roadmap.plan(outside, outside).status)
        self.assertEqual(len(tour.order), 0)
        self.assertEqual(self.roadmap.tour([]).status, "ok")

    def test_a_line_from_anywhere_is_checked(self):
        self.roadmap.prepare()
        check = self.roadmap.verify_path(self.roadmap.plan(*QUERIES[0]))
        self.assertTrue(check and check.clearance >= 0.2)
        check = self.roadmap.verify_path(QUERIES[1])
        self.assertEqual((bool(check), check.status, check.index), (False, "too_close", 0))
