"""Measures lanes between docks and the schedules of fleets. docs/fleets.md explains the tables."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import prm
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

DEPOT = Path(__file__).parents[2] / "data/depot.yaml"
ONE_CORE = {"backend": "cpu", "threads": 1}
LONG_TRIP_M = 10


def topology(room):
    """How many parts the room has, but for crumbs, and how many obstacles it lies around."""
    sizes = np.bincount(ndimage.label(room)[0].ravel())[1:]
    return np.count_nonzero(sizes > room.size / 2000), ndimage.label(~room)[1]


def place_docks(site, radius, count, rng):
    """Rows of x, y and yaw. Each faces an obstacle, and a robot on it closes no way."""
    side = site.resolution[0]
    free = np.pad(site.cells.reshape(site.cells.shape[-2:]) == 0, 1)
    cells, nearest = ndimage.distance_transform_edt(free, return_indices=True)
    regions = ndimage.label(cells * side > radius + 2 * side)[0]
    floor = regions == np.bincount(regions[regions > 0]).argmax()
    near = floor & (cells * side > 1.15 * radius) & (cells * side < 1.6 * radius)
    step = max(round(radius / side / 8), 1)
    room = np.pad(floor[::step, ::step], 1)
    rows, columns = (np.indices(room.shape) - 1) * step
    docks, whole = [], topology(room)
    places = rng.permutation(np.argwhere(near))
    while len(docks) < count and len(places) > 0:
        y, x = places[0]
        rest = room & (np.hypot(rows - y, columns - x) * side > 2.15 * radius)
        if fits := topology(rest) == whole:
            room = rest
            at = site.origin[:2] + (places[0, ::-1] - 0.5) * side
            docks.append([*at, np.arctan2(*(nearest[:, y, x] - (y, x)))])
        places = places[np.hypot(*(places - (y, x)).T) * side > (3.5 if fits else 0.3) * radius]
    return np.array(docks)


def passes_any(line, points, reach):
    starts, ways = line[:-1], np.diff(line, axis=0)
    offsets = points[:, None] - starts
    shares = ((offsets * ways).sum(2) / np.maximum((ways**2).sum(1), 1e-30)).clip(0, 1)
    return (np.linalg.norm(offsets - shares[..., None] * ways, axis=2) < reach).any()


def timed_fleet(roadmap, starts, goals):
    """The robots with a route, the CPU time, and their times of arrival over their lone trips."""
    begun = time.process_time()
    routes = roadmap.fleet(starts, goals)
    seconds = time.process_time() - begun
    routed = [k for k, route in enumerate(routes) if route]
    alone = roadmap.plan_many(starts[routed], goals[routed], on="roadmap").lengths.sum()
    return len(routed), seconds, sum(routes[k].times[-1] for k in routed) / alone


def measure_lanes(roadmap, radius, rng):
    nodes = roadmap.waypoints.nodes
    docks = roadmap.nodes[nodes]
    pairs = np.argwhere(~np.eye(len(docks), dtype=bool))
    ways = roadmap.plan_many(docks[pairs[:, 0]], docks[pairs[:, 1]])
    passing = [
        passes_any(way.points, np.delete(docks, pair, 0), 2 * radius)
        for way, pair in zip(ways, pairs, strict=True)
    ]
    free = roadmap.plan_many(docks[pairs[:, 0]], docks[pairs[:, 1]], on="map").lengths
    lengths = dijkstra(roadmap.graph, indices=nodes)[:, nodes][tuple(pairs.T)]
    stretch = (lengths / free)[free > LONG_TRIP_M].mean()
    tasks = [np.split(rng.permutation(docks)[: len(docks) // 2 * 2], 2) for _ in range(10)]
    routed, seconds, delay = np.transpose([timed_fleet(roadmap, *task) for task in tasks])
    return np.mean(passing), stretch, routed.min(), np.median(seconds), delay.mean()


def between_docks(path, radius, count):
    site = prm.Map.load(path)
    layouts = [place_docks(site, radius, count, np.random.default_rng(seed)) for seed in range(5)]
    print(f"{path.name}, radius {radius} m, layouts of {[*map(len, layouts)]} docks\n")
    print("| Lanes | Ways that pass a third dock | Stretch | Robots | Time | Delay |")
    print("|---|--:|--:|--:|--:|--:|")
    for one_way, columns in [(False, "x,y"), (False, "x,y,yaw"), (True, "x,y"), (True, "x,y,yaw")]:
        rows = []
        for docks in layouts:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder) / "docks.csv"
                table = docks[:, : len(columns.split(","))]
                np.savetxt(file, table, "%.6f", ",", header=columns, comments="")
                options = {"robot_radius": radius, "one_way": one_way, "waypoints": file}
                roadmap = prm.build(site, preset="lanes", **options, **ONE_CORE)
            rows.append(measure_lanes(roadmap, radius, np.random.default_rng(1)))
        passing, stretch, routed, seconds, delay = np.transpose(rows)
        print(
            f"| {'one-way' if one_way else 'two-way'}, docks as {columns} | {passing.mean():.1%} "
            f"| {stretch.mean():.3f} ({stretch.min():.2f} to {stretch.max():.2f}) "
            f"| {routed.min():.0f} | {1e3 * np.median(seconds):.1f} ms | {delay.mean():.2f} |"
        )


def on_open_floor(counts):
    options = {"robot_radius": 0.5, "sampler": "uniform", "connect": "knn:15", "store": "graph"}
    roadmap = prm.build(np.zeros((256, 256), np.int8), nodes=5000, **options, **ONE_CORE)
    print("\n5,000 nodes on an empty map of 256 x 256 m, radius 0.5 m\n")
    print("| Robots | With a route | Time | Delay |\n|--:|--:|--:|--:|")
    rng = np.random.default_rng(1)
    starts, goals = rng.permutation(roadmap.nodes), rng.permutation(roadmap.nodes)
    for count in counts:
        routed, seconds, delay = timed_fleet(roadmap, starts[:count], goals[:count])
        print(f"| {count:,} | {routed:,} | {seconds:.3g} s | {delay:.3f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", nargs="?", type=Path, default=DEPOT, help="2D, and not turned")
    parser.add_argument("--radius", type=float, default=0.3)
    parser.add_argument("--docks", type=int, default=40)
    parser.add_argument("--robots", type=int, nargs="*", default=[100, 1000, 2000])
    arguments = parser.parse_args()
    between_docks(arguments.map, arguments.radius, arguments.docks)
    on_open_floor(arguments.robots)
