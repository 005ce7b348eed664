"""Heights above the ground, held against the height of every piece of a route over its column."""

from itertools import pairwise

import h5py
import numpy as np
from site_support import SiteTest

SIDE, LOW, HIGH = 2, 5, 13
BAND = f"--above-ground {LOW},{HIGH}"
ROBOTS = [
    "",
    "--continuous",
    "--robot-radius 1 --continuous=false",
    "--robot-radius 1 --continuous",
]


def hills(seed):
    """30 x 40 columns, with slopes of up to 1 in 1."""
    y, x = np.indices((30, 40))
    phase = np.random.default_rng(seed).uniform(0, 6, 2)
    return np.float32(14 + 8 * np.sin(x / 5 + phase[0]) + 4 * np.sin(y / 4 + phase[1]))


def heights_over(ground, points):
    """The least and the most, found where the line crosses from one column to the next."""
    found = []
    for a, b in pairwise(np.asarray(points, float)):
        shares = {0.0, 1.0}
        for axis in np.flatnonzero(a[:2] != b[:2]):
            crossings = (SIDE * np.arange(41) - a[axis]) / (b[axis] - a[axis])
            shares |= {*crossings[(crossings > 0) & (crossings < 1)]}
        for first, last in pairwise(sorted(shares)):
            if (last - first) * np.linalg.norm(b - a) > 1e-5:
                x, y, _ = (a + (first + last) / 2 * (b - a)) // SIDE
                found += [a[2] + t * (b[2] - a[2]) - ground[int(y), int(x)] for t in (first, last)]
    return min(found), max(found)


class AboveGround(SiteTest):
    def write_hills(self, ground, is_surveyed=True):
        """Returns the ground as the map has it."""
        cells = SIDE * np.arange(24)[:, None, None] < ground
        self.write_map("site.h5", cells, SIDE, (0, 0, 0))
        if not is_surveyed:
            return SIDE * cells.sum(axis=0)
        with h5py.File(self.path("site.h5"), "a") as file:
            file["surface/ground"] = file["surface/top"] = ground
        return ground

    def write_stops_over(self, ground, heights):
        places = [(4.5, 5.5), (75.1, 53.3), (70.2, 6.4), (8.7, 55.9)]
        stops = [
            (x, y, float(ground[int(y / SIDE), int(x / SIDE)]) + height)
            for (x, y), height in zip(places, heights, strict=True)
        ]
        np.savetxt(self.path("stops.csv"), stops, delimiter=",")
        return [",".join(map(str, stop)) for stop in stops]

    def assert_in_band(self, ground, points):
        least, most = heights_over(ground, points)
        self.assertGreater(least, LOW - 1e-5)
        self.assertLess(most, HIGH + 1e-5)

    def assert_sound(self, name, ground):
        stored = self.datasets(name)
        self.assertEqual(len(stored["routes/tour"]), 4)
        for first, end in pairwise(stored["routes/offsets"]):
            self.assert_in_band(ground, stored["routes/points"][first:end])
        edges = np.argwhere(np.triu(stored["N"] == 0, 1))
        self.assertGreater(len(edges), 20)
        for edge in edges:
            self.assert_in_band(ground, stored["nodes"][edge])
        self.prm(f"verify {name}")

    def test_edges_routes_and_curves_stay_in_the_band(self):
        for seed, robot in enumerate(2 * ROBOTS):
            with self.subTest(robot, seed=seed):
                ground = self.write_hills(hills(seed), is_surveyed=seed < len(ROBOTS))
                stops = self.write_stops_over(ground, [9, 8, 10, 9])
                self.build(f"{BAND} {robot}")
                self.assert_sound("r.h5", ground)
                for style in ("--smooth", "--clearance 5", "--clearance 1 --smooth"):
                    trip = f"plan r.h5 --from {stops[0]} --to {stops[1]} {style} -o route.csv"
                    self.assert_in_band(ground, self.json(trip)["points"])
                    self.prm("verify r.h5 --path route.csv")

    def test_with_the_true_radius_a_stop_may_lie_on_either_bound(self):
        ground = self.write_hills(hills(0))
        stops = self.write_stops_over(ground, [LOW, HIGH, LOW, HIGH])
        self.build(f"{BAND} --robot-radius 1 --continuous")
        self.assert_sound("r.h5", ground)
        for stop in self.write_stops_over(ground, [LOW - 0.01, HIGH + 0.01, 4, 15]):
            answer = self.json(f"plan r.h5 --from {stops[0]} --to {stop}", 4)
            self.assertEqual(answer["blocked_by"], "above_ground")

    def test_a_take_off_passes_through_the_lower_bound(self):
        ground = self.write_hills(np.full((30, 40), 3.3, np.float32))
        self.write_stops_over(ground, [0, 9, 9, 9])
        self.build(f"{BAND} --robot-radius 1 --continuous=false --anchor 46,8,500")
        home, take_off = self.items()[:2]
        self.assert_near([home.z, take_off.z], [503.3, 11 - 3.3])

    def test_an_update_that_moves_the_ground_moves_the_band(self):
        for robot in ROBOTS:
            with self.subTest(robot):
                ground = self.write_hills(np.full((30, 40), 4), is_surveyed=False)
                self.write_stops_over(ground, [9, 9, 9, 9])
                self.build(f"{BAND} {robot}")
                self.prm("update r.h5 -o u.h5 --block 30,10,4,50,60,8")
                ground[5:, 15:25] = 8
                self.assert_sound("u.h5", ground)
                self.prm("update u.h5 -o back.h5 --free 30,10,4,50,60,8")
                np.testing.assert_equal(self.datasets("back.h5")["N"], self.datasets("r.h5")["N"])

    def test_a_new_survey_moves_it_though_no_cell_changes(self):
        ground = self.write_hills(np.full((30, 40), 4.9, np.float32))
        self.write_stops_over(ground, [9, 9, 9, 9])
        self.build(f"{BAND} --robot-radius 1 --continuous")
        ground[:, 10:30] = 5.9
        self.write_hills(ground)
        self.prm("update r.h5 -o u.h5 --map site.h5")
        self.assert_sound("u.h5", ground)

    def test_verify_finds_a_dip_between_two_good_points(self):
        ground = np.full((30, 40), 3, np.float32)
        ground[:, 20] = 4.01
        self.write_hills(ground)
        self.prm(f"build site.h5 -o r.h5 --nodes 20 {BAND}")
        self.write("route.csv", "1,4,9\n10,4,9\n70,4,9\n")
        check = self.json("verify r.h5 --path route.csv", 6)
        self.assertEqual((check["status"], check["point"]), ("outside_above_ground", 1))
        self.refused("verify r.h5 --path route.csv", 6, "line 2", "--above-ground of 5 to 13")

    def test_a_band_that_the_map_cannot_hold_is_refused(self):
        self.write_hills(hills(0))
        self.refused("build site.h5 -o r.h5 --above-ground 5,8", 3, "site.h5", "4 m")
        self.refused("build site.h5 -o r.h5 --above-ground 90,120", 3, "site.h5", "--above-ground")
        self.refused(f"build site.h5 -o r.h5 --flatten 30,40 {BAND}", 3, "site.h5", "2D")
