"""What is true of a map and a robot, worked out slowly and with none of prm's code."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import ndimage, sparse

#: A distance this much short of the radius, relatively, still counts as the radius.
ROUNDING = 1e-8
#: A line that comes this near to a box, in metres, touches it.
TOUCH = 1e-12


def segment_to_box(start, end, low, high):
    """The distance from each segment to the box of its row.

    Its square is a quadratic between the places where the segment crosses a face's plane.
    """
    way = end - start
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = np.c_[(low - start) / way, (high - start) / way]
    ends = np.tile([0.0, 1.0], (len(start), 1))
    cuts = np.sort(np.c_[np.nan_to_num(crossings).clip(0, 1), ends])[:, :, None]
    start, way, low, high = (rows[:, None] for rows in (start, way, low, high))

    def gap(t):
        at = start + t * way
        return at - at.clip(low, high)

    middles = (cuts[:, :-1] + cuts[:, 1:]) / 2
    slope = way * (gap(middles) != 0)
    steepness = np.maximum((slope**2).sum(2, keepdims=True), 1e-300)
    nearest = middles - (gap(middles) * slope).sum(2, keepdims=True) / steepness
    return np.linalg.norm(gap(nearest.clip(cuts[:, :-1], cuts[:, 1:])), axis=2).min(1)


def step_graph(free, pitch):
    """Joins each free point of a grid to its 26 neighbours, where the box between them is free."""
    index = np.arange(free.size).reshape(free.shape)
    padded = np.pad(free, 1)
    edges = []
    for step in itertools.product((-1, 0, 1), repeat=3):
        if step <= (0, 0, 0):
            continue
        is_open = free.copy()
        for corner in itertools.product(*({0, along} for along in step)):
            is_open &= np.roll(padded, np.negative(corner), (0, 1, 2))[1:-1, 1:-1, 1:-1]
        first = index[is_open]
        second = first + np.dot(step, index.strides) // index.itemsize
        edges.append((np.full(len(first), np.linalg.norm(step * pitch)), first, second))
    lengths, rows, columns = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_matrix((lengths, (rows, columns)), (free.size, free.size))


@dataclass
class World:
    """A map with a robot. Grids are indexed [x, y, z]. Change a copy once it has been asked."""

    cells: np.ndarray  #: 0 free, 1 blocked, -1 unknown.
    side: np.ndarray
    origin: np.ndarray
    yaw: float = 0
    radius: float = 0
    vertical_radius: float | None = None
    continuous: bool = False
    unknown_is_free: bool = False
    sides_are_walls: bool = False
    altitude: tuple = (-np.inf, np.inf)
    above_ground: tuple | None = None
    zones: list = field(default_factory=list)  #: Each is a slice of the grid.
    #: Each is a slice of the columns, and the layers over their ground that it covers.
    zones_on_ground: list = field(default_factory=list)

    @property
    def is_flat(self):
        return self.cells.shape[2] == 1

    def to_world(self, in_cells):
        return (np.asarray(in_cells) * self.side) @ self._turn.T + self.origin

    def to_cells(self, points):
        return (np.asarray(points) - self.origin) @ self._turn / self.side

    @cached_property
    def obstacles(self):
        blocked = self.cells > 0 if self.unknown_is_free else self.cells != 0
        for zone in self.zones:
            blocked[zone] = True
        for columns, layers in self.zones_on_ground:
            stacks = self.cells[columns]
            standing = np.logical_and.accumulate(stacks != 0, axis=2)
            z = np.arange(stacks.shape[2])
            top = np.where(standing & (stacks > 0), z + 1, 0).max(axis=2, keepdims=True)
            ground = np.where(top > 0, top, standing.sum(axis=2, keepdims=True))
            is_unknown = (stacks < 0).all(axis=2, keepdims=True)
            blocked[columns] |= self.is_flat | is_unknown | np.isin(z - ground, layers)
        return blocked

    @cached_property
    def free_cells(self):
        """The cells that may hold a node."""
        centres = self.to_world(np.argwhere(np.ones_like(self.cells)) + 0.5)
        allowed = self._allows_height(centres).reshape(self.cells.shape) & self._cells_in_band
        if self.continuous:
            return allowed & self._has_room(self._room[1::2, 1::2, 1::2])
        # A box is nearest to another at one of its corners.
        corners = np.lib.stride_tricks.sliding_window_view(self._room[::2, ::2, ::2], (2, 2, 2))
        return allowed & ~self.obstacles & (corners.min((3, 4, 5)) >= self.radius * (1 - ROUNDING))

    def holds(self, point):
        at = self.to_cells(point)
        return bool(((at >= 0) & (at < self.cells.shape)).all())

    def admits(self, point):
        """Whether a route may begin at this point of the map."""
        if not self._allows_height(point):
            return False
        if self.continuous:
            # A point on the side between two columns is in the upper one.
            nudged = self.to_world(self.to_cells([point]) + (1e-7, 1e-7, 0))
            has_room = self._has_room(self._least_room([point], [point]))[0]
            return bool(has_room) and not self._leaves_band(nudged, 0)
        return self.free_cells[tuple(self.to_cells(point).astype(int))]

    def may_be_lifted(self, point):
        """Whether prm may take the point for a place to take off from, and begin above it."""
        return self.above_ground is not None and not (self.holds(point) and self.admits(point))

    def collides(self, starts, ends):
        """N of segments between cell centres."""
        if self.continuous:
            leaves = self._distances(starts, ends, ~self._cells_in_band, np.ones(3), 0) < 1e-9
            return leaves | ~self._has_room(self._least_room(starts, ends))
        return self._distances(starts, ends, ~self.free_cells, np.ones(3), 0) < 1e-9

    def fault_of(self, line):
        """Why the robot cannot follow a line of points, or None."""
        at = self.to_cells(line)
        if (at < -1e-9).any() or (at > np.add(self.cells.shape, 1e-9)).any():
            return "it leaves the map"
        if not self._allows_height(line).all():
            return "it leaves the altitude"
        if self._leaves_band(line, 1e-6):
            return "it leaves the heights above the ground"
        room = self._least_room(line, np.r_[line[1:], line[-1:]]).min()
        return None if self._has_room(room) else f"it passes {room} m from an obstacle"

    def sure_lengths(self, points):
        """Between each two points, the length of a way that prm must find, or else infinity.

        With whole cells it is infinite only where there is no way at all.
        """
        if self.continuous:
            spare = (0.4 * self._scale[:2] if self.is_flat else 0.9 * self._scale).max()
            free, at = self._roomy_points(spare), np.round(2 * self.to_cells(points))
            pitch, first = self.side / 2, 0
        else:
            free, at = self.free_cells, np.floor(self.to_cells(points))
            pitch, first = self.side, 0.5
        at = at.clip(0, np.subtract(free.shape, 1)).astype(int)
        entries = self.to_world((at + first) * pitch / self.side)
        usable = np.array([self.holds(point) and self.admits(point) for point in points])
        usable &= free[tuple(at.T)]
        if self.continuous:
            usable &= self._least_room(points, entries, spare) >= self.radius + spare
        vertices = np.ravel_multi_index(at.T, free.shape)
        ways = sparse.csgraph.dijkstra(step_graph(free, pitch), False, vertices)[:, vertices]
        joins = np.where(usable, np.linalg.norm(points - entries, axis=1), np.inf)
        return ways + joins + joins[:, None]

    @property
    def _turn(self):
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])

    @property
    def _scale(self):
        """A cell's sides in the space in which the robot is a ball."""
        return self.side * (1, 1, self.radius / self.vertical_radius if self.vertical_radius else 1)

    @cached_property
    def _room(self):
        """The distance to an obstacle from each point of a grid of half cells."""
        touches = np.zeros(2 * np.array(self.cells.shape) + 1, bool)
        touches[1::2, 1::2, 1::2] = self.obstacles
        touches = ndimage.binary_dilation(touches, np.ones((3, 3, 3)))
        if self.sides_are_walls and self.radius > 0:
            touches[[0, -1]] = touches[:, [0, -1]] = True
        if not touches.any():
            return np.full(touches.shape, np.inf)
        return ndimage.distance_transform_edt(~touches, self._scale / 2)

    def _roomy_points(self, spare):
        """The points of that grid with room to spare, among the layers that may hold nodes."""
        layers = np.arange(self._room.shape[2])
        heights = self.to_world(np.outer(layers / 2, (0, 0, 1)))
        allowed = layers[(layers % 2 == 1) & self._allows_height(heights)]
        between = (layers >= allowed.min(initial=len(layers))) & (layers <= allowed.max(initial=0))
        outside = np.zeros(self._room.shape, bool)
        outside[1::2, 1::2, 1::2] = ~self._cells_in_band
        outside = ndimage.binary_dilation(outside, np.ones((3, 3, 3)))
        return (self._room >= self.radius + spare) & between & ~outside

    @cached_property
    def _band(self):
        """The lowest and the highest place of each column, in cells. It may have none."""
        stack = np.cumprod(self.cells != 0, axis=2)
        tops = (stack * (self.cells > 0) * np.arange(1, stack.shape[2] + 1)).max(2)
        ground = np.where(tops > 0, tops, stack.sum(2))
        return [ground + bound / self.side[2] for bound in self.above_ground]

    @cached_property
    def _cells_in_band(self):
        if self.above_ground is None:
            return np.ones(self.cells.shape, bool)
        low, high = (bound[..., None] for bound in self._band)
        layers = np.arange(self.cells.shape[2])
        return (layers >= low - 1e-9) & (layers + 1 <= high + 1e-9)

    def _leaves_band(self, line, slack):
        """Whether the line reaches more than `slack` cells into a column's forbidden parts."""
        if self.above_ground is None:
            return False
        at = self.to_cells(line)
        starts, ends = at, np.r_[at[1:], at[-1:]]
        columns = np.argwhere(np.ones(self.cells.shape[:2]))
        near = (columns <= np.maximum(starts, ends)[:, None, :2]) & (
            columns + 1 >= np.minimum(starts, ends)[:, None, :2]
        )
        segments, boxes = np.nonzero(near.all(2))
        low, high = (bound.ravel()[boxes] for bound in self._band)
        for bottom, top in [(low - 1e3, low), (high, high + 1e3)]:
            box = np.c_[columns[boxes], bottom] + slack, np.c_[columns[boxes] + 1, top] - slack
            if (segment_to_box(starts[segments], ends[segments], *box) < TOUCH).any():
                return True
        return False

    def _allows_height(self, points):
        z = np.asarray(points)[..., 2]
        return (z >= self.altitude[0] - 1e-9) & (z <= self.altitude[1] + 1e-9)

    def _has_room(self, room):
        return (room > TOUCH) & (room >= self.radius * (1 - ROUNDING))

    def _least_room(self, starts, ends, spare=0):
        """Along each segment, exact as far as the radius and `spare`."""
        room = self._distances(starts, ends, self.obstacles, self._scale, self.radius + spare)
        if self.sides_are_walls and self.radius > 0:
            at = self.to_cells([starts, ends])
            to_sides = np.minimum(at, self.cells.shape - at) * self._scale
            room = np.minimum(room, to_sides[..., :2].min((0, 2)))
        return room

    def _distances(self, starts, ends, blocked, scale, reach):
        """From each segment to the blocked cells; infinite may stand for more than `reach`."""
        starts, ends = self.to_cells(starts) * scale, self.to_cells(ends) * scale
        centres = (np.argwhere(blocked) + 0.5) * scale
        way, offsets = (ends - starts)[:, None], centres - starts[:, None]
        along = (offsets * way).sum(2) / np.maximum((way**2).sum(2), 1e-300)
        misses = np.linalg.norm(offsets - along.clip(0, 1)[..., None] * way, axis=2)
        segments, boxes = np.nonzero(misses <= reach + 0.51 * np.linalg.norm(scale))
        least = np.full(len(starts), np.inf)
        if len(boxes) == 0:
            return least
        low, high = centres[boxes] - scale / 2, centres[boxes] + scale / 2
        np.minimum.at(least, segments, segment_to_box(starts[segments], ends[segments], low, high))
        return least
