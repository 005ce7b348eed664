"""The GPU gives the same bits, starts once, and is given up in a fork. It needs only NumPy."""

import multiprocessing
import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import prm

TOWN = Path(__file__).parents[2] / "data/town.mat"
inherited = {}


def results(backend, seed=0):
    roadmap = prm.build(TOWN, nodes=500, seed=seed, robot_radius=0.4, backend=backend)
    return roadmap.backend, (roadmap.nodes, roadmap.D, roadmap.N, *answers(roadmap))


def answers(roadmap):
    points = roadmap.nodes[:200]
    routes = roadmap.plan_many(points, points[::-1])
    return (
        roadmap.plan(*points[:2]).points,
        routes.lengths,
        routes[0].points,
        roadmap.matrix(points),
    )


def inherited_answers():
    return answers(inherited["roadmap"])


class Gpu(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        try:
            cls.first = results("cuda")
        except RuntimeError as error:
            if os.environ.get("PRM_REQUIRE_GPU") == "1":
                raise
            raise unittest.SkipTest(str(error)) from error

    def test_the_bits_are_the_cpus_from_any_thread(self):
        with ThreadPoolExecutor(4) as pool:
            found = [*pool.map(results, ["cuda"] * 8, range(8))]
        np.testing.assert_equal(found, [("cuda", results("cpu", seed)[1]) for seed in range(8)])

    def test_the_context_is_kept(self):
        def pinned_memory():
            lines = Path("/proc/self/maps").read_text().splitlines()
            return [line for line in lines if "/dev/zero" in line or "/dev/nvidia" in line]

        kept = [prm.build(TOWN, nodes=500, backend="cuda")]
        before = pinned_memory()
        kept += [prm.build(TOWN, nodes=500, backend="cuda") for _ in range(10)]
        self.assertLess(len(pinned_memory()), len(before) + 10)

    def test_a_fork_uses_the_cpu_or_says_why_not(self):
        inherited["roadmap"] = prm.build(TOWN, nodes=500)
        self.assertEqual(inherited["roadmap"].backend, "cuda")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            np.testing.assert_equal(
                pool.apply_async(inherited_answers).get(120), inherited_answers()
            )
            np.testing.assert_equal(
                pool.apply_async(results, ["auto"]).get(120), ("cpu", self.first[1])
            )
            self.assertRaisesRegex(
                RuntimeError, "spawn", pool.apply_async(results, ["cuda"]).get, 120
            )
        np.testing.assert_equal(results("cuda"), self.first)

    def test_a_spawned_worker_has_the_gpu(self):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            np.testing.assert_equal(pool.apply_async(results, ["cuda"]).get(120), self.first)
