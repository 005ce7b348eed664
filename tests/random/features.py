"""Draws a case: a map, a robot, options and points.

To add a feature, write a function with `@feature`. It gives prm the option and, if that changes
what is legal, tells the oracle's World. Each feature has random numbers of its own, so a new one
leaves the rest of every case as it was.
"""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from oracle import World

FEATURES = []


@dataclass
class Case:
    seed: int
    world: World = None
    doors: list = field(default_factory=list)  #: The middle of each, in cells, and its axis.
    reading: dict = field(default_factory=dict)  #: Keywords that say how to read the array.
    building: dict = field(default_factory=dict)
    planning: dict = field(default_factory=dict)
    waypoints: np.ndarray | None = None

    def random(self, purpose):
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def array_of(self, cells):
        """The oracle's cells as this case's user holds them."""
        axes = self.reading.get("axes", "yx" if self.world.is_flat else "zyx")
        array = (cells[..., 0] if self.world.is_flat else cells).transpose([*map("xyz".find, axes)])
        if "free_value" in self.reading:
            return np.where(array == 0, self.reading["free_value"], 0)
        if "threshold" in self.reading:
            return np.where(array < 0, np.nan, 0.2 + 0.7 * array)
        return array

    def points(self, world, rng, count):
        """Points anywhere, at cell centres, and facing each other through a door."""
        size = np.array(world.cells.shape)
        at = rng.uniform(-0.01, 1.01, (count, 3)) * size
        if len(free := np.argwhere(world.free_cells)) > 0:
            at[2:] = rng.choice(free, count - 2) + rng.uniform(0.01, 0.99, (count - 2, 3))
            at[2] = np.floor(at[2]) + 0.5
        if self.doors:
            middle, axis = self.doors[rng.integers(len(self.doors))]
            at[-2:] = middle
            at[-2:, axis] += (world.radius / world.side[axis] + rng.uniform(0.6, 3, 2)) * (-1, 1)
            # Whole cells need a point that lies in one cell beyond doubt.
            at[-2:] += 0 if world.continuous else 1e-3
        if world.is_flat:
            at[:, 2] = 0.5
        points = world.to_world(rng.permutation(at))
        if world.above_ground and len(free) > 0:
            for k in np.flatnonzero([world.may_be_lifted(point) for point in points]):
                points[k] = world.to_world(rng.choice(free) + 0.5)
        return points


def feature(chance):
    def add(function):
        FEATURES.append((chance, function))
        return function

    return add


def draw(seed):
    """The features apply in the order of this file. Files go to the current folder."""
    case = Case(seed)
    for chance, function in FEATURES:
        rng = case.random(function.__name__)
        if rng.random() < chance:
            function(case, rng)
    return case


def pick(rng, *values):
    return values[rng.integers(len(values))]


def box_in(shape, rng, longest):
    """A slice of the grid."""
    low = rng.integers(0, shape)
    high = np.minimum(low + rng.integers(1, longest + 1, 3), shape)
    return tuple(map(slice, low.tolist(), high.tolist()))


@feature(1)
def grid(case, rng):
    shape = pick(rng, (*rng.integers(16, 44, 2), 1), (*rng.integers(16, 44, 2), 1), None)
    shape = shape or rng.integers((10, 10, 3), (18, 18, 8))
    side = np.full(3, pick(rng, 1, 0.05, 0.1, 0.3))
    origin = pick(rng, 0, 1) * rng.uniform(-50, 50, 3).round(2)
    case.world = World(np.zeros(shape, np.int8), side.astype(float), origin)


@feature(0.2)
def oblong_cells(case, rng):
    case.world.side *= rng.choice([0.5, 1, 1.5], 3)


@feature(0.15)
def turned_map(case, rng):
    case.world.yaw = rng.uniform(-3, 3)


@feature(1)
def robot(case, rng):
    world = case.world
    cells = pick(rng, 0, 0.5, 1, 1.5, rng.uniform(0.1, 1.2), rng.uniform(1, 2.6))
    world.radius = float(cells * world.side[:2].min() * (1 if world.is_flat else 0.7))
    world.continuous = bool(rng.random() < 0.6)
    case.building |= {"robot_radius": world.radius, "continuous": world.continuous}


@feature(1)
def border(case, rng):
    case.world.sides_are_walls = bool(rng.random() < 0.6)
    case.building["border"] = "walls" if case.world.sides_are_walls else "open"


@feature(0.3)
def flat_robot(case, rng):
    world = case.world
    if world.radius > 0 and not world.is_flat:
        world.vertical_radius = case.building["vertical_radius"] = world.radius * rng.uniform(
            0.3, 1
        )


@feature(0.7)
def boxes(case, rng):
    cells = case.world.cells
    for _ in range(rng.integers(1, 10)):
        cells[box_in(cells.shape, rng, 6)] = 1


@feature(0.3)
def speckles(case, rng):
    world = case.world
    share = rng.uniform(0.02, 0.25) / (1 + 2 * world.radius / world.side.min()) ** 2
    world.cells[rng.random(world.cells.shape) < share] = 1


