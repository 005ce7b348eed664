"""Random pipelines: each seed draws a case, and builds, saves, loads and updates its roadmap.

The environment's PRM_SEEDS chooses the seeds: one, or FIRST-LAST.
"""

import json
import os
import subprocess
import tempfile
import unittest
import warnings
from dataclasses import replace

import numpy as np
import prm
from checks import CHECKS, assert_same_route, plan_pairs
from features import box_in, draw, pick
from numpy.testing import assert_array_equal

QUICK_SEEDS = "0-99"


def chosen_seeds(quick=QUICK_SEEDS):
    first, _, last = os.environ.get("PRM_SEEDS", quick).partition("-")
    return range(int(first), int(last or first) + 1)


def command(*arguments, **options):
    for key, value in options.items():
        text = ",".join(map(str, np.atleast_1d(value).tolist()))
        arguments += (f"--{key.replace('_', '-')}={text}",)
    done = subprocess.run(
        [os.environ["PRM_EXECUTABLE"], *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, f"{arguments} exits {done.returncode}: {done.stderr}"
    return done.stdout


def build(case, world, **options):
    site = prm.Map(case.array_of(world.cells), world.side, world.origin, world.yaw, **case.reading)
    return prm.build(site, backend="cpu", **case.building | options)


def check_all(case, world, roadmap, stage):
    for check in CHECKS:
        check(case, world, roadmap, case.random(stage + check.__name__))


def save_and_load(case, world, roadmap, rng):
    """Python and the command line give the same routes from the file, on any number of threads."""
    roadmap.save("roadmap.h5")
    command("verify", "roadmap.h5")
    loaded = prm.load("roadmap.h5", backend="cpu", threads=1)
    assert_array_equal(loaded.nodes, roadmap.nodes)
    assert (loaded.graph != roadmap.graph).nnz == 0

    points = case.points(world, rng, 4)
    routes = plan_pairs(loaded, points, **case.planning)
    rows = [[*start, *goal] for start in points for goal in points]
    np.savetxt("queries.csv", rows, "%.17g", ",", header="sx,sy,sz,gx,gy,gz", comments="")
    lines = command("plan", "roadmap.h5", "--json", queries="queries.csv", **case.planning)
    for route, answer in zip(routes, map(json.loads, lines.splitlines()), strict=True):
        assert (answer["status"], answer["points"]) == (route.status, route.points.tolist())
    own = plan_pairs(roadmap, points, **case.planning)
    for others in (routes, plan_pairs(roadmap, points, threads=3, **case.planning)):
        for route, other in zip(own, others, strict=True):
            assert_same_route(route, other)
    return loaded


def change(case, world, rng):
    """The world after a random change, and the arguments of `update` that say so."""
    box = box_in(world.cells.shape, rng, 8)
    if case.waypoints is not None and rng.random() < 0.5:
        at = world.to_cells(rng.choice(case.waypoints)) + rng.uniform(-3, 3, 3)
        at = at.clip(0, np.subtract(world.cells.shape, 1)).astype(int)
        box = tuple(map(slice, at, np.minimum(at + rng.integers(1, 4, 3), world.cells.shape)))
    low, high = np.array([(along.start, along.stop) for along in box]).T
    cells = world.cells.copy()
    # A box lies along the world's axes, and so along those of a map that is not turned.
    kind = pick(rng, "patches", "map", *() if world.yaw else ("block", "block", "free"))
    differing = np.argwhere(cells != case.world.cells)
    if not world.yaw and len(differing) > 0 and rng.random() < 0.4:
        kind, at = "restore", rng.choice(differing)
        low = np.maximum(at - rng.integers(0, 6, 3), 0)
        high = np.minimum(at + rng.integers(1, 7, 3), cells.shape)
        box = tuple(map(slice, low, high))
    if kind == "patches":
        cells[box] = rng.random(high - low) < rng.random() ** 3
        patch = cells[box].T
        given = [(patch[0] if world.is_flat else patch, low)]
    elif kind == "map":
        cells[box] = rng.integers(2)
        given = case.array_of(cells)
    else:
        cells[box] = case.world.cells[box] if kind == "restore" else kind == "block"
        # Half of the boxes run between cell centres, so some have no thickness.
        inset = pick(rng, 0.3, 0.5)
        given = [world.to_world([low + inset, high - inset])]
    return replace(world, cells=cells), {kind: given}


def assert_like_a_fresh_build(case, world, roadmap):
    usable = np.flatnonzero(~roadmap.disabled)
    if case.building["store"] != "graph" and len(usable) > 0:
        fresh = build(case, world, nodes_from=roadmap.nodes[usable], connect="all", one_way=False)
        assert_array_equal(roadmap.N[np.ix_(usable, usable)], fresh.N, "N of a fresh build")


def run_pipeline(case):
    world, rng = case.world, case.random("pipeline")
    try:
        roadmap = build(case, world, waypoints=case.waypoints)
    except prm.InputError:
        if world.free_cells.any():
            raise
        return
    for stage in ("built", "updated", "updated again"):
        if stage != "built":
            world, arguments = change(case, world, rng)
            roadmap = roadmap.update(**arguments)
            assert_array_equal(
                np.reshape(roadmap.map.cells, world.cells.T.shape) == 0, world.cells.T == 0
            )
            assert_like_a_fresh_build(case, world, roadmap)
        check_all(case, world, roadmap, stage)
        if rng.random() < 0.4:
            roadmap = save_and_load(case, world, roadmap, rng)


class Pipelines(unittest.TestCase):
    def test_every_result_agrees_with_the_oracle(self):
        self.addCleanup(os.chdir, os.getcwd())
        warnings.simplefilter("ignore", prm.PrmWarning)
        for seed in chosen_seeds():
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                case = draw(seed)
                # A crash leaves no report, so the last such line names its seed.
                print(f"PRM_SEEDS={seed}", case.reading | case.building, case.planning, flush=True)
                with self.subTest(f"PRM_SEEDS={seed}"):
                    run_pipeline(case)
