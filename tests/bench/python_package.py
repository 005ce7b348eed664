"""Times the Python package beside the C API. docs/python.md explains the tables."""

import argparse
import ctypes
import math
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_double, c_int64, c_void_p
from functools import partial
from pathlib import Path

import numpy as np
import prm

SIDE, ROUTES_PER_MAP = 64, 100
ADVISED = {"nodes": 1, "backend": "cpu", "threads": 1}
OFFICE = Path(__file__).parents[2] / "data/office.h5"


def make_maps(count, rng):
    """Each has 25 boxes with sides of 2 to 12 cells, and queries between its free cells."""
    maps = np.zeros((count, SIDE, SIDE), np.int8)
    queries = np.zeros((count, ROUTES_PER_MAP, 2, 3))
    for cells, ends in zip(maps, queries, strict=True):
        for x, y, width, depth in rng.integers((0, 0, 2, 2), (SIDE, SIDE, 13, 13), (25, 4)):
            cells[y : y + depth, x : x + width] = 1
        ends[..., :2] = rng.choice(np.argwhere(cells.T == 0), ends.shape[:2])
    return maps, queries


class CApi:
    def __init__(self, library):
        self.c = ctypes.CDLL(library)
        self.c.prm_route_length.restype = self.c.plan_loop.restype = c_double
        self.options = self.make(self.c.prm_options_create)
        for key, value in ADVISED.items():
            self.c.prm_options_set(self.options, key.encode(), str(value).encode())
        self.context = self.make(self.c.prm_context_create, self.options)

    def make(self, function, *arguments):
        made = c_void_p()
        if function(*arguments, byref(made)) != 0:
            raise RuntimeError(f"{function.__name__} failed")
        return made

    def lengths(self, cells, queries):
        c, side = self.c, c_int64(SIDE)
        geometry = np.ones(3).ctypes, np.full(3, -0.5).ctypes, c_double(0)
        size = side, side, c_int64(1)
        site = self.make(c.prm_map_create, self.context, cells.ctypes, *size, *geometry)
        roadmap = self.make(c.prm_build, self.context, site, self.options)
        lengths = []
        for start, goal in queries:
            route = self.make(c.prm_plan, roadmap, start.ctypes, goal.ctypes, c_double(0))
            lengths.append(c.prm_route_length(route))
            c.prm_route_destroy(route)
        c.prm_roadmap_destroy(roadmap)
        c.prm_map_destroy(site)
        return lengths


def lengths_by_package(cells, queries):
    return prm.build(cells, **ADVISED).plan_many(queries[:, 0], queries[:, 1]).lengths


def many_maps(api, count, rng):
    maps, queries = make_maps(count, rng)
    cores = len(os.sched_getaffinity(0))
    rows = [("ctypes, with prm_plan", api.lengths, 1)]
    for threads in sorted({1, 2, cores}):
        rows += [("the package", lengths_by_package, threads)]
    print(f"{count:,} maps of {SIDE} x {SIDE}, with {ROUTES_PER_MAP} routes each")
    print(f"{'':<32}{'threads':>8}{'processor':>12}{'elapsed':>12}")
    expected = None
    for name, job, threads in rows:
        processor, elapsed = time.process_time(), time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            lengths = np.array([*pool.map(job, maps, queries)])
        processor, elapsed = time.process_time() - processor, time.perf_counter() - elapsed
        expected = lengths if expected is None else expected
        np.testing.assert_array_equal(lengths, expected)
        print(f"{name:<32}{threads:>8}{processor:>10.1f} s{elapsed:>10.1f} s", flush=True)


def single_queries(api, rng, count=1000, rounds=100):
    roadmap = prm.build(OFFICE)
    with tempfile.NamedTemporaryFile(suffix=".h5") as file:
        roadmap.save(file.name)
        in_c = api.make(api.c.prm_roadmap_load, api.context, file.name.encode())
    roadmap.prepare()
    api.c.prm_roadmap_prepare(in_c)
    queries = rng.choice(roadmap.nodes, (count, 2))

    def from_python(pairs):
        routes = (roadmap.plan(start, goal) for start, goal in pairs)
        return sum(route.length for route in routes)

    contenders = {
        "C": lambda: api.c.plan_loop(in_c, queries.ctypes, c_int64(count)),
        "Python, points as lists": partial(from_python, queries[..., :2].tolist()),
        "Python, points as arrays": partial(from_python, [*map(tuple, queries)]),
    }
    best, totals = dict.fromkeys(contenders, math.inf), []
    for _ in range(rounds):
        for name, contender in contenders.items():
            started = time.thread_time()
            totals.append(contender())
            best[name] = min(best[name], (time.thread_time() - started) / count * 1e6)
    np.testing.assert_allclose(totals, totals[0])
    print(f"One query on {OFFICE.name}: the best of {rounds} rounds of {count:,}")
    for name, microseconds in best.items():
        print(f"{name:<32}{microseconds:>8.1f} us{microseconds - best['C']:>+8.1f} us", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libplan_loop.so, which brings libprm")
    parser.add_argument("--maps", type=int, default=10_000)
    arguments = parser.parse_args()
    api, rng = CApi(arguments.library), np.random.default_rng(0)
    single_queries(api, rng)
    print()
    many_maps(api, arguments.maps, rng)


if __name__ == "__main__":
    main()
