"""What must hold of every roadmap, whether it was built, loaded or updated.

To add a check, write a function with `@check`. It gets the case, the oracle's world as it is now,
the roadmap and random numbers of its own.
"""

import csv
import itertools
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from schedules import assert_apart_on_time, drive_by_the_lists
from scipy.io import loadmat
from scipy.sparse.csgraph import dijkstra

CHECKS = []
#: A plain route may be this much longer than the best by grid steps, besides two cells.
LONGEST = 1.2


def check(function):
    CHECKS.append(function)
    return function


def length_of(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


def assert_drivable(world, line, length):
    fault = world.fault_of(line)
    assert fault is None, f"{fault}: {line.tolist()}"
    assert math.isclose(length, length_of(line), rel_tol=1e-6, abs_tol=1e-9), length


def assert_transitive(reaches):
    assert_array_equal(reaches, reaches.T, "A reaches B, and B does not reach A")
    assert_array_equal(reaches @ reaches, reaches, "A reaches B and C, and B does not reach C")


def assert_same_route(one, other):
    assert (one.status, one.points.tolist()) == (other.status, other.points.tolist()), (one, other)


def plan_pairs(roadmap, points, **options):
    """The routes from each point to each, in rows."""
    starts, goals = np.repeat(points, len(points), 0), np.tile(points, (len(points), 1))
    return roadmap.plan_many(starts, goals, **options)


def edges_of(roadmap):
    """A row of two nodes for each edge, the lower first, in order."""
    pairs = np.transpose(roadmap.graph.nonzero())
    return np.unique(np.sort(pairs), axis=0)


def table_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@check
def the_map_is_the_users(case, world, roadmap, rng):
    assert_array_equal(roadmap.map.cells.T.reshape(world.cells.shape), world.cells)


@check
def nodes_and_edges_are_free(case, world, roadmap, rng):
    nodes, count = roadmap.nodes, len(roadmap.nodes)
    assert_allclose(nodes, world.to_world(roadmap.cells + 0.5), atol=1e-9)
    assert_array_equal(roadmap.disabled, ~world.free_cells[tuple(roadmap.cells.T)])
    edges = edges_of(roadmap)
    assert roadmap.edge_count == len(edges)
    assert not world.collides(nodes[edges[:, 0]], nodes[edges[:, 1]]).any(), "an edge collides"

    pairs = np.transpose(np.triu_indices(count, 1))
    if len(pairs) > 1500:
        pairs = pairs[np.sort(rng.choice(len(pairs), 1500, replace=False))]
    a, b = pairs.T
    collides = world.collides(nodes[a], nodes[b])
    distances = np.linalg.norm(nodes[a] - nodes[b], axis=1)
    if case.building["store"] != "graph":
        assert_array_equal(roadmap.N, roadmap.N.T)
        assert_array_equal(roadmap.N[a, b], collides, "N")
        assert_allclose(roadmap.D[a, b], distances, rtol=1e-6)
    rule, _, reach = case.building.get("connect", "all:inf").partition(":")
    if rule in ("all", "radius"):
        is_edge = roadmap.graph.toarray()[a, b] > 0
        assert_array_equal(is_edge, ~collides & (distances <= float(reach)), "the graph")


def fault_of_end(world, point):
    if not world.holds(point):
        return "outside"
    return None if world.admits(point) else "blocked"


def statuses_allowed(world, start_fault, goal_fault, sure_length):
    if start_fault or goal_fault:
        return [f"start_{start_fault}" if start_fault else f"goal_{goal_fault}"]
    if np.isfinite(sure_length):
        return ["ok"]
    return ["ok", "disconnected"] if world.continuous else ["disconnected"]


@check
def plain_routes_are_safe_complete_and_short(case, world, roadmap, rng):
    points = case.points(world, rng, 6)
    routes = plan_pairs(roadmap, points, clearance=0, on="map")
    sure = world.sure_lengths(points)
    faults = [fault_of_end(world, point) for point in points]
    for route, ((i, j), way) in zip(routes, np.ndenumerate(sure), strict=True):
        start, goal = points[[i, j]].tolist()
        query = f"{route} from {start} to {goal}, where a way has {way} m"
        assert route.status in statuses_allowed(world, faults[i], faults[j], way), query
        if route:
            assert np.abs(route.points[[0, -1]] - [start, goal]).max() < 1e-9, query
            assert_drivable(world, route.points, route.length)
            assert route.length <= LONGEST * way + 2 * np.linalg.norm(world.side), query

    reaches = np.isfinite(routes.lengths).reshape(sure.shape)
    assert_transitive(reaches)
    lengths = roadmap.matrix(points, on="map")
    longest = LONGEST * routes.lengths.reshape(sure.shape) + 2 * np.linalg.norm(world.side)
    assert (lengths <= longest).all(), "an entry is a detour"
    assert_array_equal(np.isfinite(lengths), reaches, "matrix and plan disagree")
    assert (lengths >= np.linalg.norm(points - points[:, None], axis=2) * (1 - 1e-6)).all()


@check
def styled_routes_are_safe(case, world, roadmap, rng):
    points = case.points(world, rng, 5)
    starts, goals = points, np.roll(points, 1, 0)
    snap = case.planning.get("snap", 0)
    plain = roadmap.plan_many(starts, goals, snap=snap, clearance=0, on="map")
    routes = roadmap.plan_many(starts, goals, **case.planning)
    for route, other, start, goal in zip(routes, plain, starts, goals, strict=True):
        assert route.status == other.status, "a style changed a status"
        assert_same_route(route, roadmap.plan(start, goal, **case.planning))
        if not route:
            continue
        assert_drivable(world, route.points, route.length)
        assert roadmap.verify_path(route) and roadmap.is_free(route)
        moved = np.linalg.norm(route.points[[0, -1]] - [start, goal], axis=1)
        assert_allclose(moved, [route.start_snap, route.goal_snap], atol=1e-9)
        assert moved.max() <= snap + 1e-9
        steps = np.linalg.norm(np.diff(route.points, axis=0), axis=1)
        assert (steps <= case.planning.get("step", np.inf) * (1 + 1e-9)).all()
        if "speed" in case.planning:
            assert (steps <= np.diff(route.times) * case.planning["speed"] * (1 + 1e-6)).all()


@check
def routes_on_the_roadmap_are_safe_and_scipys(case, world, roadmap, rng):
    usable = np.flatnonzero(~roadmap.disabled)
    nodes = rng.choice(usable, min(len(usable), 3), replace=False)
    points = np.r_[roadmap.nodes[nodes], case.points(world, rng, 4)]
    routes = plan_pairs(roadmap, points, on="roadmap")
    costs = np.reshape([route.cost if route else np.inf for route in routes], (len(points), -1))
    tolerance = {"rtol": 1e-4, "atol": 1e-4 * world.side.min()}
    assert_allclose(roadmap.matrix(points, on="roadmap"), costs, **tolerance)
    if len(np.unique(roadmap.nodes, axis=0)) == len(roadmap.nodes):
        best = dijkstra(roadmap.graph, indices=nodes)[:, nodes]
        assert_allclose(costs[: len(nodes), : len(nodes)], best, **tolerance)
    stored = roadmap.graph.tocoo()
    edges = set(zip(stored.row.tolist(), stored.col.tolist(), strict=True))
    smooth = plan_pairs(roadmap, points, on="roadmap", smooth=True)
    on_map = plan_pairs(roadmap, points, on="map", clearance=0)
    for route, curve, free in zip(routes, smooth, on_map, strict=True):
        if route:
            assert_drivable(world, route.points, route.length)
            assert_drivable(world, curve.points, curve.length)
            assert set(itertools.pairwise(route.nodes.tolist())) <= edges, "it leaves the edges"
        else:
            assert route.status == ("no_roadmap_route" if free else free.status)


def stops_in_reach(lengths):
    """The usable stops that have routes from and to all such that come before them."""
    stops = []
    for stop in np.flatnonzero(np.isfinite(lengths.diagonal())):
        if np.isfinite(lengths[stops, stop] + lengths[stop, stops]).all():
            stops.append(stop)
    return np.array(stops, int)


@check
def a_tour_is_a_safe_route_by_all_that_it_can_reach(case, world, roadmap, rng):
    stops, closed = case.points(world, rng, 5), bool(rng.integers(2))
    style = {key: value for key, value in case.planning.items() if key != "snap"}
    keep_order = case.building.get("keep_order")
    tour = roadmap.tour(stops, closed, keep_order=keep_order, **style)
    order = tour.order if keep_order else np.sort(tour.order)
    assert_array_equal(order, stops_in_reach(roadmap.matrix(stops, on="map")))
    assert bool(tour) == (len(tour.order) > 0)
    if tour:
        assert_drivable(world, tour.points, tour.length)
        assert_allclose(tour.points[[0, -1]], stops[tour.order[[0, 0 if closed else -1]]])
        for stop in stops[tour.order]:
            assert np.linalg.norm(tour.points - stop, axis=1).min() < 1e-9, "a stop is missed"


@check
def waypoints_have_their_routes_and_the_best_order(case, world, roadmap, rng):
    if case.waypoints is None:
        return
    stops = roadmap.waypoints
    reaches = np.isfinite(stops.lengths)
    if case.building["on"] == "map":
        assert_transitive(reaches)
    planned = np.isfinite(plan_pairs(roadmap, stops.points).lengths).reshape(reaches.shape)
    same = np.ix_(*2 * [[not world.may_be_lifted(point) for point in stops.points]])
    assert_array_equal(reaches[same], planned[same])
    for i, j in np.argwhere(np.triu(reaches, 1)):
        line = stops.route(i, j)
        assert_allclose(line[[0, -1]], stops.points[[i, j]], atol=1e-9)
        assert_drivable(world, line, stops.lengths[i, j])

    def length_by(order):
        order = [*order, *order[: stops.closed]]
        return stops.lengths[order[:-1], order[1:]].sum()

    reached = stops_in_reach(stops.lengths).tolist()
    assert sorted(stops.order) == reached
    if reached:
        rests = itertools.permutations(reached[1:])
        if case.building.get("keep_order"):
            assert list(stops.order) == reached
            rests = [reached[1:]]
        best = min(length_by([reached[0], *rest]) for rest in rests)
        assert_allclose([length_by(stops.order), stops.tour_length], best, rtol=1e-5)


@check
def exports_hold_the_roadmap(case, world, roadmap, rng):
    name = rng.choice(["edges.csv", "tour.csv", "graph.graphml", "all.mat"])
    if name == "tour.csv":
        if case.waypoints is not None and len(roadmap.waypoints.order) > 1:
            roadmap.export(name, table="tour")
            line = np.array([[row[axis] for axis in "xyz"] for row in table_of(name)], float)
            assert_drivable(world, line, roadmap.waypoints.tour_length)
        return
    roadmap.export(name)
    if name == "edges.csv":
        edges = [(row["from"], row["to"]) for row in table_of(name)]
    elif name == "graph.graphml":
        found = ElementTree.parse(name).iterfind(".//{*}edge")
        edges = [(edge.get("source"), edge.get("target")) for edge in found]
    else:
        variables = loadmat(name)
        assert_array_equal(variables["positions"], roadmap.nodes)
        edges = variables["edges"] - 1
    edges = np.array(edges, int).reshape(-1, 2)
    if case.building.get("one_way"):
        edges = np.unique(np.sort(edges), axis=0)
    assert_array_equal(edges, edges_of(roadmap))


@check
def layouts_hold_each_direction(case, world, roadmap, rng):
    if not world.is_flat or roadmap.edge_count == 0:
        return
    roadmap.export("layout.lif")
    (layout,) = json.loads(Path("layout.lif").read_text())["layouts"]
    edges = sorted([int(edge["startNodeId"]), int(edge["endNodeId"])] for edge in layout["edges"])
    assert edges == sorted(np.transpose(roadmap.graph.nonzero()).tolist())


@check
def a_fleet_never_collides(case, world, roadmap, rng):
    if world.radius == 0:
        return
    radii = np.array([world.radius, world.radius, world.vertical_radius or world.radius])
    starts = []
    points = case.points(world, rng, 6)
    # A node that an update has buried would start above its place, perhaps in another robot.
    nodes = [node for node in rng.permutation(roadmap.nodes)[:4] if not world.may_be_lifted(node)]
    for point in [*points, *nodes]:
        if all(np.linalg.norm((point - other) / radii) > 2.001 for other in starts):
            starts.append(point)
    goals = np.r_[starts[1:], case.points(world, rng, 3)[:1]] if len(starts) > 1 else starts
    speed = rng.uniform(0.5, 2)
    routes = roadmap.fleet(starts, goals, speed=speed)
    alone = roadmap.plan_many(starts, goals, on="roadmap", clearance=0)
    for route, other in zip(routes, alone, strict=True):
        assert route.status in ((other.status, "no_schedule") if other else (other.status,))
        if route:
            assert_drivable(world, route.points, route.length)
            assert_allclose(route.points[[0, -1]], other.points[[0, -1]], atol=1e-9)
    assert_apart_on_time(routes, radii, speed)
    drive_by_the_lists(routes, radii, rng)
    (lone,) = roadmap.fleet(starts[-1:], goals[-1:])
    assert lone.status == alone[-1].status
    if alone[-1]:
        assert_allclose(lone.times[-1], alone[-1].cost, rtol=1e-4, atol=1e-4 * world.side.min())
