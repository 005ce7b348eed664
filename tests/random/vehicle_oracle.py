"""What a vehicle may do, worked out by dense sampling and with none of prm's code."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

FINE = 8
# In cells: the samples of the outline and of the motion lie this far apart.
SPACING = 0.2
# The fine grid's distances may be off by this much.
BLUR = 1.5 / FINE


def turned(angle):
    return (angle + np.pi) % (2 * np.pi) - np.pi


def drive(pose, bends):
    """The pose after each (length, turn), with the first in front."""
    poses = [np.array(pose, float)]
    for length, turn in bends:
        x, y, yaw = poses[-1]
        chord = length * np.sinc(turn / 2 / np.pi)
        ahead = yaw + turn / 2
        poses.append(np.array([x + chord * np.cos(ahead), y + chord * np.sin(ahead), yaw + turn]))
    return np.array(poses)


def forward_paths(start, goal, radius):
    """The bends of each shortest path forwards, by Shkel and Lumelsky's formulas for Dubins's."""
    dx, dy = goal[:2] - start[:2]
    line, far = np.arctan2(dy, dx), np.hypot(dx, dy)
    if radius == 0:
        turns = turned(np.array([line - start[2], goal[2] - line]))
        either = [{turn, -turn} if np.isclose(abs(turn), np.pi) else {turn} for turn in turns]
        return [[(0, first), (far, 0), (0, last)] for first in either[0] for last in either[1]]
    paths, d, full = [], far / radius, 2 * np.pi
    for side in (1, -1):  # The words that start to the right are the mirror images of the others.
        a, b = side * (start[2] - line), side * (goal[2] - line)
        sa, sb, ca, cb = np.sin(a), np.sin(b), np.cos(a), np.cos(b)
        same = 2 + d * d - 2 * np.cos(a - b) + 2 * d * (sa - sb)
        way = np.arctan2(cb - ca, d + sa - sb)
        words = [((way - a, 1), (np.sqrt(max(same, 0)), 0), (b - way, 1))]
        if (other := -2 + d * d + 2 * np.cos(a - b) + 2 * d * (sa + sb)) >= 0:
            across = np.arctan2(-ca - cb, d + sa + sb) - np.arctan2(-2, np.sqrt(other))
            words.append(((across - a, 1), (np.sqrt(other), 0), (across - b, -1)))
        if same <= 16:
            middle = full - np.arccos(1 - same / 8)
            first = way - a + middle / 2
            words.append(((first, 1), (middle, -1), (b - a - first + middle, 1)))
        for word in words:
            amounts = [(amount % full if turn else amount, turn) for amount, turn in word]
            paths.append([(amount * radius, amount * turn * side) for amount, turn in amounts])
    lengths = np.sum(paths, axis=1)[:, 0]
    return np.array(paths)[lengths <= lengths.min() * (1 + 1e-9)]


@dataclass(frozen=True)
class Site:
    """A vehicle on a map of square cells. `blocked[y, x]` is turned by `yaw` about the origin."""

    blocked: np.ndarray
    footprint: np.ndarray
    side: float = 1
    origin: tuple = (0, 0)
    yaw: float = 0
    padding: float = 0
    turning_radius: float = 0
    forward_only: bool = False

    @cached_property
    def reach(self):
        return np.hypot(*self.footprint.T).max()

    @cached_property
    def outline(self):
        sides = zip(self.footprint, np.roll(self.footprint, 1, 0), strict=True)
        step = SPACING * self.side
        return np.vstack([np.linspace(a, b, int(np.hypot(*(a - b)) / step) + 2) for a, b in sides])

    @cached_property
    def distances(self):
        """In cells, on a finer grid with a blocked rim."""
        free = np.pad(np.kron(~self.blocked, np.ones((FINE, FINE), bool)), 1)
        return ndimage.distance_transform_edt(free) / FINE

    def to_world(self, cells):
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        return np.multiply(cells, self.side) @ [[cos, sin], [-sin, cos]] + self.origin

    def outlines_in_cells(self, poses):
        at = (poses[:, 0] + 1j * poses[:, 1])[:, None] - complex(*self.origin)
        body = np.exp(1j * poses[:, 2:]) * (self.outline[:, 0] + 1j * self.outline[:, 1])
        return (at + body) * np.exp(-1j * self.yaw) / self.side

    def densely(self, poses):
        steps = np.diff(poses, axis=0)
        steps[:, 2] = turned(steps[:, 2])
        travel = np.hypot(*steps[:, :2].T) + self.reach * np.abs(steps[:, 2])
        counts = (travel / (SPACING * self.side)).astype(int) + 1
        parts = zip(poses, steps, counts, strict=False)
        return np.vstack([*(a + d * np.arange(n)[:, None] / n for a, d, n in parts), poses[-1:]])

    def along(self, pose, bends):
        """Poses so close together that straight lines between them follow the bends."""
        counts = [int(abs(turn) / 0.03) + 1 for _, turn in bends]
        pieces = [np.divide(bend, n) for bend, n in zip(bends, counts, strict=True)]
        return drive(pose, np.repeat(pieces, counts, axis=0))

    def room(self, poses):
        """In cells, between the swept outline and the obstacles. It is 0 if the two overlap."""
        at = self.outlines_in_cells(self.densely(poses)) * FINE + (1 + 1j)
        rows, columns = self.distances.shape
        x, y = at.real.clip(0, columns - 1).astype(int), at.imag.clip(0, rows - 1).astype(int)
        return self.distances[y, x].min()

    def is_clear(self, poses):
        return self.room(poses) > max(self.padding / self.side - BLUR, 0)

    def is_tight(self, poses, cells):
        return self.room(poses) < self.padding / self.side + cells + BLUR + SPACING

    def check(self, route, start, goal):
        """Asserts that the route joins the two poses, can be driven and touches nothing."""
        assert route, f"{route} from {start} to {goal}"
        poses = np.c_[route.points[:, :2], route.headings]
        for reached, wanted in ((poses[0], start), (poses[-1], goal)):
            assert np.allclose(reached[:2], wanted[:2], 0, 1e-9), "an end is missed"
            assert len(wanted) == 2 or abs(turned(reached[2] - wanted[2])) < 1e-9, "a yaw is missed"
        moves, turns = np.diff(poses[:, 0] + 1j * poses[:, 1]), turned(np.diff(poses[:, 2]))
        own = moves * np.exp(-1j * (poses[:-1, 2] + turns / 2))
        slack = 1e-3 * self.side
        assert (abs(own.imag) <= slack).all(), "it slides sideways"
        assert (abs(turns) <= np.radians(5)).all(), "two points lie over 5 degrees apart"
        assert (abs(turns) * self.turning_radius <= 1.001 * abs(own) + slack).all(), "a tight bend"
        assert np.isclose(abs(own).sum(), route.length, 1e-3, slack), "the length is wrong"
        is_moving = abs(own) > slack
        assert (np.sign(own.real) == route.directions[1:])[is_moving].all(), "a wrong direction"
        assert route.directions[0] == 0
        assert not (self.forward_only and (route.directions < 0).any()), "it reverses"
        assert self.is_clear(poses), "the footprint touches an obstacle"
