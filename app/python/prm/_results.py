"""What a roadmap answers with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Indices, whole_number
from ._feedback import in_keywords


@dataclass(slots=True, eq=False, repr=False)
class Route:
    """The answer to a query. It is true if there is a route.

    Attributes:
        status: "ok", "disconnected", "start_blocked", "goal_blocked", "start_outside",
            "goal_outside", "no_roadmap_route" or, for a vehicle, "not_found".
        length: In metres; infinite without a route.
        points: A row of x, y, z for each point from start to goal; no rows without a route.
        clearance: The least distance to an obstacle or to a wall at the map's side, for a smooth
            route or one with `clearance`.
        headings: For a smooth route or a vehicle's, radians from the x axis towards the y axis at
            each point.
        times: With `speed` and `acceleration`, seconds from the start at each point.
        start_snap: How far `snap` moved the start.
        goal_snap: How far it moved the goal.
        cost: On the roadmap, the length with the edges' speed limits and penalties.
        nodes: On the roadmap, the indices of the nodes that it passes.
        directions: How a vehicle reaches each point: 1 forwards, -1 in reverse, and 0 at the start
            and by a turn on the spot.
    """

    status: str
    length: float
    points: Floats
    clearance: float | None
    headings: Floats | None
    times: Floats | None
    start_snap: float
    goal_snap: float
    cost: float | None
    nodes: Indices | None
    directions: NDArray[np.int8] | None
    _message: str

    @property
    def poses(self) -> Floats | None:
        """Rows of x, y, yaw, as a vehicle's roadmap takes them; None without headings."""
        return None if self.headings is None else np.c_[self.points[:, :2], self.headings]

    @property
    def message(self) -> str:
        """Why there is no route, and the way out; otherwise empty."""
        return in_keywords(self._message)

    def __bool__(self) -> bool:
        return self.status == "ok"

    def __repr__(self) -> str:
        return f"<prm.{type(self).__name__} {self.status}: {', '.join(self._facts())}>"

    def _facts(self) -> list[str]:
        if not self:
            return [self.message]
        facts = [f"{self.length:.6g} m", f"{len(self.points)} points"]
        if self.clearance is not None:
            facts.append(f"clearance {self.clearance:.3g} m")
        if self.times is not None:
            facts.append(f"{self.times[-1]:.4g} s")
        return facts


@dataclass(slots=True, eq=False, repr=False)
class Tour(Route):
    """A route by many points.

    Attributes:
        order: The indices of the points as they are visited, from the first usable one. Those that
            it cannot reach are left out, and a closed tour does not repeat the first.
    """

    order: Indices

    def _facts(self) -> list[str]:
        return [f"{len(self.order)} stops", *Route._facts(self)]


class Routes(Sequence[Route]):
    """The answers to many queries, in their order. Each becomes a Route when it is asked for.

    Attributes:
        lengths: In metres, one for each query; infinite where there is no route.
    """

    def __init__(self, lengths: Floats, fields_of: Callable[[int], tuple[Any, ...]]) -> None:
        self.lengths = lengths
        self._fields_of = fields_of

    def __len__(self) -> int:
        return len(self.lengths)

    @overload
    def __getitem__(self, index: int) -> Route: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[k] for k in chosen]
        return Route(*self._fields_of(chosen))

    def __repr__(self) -> str:
        return f"<prm.Routes: {(self.lengths < float('inf')).sum():,} of {len(self):,} found>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Routes, (self.lengths, [*map(self._fields_of, range(len(self)))].__getitem__)


@dataclass(frozen=True, eq=False, repr=False)
class Waypoints:
    """A roadmap's W waypoints, with the routes between them and their tour.

    Attributes:
        points: A row of x, y, z for each.
        names: Empty where one has none.
        nodes: Each one's node, or -1 where it is blocked or outside.
        lengths: W x W route lengths; infinite where there is no route.
        order: The waypoints that the tour reaches, as it visits them.
        closed: Whether the tour returns to the first, which `order` does not repeat.
        tour_length: In metres.
    """

    points: Floats
    names: list[str]
    nodes: Indices
    lengths: Floats
    order: Indices
    closed: bool
    tour_length: float
    _route: Callable[[int, int], Floats]

    def route(self, start: int | str, goal: int | str) -> Floats:
        """The points of the route between two waypoints, by index or name; none without a route.

        A vehicle's are rows of x, y, yaw.
        """
        return self._route(self._index(start), self._index(goal))

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        tour = f"{len(self.order)} on a tour of {self.tour_length:.6g} m"
        return f"<prm.Waypoints: {len(self)}, with {tour}>"

    def _index(self, waypoint: int | str) -> int:
        if isinstance(waypoint, str) and waypoint and waypoint in self.names:
            return self.names.index(waypoint)
        return whole_number(waypoint, "a waypoint that is not a known name", 0, len(self) - 1)


@dataclass(frozen=True, eq=False, repr=False)
class Changes:
    """How an updated roadmap differs from the one before, as ascending indices.

    Attributes:
        closed_nodes: Those that the robot may no longer enter.
        opened_nodes: Those that it may enter again.
        closed_edges: A row of two nodes for each, the lower first.
        opened_edges: The same.
        cut_off_waypoints: Those that the tour reached, and now does not.
    """

    closed_nodes: Indices
    opened_nodes: Indices
    closed_edges: Indices
    opened_edges: Indices
    cut_off_waypoints: Indices

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, f.name)):,} {f.name}" for f in fields(self))
        return f"<prm.Changes: {', '.join(counts)}>"


@dataclass(frozen=True)
class PathCheck:
    """The verdict on a line from anywhere. It is true if the line is safe.

    Attributes:
        status: "ok", or the first fault: "outside" the map, "too_close", "outside_altitude",
            "outside_above_ground" or, for a vehicle, "not_drivable".
        clearance: The least distance to an obstacle or to a wall at the map's side.
        index: Of the point at that fault, or at the start of its segment.
    """

    status: str
    clearance: float
    index: int | None

    def __bool__(self) -> bool:
        return self.status == "ok"
