"""Which lone points are dropped, and which are the returns of something thin."""

import numpy as np
from survey_support import BLOCKED, FREE, SurveyTest, ground, site


class Strays(SurveyTest):
    def test_far_points_are_dropped_and_counted(self):
        flock = [[20 + k, 20, 150] for k in range(4)]
        strays = np.array([[5, 5, 60], [30, 30, 3000], [8, 30, -20], [9, 9, -400], *flock])
        cloud = self.las(np.vstack([site(), strays]))
        result = self.convert(cloud)
        self.assertEqual(result.report.dropped["stray"], 8)
        self.assertIn("dropped 8 stray", result.warnings)
        self.assert_same(result, self.convert(self.las(site(), name="clean.las")))
        self.assertEqual(self.convert(cloud, keep_strays=True).at(strays + 0.01), {BLOCKED})

    def test_a_far_swarm_is_dropped_but_a_wire_as_far_is_not(self):
        swarm = np.random.default_rng(0).uniform((0, 0, 600), (40, 40, 620), (100, 3))
        wire = np.linspace((0.5, 0.5, 300.5), (39.5, 30.5, 303.5), 25)
        result = self.convert(self.xyz(np.vstack([site(), swarm, wire])))
        self.assertEqual((result.report.dropped["stray"], result.at(wire)), (100, {BLOCKED}))

    def test_a_point_at_zero_does_not_stretch_the_map(self):
        points = np.vstack([site() + (500_000, 5_200_000, 400), [0, 0, 0]])
        self.assertEqual(self.convert(self.las(points, scale=0.01)).report.size, (40, 40, 43))

    def test_sparse_wires_masts_and_lone_lamps_stay(self):
        wire = np.array([[x, 35.5, 90.5] for x in np.arange(0.5, 40, 4)])
        mast = np.array([[30.5, 2.5, z] for z in np.arange(0.5, 200, 8)])
        thin = np.vstack([wire, mast, [3.5, 3.5, 24.5]])
        cloud = self.xyz(np.vstack([ground(), thin]))
        for fill in ("solid", "none"):
            result = self.convert(cloud, fill=fill)
            self.assertEqual((result.at(thin), result.report.dropped["stray"]), ({BLOCKED}, 0))

    def test_a_sparse_survey_has_no_strays_and_no_gaps(self):
        report = self.convert(self.xyz(ground(3000, 100)), 50).report
        self.assertEqual((report.dropped["stray"], report.unknown), (0, 0))

    def test_marked_points_are_dropped_only_where_they_are_isolated(self):
        near = np.array([[x + 0.5, 2.5, 5.5] for x in range(3)])
        fog = np.random.default_rng(0).uniform((0, 0, 300), (40, 40, 330), (1000, 3))
        points = np.vstack([near, [30, 30, 70], fog, site()])
        classes, withheld = np.full(len(points), 2), np.zeros(len(points), bool)
        classes[:2], withheld[2:4], classes[4:1004] = (7, 18), True, 18
        cloud = self.las(points, classification=classes, withheld=withheld)
        result = self.convert(cloud)
        self.assertEqual((result.at(near), result.report.dropped["noise"]), ({BLOCKED}, 1001))
        self.assertAlmostEqual(result.report.heights[1], 12.2)
        self.assertEqual(self.convert(cloud, keep_strays=True).at(fog - (0, 0, 1)), {BLOCKED})

    def test_points_that_are_no_numbers_are_counted(self):
        result = self.convert(self.xyz(np.vstack([[np.nan] * 3, site(), [1, np.inf, 1]])))
        self.assertEqual((result.report.dropped["invalid"], result.report.size[0]), (2, 40))


class Wires(SurveyTest):
    def cloud(self, thin, kind=1):
        below = ground(90, 1)
        classes = np.r_[np.full(len(below), 2), np.full(len(thin), kind)]
        return self.las(np.vstack([below, thin]), classification=classes)

    def test_a_wire_stays_however_high_sparse_or_classed(self):
        for height in (8, 20, 45, 90, 250):
            for step, kind in ((1, 7), (3, 18), (14, 1), (14, 18), (28, 1)):
                with self.subTest(height=height, step=step, kind=kind):
                    wire = np.array([[x, 40.5, height + 0.5] for x in np.arange(1.5, 89, step)])
                    result = self.convert(self.cloud(wire, kind))
                    self.assertEqual((result.at(wire), result.warnings), ({BLOCKED}, ""))
                    np.testing.assert_allclose(result.ground, 0.2, atol=1e-5)

    def test_sagging_wires_side_by_side_are_joined(self):
        def wires(x):
            sag = 40 + (x - 45) ** 2 / 800
            return np.vstack([np.c_[x, y + 0.31 * x, sag] for y in (20.1, 24.1, 28.1)])

        result = self.convert(self.cloud(wires(np.arange(2.5, 89, 14))))
        self.assertEqual(result.at(wires(np.linspace(2.5, 86.5, 500))), {BLOCKED})
        self.assertEqual(result.at([[45, 60, 5], [45, 34, 45]]), {FREE})

    def test_lamps_that_form_no_line_are_not_joined(self):
        lamps = np.array([[20.5, 20.5, 20.5], [35.5, 24.5, 20.5], [50.5, 20.5, 20.5]])
        self.assertEqual(np.count_nonzero(self.convert(self.cloud(lamps)).top > 1), 3)

    def test_two_close_points_do_not_line_up_with_a_far_one(self):
        lamps = np.array([[20.4, 20.4, 20.5], [20.5, 20.5, 20.5], [40.5, 20.5, 20.5]])
        self.assertEqual(np.count_nonzero(self.convert(self.cloud(lamps)).top > 1), 2)

    def test_a_wire_that_is_alone_in_its_columns_is_not_their_ground(self):
        wire = np.array([[x, 40.1, 30] for x in np.arange(1.1, 89, 7)])
        result = self.convert(self.xyz(np.vstack([ground(90, 1), wire])), 0.5, headroom=1)
        np.testing.assert_allclose(result.ground, 0.2, atol=1e-5)

    def test_a_wire_under_a_bridge_is_not_underground(self):
        wire = np.array([[x, 40.5, 40.5] for x in (10.5, 24.5, 38.5, 52.5)])
        result = self.convert(self.cloud(np.vstack([ground(90, 1, 58), wire])), fill="none")
        self.assertEqual(result.at(wire), {BLOCKED})
