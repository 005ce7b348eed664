"""Random pipelines of vehicles. PRM_SEEDS chooses the seeds, as for the others."""

import itertools
import json
import os
import tempfile
import unittest
import warnings
from dataclasses import replace

import numpy as np
import prm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from test_pipelines import chosen_seeds, command
from vehicle_oracle import Site, forward_paths, turned

QUICK_SEEDS = "0-11"
# In cells, as the manual states them.
NEAR_MISS = 0.4
ROOM_TO_SPARE = 1.5


def draw_footprint(rng):
    """In cells: a rectangle, a star or a pair of forks, with the pivot anywhere near."""
    x, y = rng.uniform(3, 8), rng.uniform(1.5, 4)
    angles = np.linspace(0, 2 * np.pi, rng.integers(3, 9), endpoint=False)
    shapes = [
        [(x, y), (-x, y), (-x, -y), (x, -y)],
        np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(2, 7, (len(angles), 1)),
        [(x, y), (-x, y), (-x, -y), (x, -y), (x, -y / 2), (0, -y / 2), (0, y / 2), (x, y / 2)],
    ]
    corners = np.array(shapes[rng.integers(3)])[:: rng.choice([1, -1])]
    return corners + rng.choice([0, 1]) * rng.uniform(-1, 1, 2) * [x, 1]


def draw_site(rng, blocked):
    side = rng.choice([0.05, 0.13, 1])
    return Site(
        blocked,
        draw_footprint(rng) * side,
        side,
        tuple(rng.uniform(-50, 50, 2)),
        rng.choice([0, rng.uniform(-3, 3)]),
        padding=rng.choice([0, rng.uniform(0, 1.5)]) * side,
        turning_radius=rng.choice([0, rng.uniform(3, 14)]) * side,
    )


def build(site, **options):
    cells = prm.Map(site.blocked, site.side, site.origin, site.yaw)
    return prm.build(
        cells,
        backend="cpu",
        footprint=site.footprint,
        robot_radius=site.padding,
        turning_radius=site.turning_radius,
        forward_only=site.forward_only,
        **options,
    )


def poses_of(roadmap):
    return np.c_[roadmap.nodes[:, :2], roadmap.yaws]


def check_matrices(site, roadmap, rng):
    poses = poses_of(roadmap)
    usable = np.flatnonzero(~roadmap.disabled)
    free = np.argwhere((roadmap.N == 0) & (roadmap.D > 0))
    assert roadmap.edge_count == (roadmap.N == 0).sum() - len(poses)
    for i, j in [*rng.permutation(free)[:25], *rng.choice(usable, (25, 2))]:
        if np.array_equal(poses[i, :2], poses[j, :2]):
            continue
        paths = forward_paths(poses[i], poses[j], site.turning_radius)
        assert_allclose(roadmap.D[i, j], sum(length for length, _ in paths[0]), 1e-5)
        ways = [site.along(poses[i], path) for path in paths]
        is_tight = any(site.is_tight(way, NEAR_MISS) for way in ways)
        assert is_tight if roadmap.N[i, j] else any(map(site.is_clear, ways)), (i, j)


def check_routes(site, roadmap, rng):
    ends = rng.permutation(poses_of(roadmap)[~roadmap.disabled])[:3]
    style = [{}, {"on": "roadmap"}, {"clearance": site.side}, {"speed": 2, "acceleration": 1}]
    style = style[rng.integers(len(style))]
    lengths = roadmap.matrix(ends)
    for (i, start), (j, goal) in itertools.product(enumerate(ends), repeat=2):
        assert_allclose(lengths[i, j], roadmap.plan(start, goal).length, 1e-6)
        goal = goal[: rng.choice([2, 3, 3])]
        route = roadmap.plan(start, goal, **style)
        if route:
            site.check(route, start, goal)
            assert roadmap.verify_path(route) and roadmap.is_free(route)
            assert route.times is None or (np.diff(route.times) > 0).all()
        else:
            assert route.status in ("disconnected", "not_found", "no_roadmap_route"), route
    tour = roadmap.tour(ends, closed=True)
    site.check(tour, ends[tour.order[0]], ends[tour.order[0]])