@feature(0.8)
def walls_with_tight_doors(case, rng):
    world = case.world
    size = np.array(world.cells.shape)
    radii = np.array([world.radius, world.radius, world.vertical_radius or world.radius])
    fitting = np.ceil(2 * radii / world.side - 1e-9)
    if not world.continuous:
        fitting = 2 * np.ceil(radii / world.side - 1e-9) + 1
    for axis in rng.integers(0, 2, rng.integers(1, 3)):
        width = (fitting + rng.choice([-1, 0, 0, 0, 1, 2], 3)).clip(1, size).astype(int)
        width[axis] = rng.integers(1, 3)
        low = rng.integers(0, size - width + 1)
        low[axis] = rng.integers(size[axis] // 3, 2 * size[axis] // 3)
        door = tuple(map(slice, low, low + width))
        world.cells[tuple(door[k] if k == axis else slice(None) for k in range(3))] = 1
        world.cells[door] = 0
        case.doors.append((low + width / 2, axis))


@feature(0.25)
def unknown_space(case, rng):
    world = case.world
    world.cells[box_in(world.cells.shape, rng, 12)] = -1
    world.unknown_is_free = bool(rng.random() < 0.5)
    case.building["unknown"] = "free" if world.unknown_is_free else "blocked"


@feature(0.3)
def axes(case, rng):
    case.reading["axes"] = "".join(rng.permutation(list("xy" if case.world.is_flat else "xyz")))


@feature(0.3)
def values(case, rng):
    has_unknown = (case.world.cells < 0).any()
    case.reading |= {"threshold": 0.5} if has_unknown or rng.random() < 0.5 else {"free_value": 255}


def add_zone(case, x, y, **properties):
    """Over these slices of the columns."""
    west, east, south, north = x.start + 0.2, x.stop - 0.2, y.start + 0.2, y.stop - 0.2
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    ring = case.world.to_world(np.c_[corners, np.zeros(5)])[:, :2].tolist()
    polygon = {"type": "Polygon", "coordinates": [ring]}
    zone = {"type": "Feature", "crs": "map", "properties": properties, "geometry": polygon}
    files = case.building.setdefault("keep_out", [])
    files.append(f"zone{len(files)}.geojson")
    Path(files[-1]).write_text(json.dumps(zone))


@feature(0.2)
def keep_out(case, rng):
    x, y, _ = box_in(case.world.cells.shape, rng, 8)
    case.world.zones.append((x, y))
    add_zone(case, x, y)


@feature(0.3)
def zone_above_the_ground(case, rng):
    x, y, _ = box_in(case.world.cells.shape, rng, 12)
    low, high = np.sort(rng.integers(0, 3, 2))
    case.world.zones_on_ground.append(((x, y), np.arange(low, high + 1)))
    side = case.world.side[2]
    add_zone(case, x, y, min_agl=(low + 0.2) * side, max_agl=(high + 0.8) * side)


@feature(0.3)
def altitude(case, rng):
    world = case.world
    if not world.is_flat:
        layers = rng.uniform(0, 1.4), world.cells.shape[2] - rng.uniform(0, 1.4)
        world.altitude = tuple((world.origin[2] + np.multiply(layers, world.side[2])).tolist())
        case.building["altitude"] = world.altitude


@feature(0.4)
def above_ground(case, rng):
    world = case.world
    if not world.is_flat:
        low = rng.uniform(0, 1.5)
        layers = np.array([low, low + rng.uniform(2.01, 5)])
        world.above_ground = case.building["above_ground"] = (*(layers * world.side[2]).tolist(),)


@feature(1)
def nodes(case, rng):
    case.building |= {
        "nodes": int(rng.integers(1, 40)),
        "seed": int(rng.integers(1000)),
        "sampler": pick(rng, "mix", "mix", "uniform", "halton"),
        "store": pick(rng, "matrices", "both", "graph"),
    }


@feature(0.4)
def sparse_graph(case, rng):
    if case.building["store"] != "matrices":
        reach = rng.uniform(3, 12) * case.world.side[0]
        case.building["connect"] = pick(rng, f"knn:{rng.integers(1, 9)}", f"radius:{reach}")


@feature(0.2)
def lanes(case, rng):
    if case.world.is_flat and case.world.continuous:
        case.building |= {"connect": "lanes", "store": pick(rng, "graph", "both")}


@feature(0.5)
def one_way(case, rng):
    if case.building.get("connect") == "lanes":
        case.building["one_way"] = True


@feature(0.2)
def snap(case, rng):
    case.building["snap"] = case.planning["snap"] = rng.uniform(0.5, 3) * case.world.side[0]


@feature(0.25)
def clearance(case, rng):
    options = pick(rng, case.building, case.planning)
    options["clearance"] = rng.uniform(0.2, 2) * case.world.side[0]


@feature(1)
def where_routes_run(case, rng):
    """That of the build serves the waypoints. Each check says where its own routes run."""
    may_follow = "clearance" not in case.building
    case.building["on"] = "roadmap" if may_follow and rng.random() < 0.3 else "map"
    case.planning["on"] = "map"


@feature(0.3)
def curves(case, rng):
    step = rng.uniform(0.3, 2) * case.world.side[0]
    case.planning |= pick(rng, {"smooth": True}, {"step": step}, {"speed": 2, "acceleration": 1})


@feature(0.7)
def waypoints(case, rng):
    case.waypoints = case.points(case.world, rng, 6)[: rng.integers(2, 7)]
    case.building["closed_tour"] = bool(rng.random() < 0.5)


@feature(0.3)
def keep_order(case, rng):
    case.building["keep_order"] = True