def check_the_file(roadmap, rng):
    roadmap.save("roadmap.h5")
    command("verify", "roadmap.h5")
    assert_array_equal(prm.load("roadmap.h5").D, roadmap.D)
    queries = rng.choice(poses_of(roadmap), (4, 2))
    np.savetxt("queries.csv", queries.reshape(-1, 6), "%.17g", ",")
    lines = command("plan", "roadmap.h5", "--json", queries="queries.csv", threads=1)
    for (start, goal), answer in zip(queries, map(json.loads, lines.splitlines()), strict=True):
        route = roadmap.plan(start, goal)
        assert (answer["status"], answer["points"]) == (route.status, route.points.tolist())


def run_pipeline(rng):
    blocked = rng.random((70, 90)) < 0.0005
    for x, y, width, height in rng.integers([0, 0, 1, 1], [90, 70, 14, 14], (rng.integers(7), 4)):
        blocked[y : y + height, x : x + width] = True
    site = replace(draw_site(rng, blocked), forward_only=bool(rng.random() < 0.25))
    stops = np.c_[site.to_world(rng.uniform(10, 60, (3, 2))), rng.uniform(-3, 3, 3)]
    roadmap = build(site, nodes=120, waypoints=stops, reverse_cost=rng.choice([1, 2, 10]))
    for _ in range(2):
        check_matrices(site, roadmap, rng)
        check_routes(site, roadmap, rng)
        for i, j in itertools.permutations(range(len(stops)), 2):
            stored = roadmap.waypoints.route(i, j)
            assert len(stored) == 0 or site.is_clear(stored)
        check_the_file(roadmap, rng)
        x, y = rng.integers(60, size=2)
        blocked = site.blocked.copy()
        blocked[y : y + 9, x : x + 9] = rng.integers(2)
        site = replace(site, blocked=blocked)
        roadmap = roadmap.update(map=blocked)


def run_tunnel(rng):
    """The map is blocked but for what a random manoeuvre sweeps, and a little room around that."""
    site = draw_site(rng, np.zeros((200, 200), bool))
    bends = []
    for length in rng.uniform(4, 14, 6) * rng.choice([1, 1, -1], 6) * site.side:
        steer = rng.choice([-1, 0, 1])
        on_the_spot = (0, rng.uniform(-2, 2)) if steer else (length, 0)
        radius = site.turning_radius
        bends.append((length, steer * length / radius) if radius else on_the_spot)
    way = site.along([*site.to_world([100, 100]), rng.uniform(-3, 3)], bends)
    way[:, 2] = turned(way[:, 2])
    swept = np.zeros((800, 800), bool)
    at = 4 * site.outlines_in_cells(site.densely(way))
    swept[at.imag.astype(int), at.real.astype(int)] = True
    away = ndimage.distance_transform_edt(~ndimage.binary_fill_holes(swept)) / 4
    room = ROOM_TO_SPARE + site.padding / site.side + 0.1
    site = replace(site, blocked=away.reshape(200, 4, 200, 4).min((1, 3)) > room)
    roadmap = build(site, nodes=20, waypoints=way[[0, -1]])
    site.check(roadmap.plan(way[0], way[-1]), way[0], way[-1])


class Vehicles(unittest.TestCase):
    def for_each_seed(self, run):
        self.addCleanup(os.chdir, os.getcwd())
        warnings.simplefilter("ignore", prm.PrmWarning)
        for seed in chosen_seeds(QUICK_SEEDS):
            with tempfile.TemporaryDirectory() as folder, self.subTest(f"PRM_SEEDS={seed}"):
                os.chdir(folder)
                run(np.random.default_rng(seed))

    def test_every_result_agrees_with_the_oracle(self):
        self.for_each_seed(run_pipeline)

    def test_a_way_with_room_to_spare_is_found(self):
        self.for_each_seed(run_tunnel)
