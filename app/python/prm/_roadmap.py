"""Roadmaps: building, loading, and all that they answer."""

from __future__ import annotations

import pathlib
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Floats,
    Grid,
    Indices,
    Path,
    boxes,
    hdf5_path_of,
    is_path,
    items,
    numbers,
    path_of,
    scratch_file,
    whole_number,
)
from ._feedback import ArgumentError, LimitError
from ._map import Map
from ._notebook import scene_frame
from ._results import Changes, FleetRoute, PathCheck, Route, Routes, Tour, Waypoints
from ._tensors import GpuArray, means_gpu

if TYPE_CHECKING:
    from scipy.sparse import csr_array
    from typing_extensions import Unpack

    from ._map import GivenWaypoints
    from ._options import (
        Building,
        Exporting,
        Loading,
        LongCall,
        Measuring,
        Planning,
        Preparing,
        Reading,
        Scheduling,
        Touring,
    )

Scalar = TypeVar("Scalar", bound=np.generic)

_ROWS_AT_ONCE = 1024
_FAR_CELLS = 2**20
_FOR_EVERY_STEP = {*_core.MACHINE_KEYWORDS, "preset"}


def _only(keywords: Iterable[str], options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: options[key] for key in keywords if key in options}


def _split_reading(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that say how to read a map, and the rest."""
    reading = _only(_core.MAP_KEYWORDS, options)
    rest = {key: value for key, value in options.items() if key not in reading}
    return {key: value for key, value in reading.items() if value is not None}, rest


def _refuse_reading(reading: Mapping[str, Any]) -> None:
    for key in reading:
        raise ArgumentError(f"{key} says how to read a map; give it to Map or Map.load")


def _frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array


def _matrix(rows: int, columns: int, kind: type[Scalar], way_out: str) -> NDArray[Scalar]:
    try:
        return np.empty((rows, columns), kind)
    except MemoryError:
        raise LimitError(f"{rows:,} by {columns:,} values are past the memory; {way_out}") from None


def build(
    map: Map | Path | ArrayLike,
    *,
    waypoints: GivenWaypoints | None = None,
    nodes_from: Path | ArrayLike | None = None,
    verify: bool = False,
    **options: Unpack[Building],
) -> Roadmap:
    """Builds the roadmap that `prm build` would.

    Args:
        map: A Map, or a file or an array to make one of, with the options for that.
        waypoints: Rows of points, a dict of points by name or a file, in place of the map's own.
            They become nodes, and get routes between them and a tour.
        nodes_from: Rows of points, or a file. They are the nodes, in this order.
        verify: Also runs the other back end, and raises RuntimeError if any value differs.
        **options: Those of `prm build`, such as `robot_radius=0.3`, `border="open"`,
            `keep_out=["zones.geojson"]`, `altitude=(2, 30)`, `nodes=5000`, `connect="knn:16"`,
            `preset="lanes"`, `graph="site.geojson"`, `speed_zones="slow.yaml"`, `backend="cpu"` and
            `threads=4`; and `progress`.
    """
    reading, rest = _split_reading(options)
    if not isinstance(map, Map):
        reading |= _only({*_FOR_EVERY_STEP, "progress"}, rest)
        map = Map.load(map, **reading) if is_path(map) else Map(map, **reading)
    else:
        _refuse_reading(reading)

    keeps_own = waypoints is not None or nodes_from is None
    cells = map._core if keeps_own else map._core.without_own_waypoints()
    if options.get("footprint") is not None:
        cells = cells.with_poses()
    site = Map._of(cells, map._source, waypoints)
    nodes, nodes_file = None, None
    if is_path(nodes_from):
        nodes_file = path_of(nodes_from)
    elif nodes_from is not None:
        nodes = site._grid.points(nodes_from, "nodes_from")
        if len(nodes) == 0:
            raise ArgumentError("nodes_from is empty; give at least one point")
    name = site._source or "the map"
    core, backend = _core.build(site._core, name, nodes, nodes_file, bool(verify), rest)
    return Roadmap(core, _only(_FOR_EVERY_STEP, rest), backend)


def load(path: Path, **options: Unpack[Loading]) -> Roadmap:
    """Reads a roadmap file. `backend`, `threads` and `memory_limit` hold for its later calls."""
    return Roadmap(_core.load(path_of(path), options), _only(_FOR_EVERY_STEP, options))


class Roadmap:
    """Nodes and the free edges between them, on a map and for a robot.

    `prm.build` and `prm.load` make one. It never changes, so its arrays are read-only, threads may
    share it, and it pickles. Calls use the `backend`, `threads` and `memory_limit` that it was made
    with, unless they are given others.

    Attributes:
        backend: "cuda" or "cpu", whichever built it; None after a load or an update.
        changes: After an update, how it differs from the roadmap before; otherwise None.
        edge_count: Each counted once: those of the graph if one is stored, else the free pairs.
        component_count: How many separate parts the edges join the nodes into.
    """

    def __init__(
        self,
        core: _core.Roadmap,
        machine: dict[str, Any],
        backend: str | None = None,
        changes: Changes | None = None,
    ) -> None:
        self._core = core
        self._machine = machine
        self._grid = Grid(*core.geometry())
        self.backend = backend
        self.changes = changes
        self._count, self.edge_count, self.component_count, *stored = core.summary()
        self._has_matrices, self._has_graph = stored

    @cached_property
    def map(self) -> Map:
        """The map as it was read or updated, without keep-out zones and the robot's margin."""
        return Map._of(self._core.map(), None)

    @property
    def settings(self) -> dict[str, int | float | str]:
        """What it was built with, as its file records that."""
        return self._core.settings()

    @cached_property
    def nodes(self) -> Floats:
        """World x, y, z of each of the n nodes."""
        return _frozen(self._core.positions())

    @cached_property
    def yaws(self) -> Floats | None:
        """Each node's yaw, on a vehicle's roadmap. The points that it is given are x, y, yaw."""
        return _frozen(self._core.yaws()) if self._grid.has_poses else None

    @cached_property
    def node_ids(self) -> NDArray[np.int64]:
        """Each node's id in a given graph, and otherwise its index."""
        return _frozen(self._core.node_ids())

    @cached_property
    def cells(self) -> Indices:
        """Each node's cell x, y, z, from 0."""
        return _frozen(self._core.cells())

    @cached_property
    def disabled(self) -> NDArray[np.bool_]:
        """True for each node that the robot may not enter, after an update or in a given graph."""
        return _frozen(np.resize(self._core.disabled(), self._count).view(np.bool_))

    @cached_property
    def D(self) -> NDArray[np.float32]:
        """n x n straight-line distances, obstacles ignored. Made on first use, in 4 n² bytes.

        A vehicle's are the lengths of the paths that drive forwards from the row to the column.
        """
        return _frozen(self._rows(np.float32, 0, self._count))

    @cached_property
    def N(self) -> NDArray[np.uint8]:
        """n x n, 1 where the segment between two nodes collides. Made on first use."""
        return _frozen(self._rows(np.uint8, 0, self._count))

    @cached_property
    def steps(self) -> NDArray[np.uint32]:
        """n x n counts of the cells along each segment's longest axis. Made on first use."""
        return _frozen(self._rows(np.uint32, 0, self._count))

    @overload
    def matrices(
        self, device: Literal["cpu"] = "cpu"
    ) -> tuple[NDArray[np.float32], NDArray[np.uint8]]: ...
    @overload
    def matrices(self, device: Literal["cuda"]) -> tuple[GpuArray, GpuArray]: ...
    def matrices(self, device: str = "cpu") -> tuple[Any, Any]:
        """D and N. With "cuda" they are made anew in the GPU's memory, for `from_dlpack`."""
        if not means_gpu(device):
            return self.D, self.N
        self._require_matrices()
        D = GpuArray(self._count, self._count, np.float32)
        N = GpuArray(self._count, self._count, np.uint8)
        self._core.fill_on_gpu(D._core, N._core)
        return D, N

    def rows(self, start: int, stop: int) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
        """D[start:stop] and N[start:stop], for matrices that are too large to hold whole."""
        start = whole_number(start, "start", 0, self._count)
        stop = min(whole_number(stop, "stop", start), self._count)
        return self._rows(np.float32, start, stop), self._rows(np.uint8, start, stop)

    @cached_property
    def graph(self) -> csr_array:
        """The free edges and their lengths: the stored graph, or else all free pairs.

        Row i holds those that leave node i, so it is symmetric unless an edge runs one way.
        """
        from scipy.sparse import csr_array, vstack

        if self._has_graph:
            lengths, indices, starts = self._core.graph()
            # SciPy's graph routines want arrays that they could write to, with 32-bit indices.
            starts = starts.astype(np.int32 if len(indices) < 2**31 else np.int64)
            return csr_array((lengths.copy(), indices.copy(), starts), (self._count, self._count))
        blocks = []
        for first in range(0, self._count, _ROWS_AT_ONCE):
            D, N = self.rows(first, first + _ROWS_AT_ONCE)
            # Nodes that coincide have an edge of length 0, which must be an entry too.
            free = np.nonzero((N == 0) & ~np.eye(len(N), self._count, first, dtype=bool))
            blocks.append(csr_array((D[free], np.array(free, np.int32)), D.shape))
        return csr_array(vstack(blocks, "csr"))

    @cached_property
    def costs(self) -> csr_array:
        """`graph` with each edge's cost, which is its length x 100 / speed limit + penalty."""
        costs = self.graph.astype(np.float64)
        if self._has_graph:
            costs.data[:] = self._core.costs()
        return costs

    @property
    def waypoints(self) -> Waypoints:
        """The waypoints, the routes between all of them, and their tour."""
        points, names = self.map._core.waypoints()
        nodes, lengths, order, closed, length = self._core.waypoint_routes()
        square = lengths.reshape(len(nodes), len(nodes))
        route = self._waypoint_route  # Unlike the core's method, this one pickles.
        return Waypoints(_frozen(points), names, nodes, square, order, closed, length, route)

    def plan(self, start: ArrayLike, goal: ArrayLike, **options: Unpack[Planning]) -> Route:
        """Finds a short route between two points. That there is none is a status, not an error.

        Options:
            snap: Moves a blocked end to the nearest free cell within this many metres.
            clearance: Metres to spare beyond the robot's radius, where that is cheap.
            smooth: Gives a curve without corners, with headings, as points at most `step` apart.
            speed, acceleration: Time that curve, from rest to rest.
        """
        return Route(*self._core.plan(start, goal, options))

    def plan_many(self, starts: ArrayLike, goals: ArrayLike, **options: Unpack[Planning]) -> Routes:
        """What `plan` gives for each row, on all threads or the GPU.

        One start or one goal serves every row.
        """
        starts, goals = self._grid.points(starts, "starts"), self._grid.points(goals, "goals")
        if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
            raise ArgumentError(f"there are {len(starts)} starts, but {len(goals)} goals")
        queries = np.empty((len(goals) if len(starts) == 1 else len(starts), 6))
        queries[:, :3], queries[:, 3:] = starts, goals
        routes = self._core.plan_many(queries, options)
        fields_of = partial(self._core.fields_among, routes, queries, _only(["snap"], options))
        return Routes(routes.lengths(), fields_of)

    @overload
    def matrix(
        self,
        points: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        device: Literal["cpu"] = "cpu",
        **options: Unpack[Measuring],
    ) -> NDArray[np.float32]: ...
    @overload
    def matrix(
        self,
        points: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        device: Literal["cuda"],
        **options: Unpack[Measuring],
    ) -> GpuArray: ...
    def matrix(
        self,
        points: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        device: str = "cpu",
        **options: Unpack[Measuring],
    ) -> Any:
        """The length of a route from each point (a row) to each target (by default the points).

        It is infinite exactly where `plan` finds none, and may be a little longer than `plan`'s.
        With `device="cuda"` it lies in the GPU's memory, for `from_dlpack`.
        """
        rows = self._grid.points(points, "points")
        columns = rows if targets is None else self._grid.points(targets, "targets")
        if means_gpu(device):
            on_gpu = GpuArray(len(rows), len(columns), np.float32)
            self._core.measure(rows, columns, on_gpu.__dlpack__(), options)
            return on_gpu
        lengths = _matrix(len(rows), len(columns), np.float32, "split the points")
        self._core.measure(rows, columns, lengths, options)
        return lengths

    def tour(self, points: ArrayLike, closed: bool = False, **options: Unpack[Touring]) -> Tour:
        """A short route by all the points, from the first; a `closed` one returns to it.

        With `keep_order` it takes them as they are listed. It warns of the points that it leaves
        out, and takes the options of `plan`. A smooth tour curves through each point, and a timed
        one comes to rest there.
        """
        stops = self._grid.points(points, "points")
        return Tour(*self._core.tour(stops, {"closed_tour": closed, **options}))

    def fleet(
        self, starts: ArrayLike, goals: ArrayLike, **options: Unpack[Scheduling]
    ) -> list[FleetRoute]:
        """Schedules a robot for each row on the roadmap's edges, so that no two ever overlap.

        `speed` is their full speed, 1 m/s by default. `render` makes a page that plays the result.
        """
        starts, goals = self._grid.points(starts, "starts"), self._grid.points(goals, "goals")
        if len(starts) != len(goals):
            raise ArgumentError(f"there are {len(starts)} starts, but {len(goals)} goals")
        tasks = np.ascontiguousarray(np.hstack([starts, goals]))
        return [FleetRoute(*fields) for fields in self._core.fleet(tasks, options)]

    def prepare(self, **options: Unpack[Preparing]) -> None:
        """Builds now the index that makes `plan` fast, which otherwise comes with use."""
        self._core.prepare(options)

    def verify_path(self, points: Route | ArrayLike) -> PathCheck:
        """Whether a line from anywhere stays in the map and keeps the robot's radius."""
        line = self._line(points)
        if len(line) == 0:
            raise ArgumentError("a path needs at least one point")
        return PathCheck(*self._core.verify_path(line))

    def is_free(self, route: Route | ArrayLike) -> bool:
        """Whether a route from before an update is as safe on this roadmap as a new one."""
        if isinstance(route, Route) and route and route.clearance is not None:
            return bool(self.verify_path(route))  # It was shaped for the true radius.
        return self._core.is_free(self._line(route))

    def update(
        self,
        *,
        map: Map | Path | ArrayLike | None = None,
        patches: Iterable[tuple[ArrayLike, Iterable[int]]] = (),
        restore: Iterable[ArrayLike] = (),
        free: Iterable[ArrayLike] = (),
        block: Iterable[ArrayLike] = (),
        **options: Unpack[Reading],
    ) -> Roadmap:
        """A new roadmap of the changed map, which keeps all nodes. Its `changes` say what differs.

        The arguments take effect in this order, and keep-out zones stay.

        Args:
            map: A whole new map of the same geometry. A file or an array is read as the old one
                was, but for the options of `Map.load` that are given here.
            patches: Pairs (cells, first): an array like `Map.cells`, which replaces the cells from
                cell `first`, (x, y[, z]), on. What lies outside the map is ignored.
            restore: Boxes (low, high) between two corners in the world; without z, at every height.
                Their cells become what they were at the build.
            free: Such boxes, whose cells become free.
            block: Such boxes, whose cells become blocked.
        """
        reading, rest = _split_reading(options)
        if map is None or isinstance(map, Map):
            _refuse_reading(reading)
        else:
            map = self._read_like_own(map, reading)
        core, *lists = self._core.update(
            None if map is None else map._core,
            [_patch(patch) for patch in items(patches, "patches")],
            boxes(restore, "restore"),
            boxes(free, "free"),
            boxes(block, "block"),
            rest,
        )
        return Roadmap(core, self._machine | _only(_FOR_EVERY_STEP, options), None, Changes(*lists))

    def save(self, path: Path, **options: Unpack[LongCall]) -> None:
        """Writes the HDF5 file that `prm build` would, whole or not at all."""
        self._core.save(hdf5_path_of(path), options)

    def export(self, path: Path, **options: Unpack[Exporting]) -> None:
        """Writes what `prm export` would, in the format that the ending names.

        `table` is what a .csv holds, and `frame` that of a .geojson's nodes. `speed` and
        `autopilot` are of a mission; in a .lif or a .yaml, speed limits are shares of `speed`.
        """
        output = path_of(path)
        with scratch_file() as file:
            self._core.save(file, _only(["progress"], options))
            _core.export(file, output, options)

    def render(
        self,
        path: Path,
        routes: Route | ArrayLike | Iterable[Route | ArrayLike] = (),
        *,
        size: int = 1600,
        layer: int | None = None,
        **options: Unpack[LongCall],
    ) -> None:
        """Draws the roadmap as `prm render` does, with these routes or else its waypoints' tour.

        A `.png` is a picture from above, `size` pixels along its longer side, and an `.html` a 3D
        scene. `layer` shows that layer of cells alone, or cuts a scene off above it. A scene plays
        the routes of a `fleet`.
        """
        given: list[Any] = [routes] if isinstance(routes, Route) else items(routes, "routes")
        robots = given if all(isinstance(item, FleetRoute) for item in given) else []
        lines = [line for line in map(self._line, given) if len(line) or robots]
        times = [[] if robot.times is None else list(robot.times) for robot in robots]
        if robots and [*map(len, times)] != [*map(len, lines)]:
            raise ArgumentError("each point of a fleet's route needs a time")
        starts = np.array([robot.start for robot in robots], float).reshape(len(robots), 3)
        if lines and all(np.ndim(item) == 1 for item in given):  # The points of one route.
            lines = [np.vstack(lines)]
        layer = None if layer is None else whole_number(layer, "layer")
        self._core.render(
            path_of(path), lines, times, starts, whole_number(size, "size"), layer, options
        )

    def __repr__(self) -> str:
        return f"<prm.Roadmap: {self._count:,} nodes and {self.edge_count:,} edges on {self._grid}>"

    def _repr_html_(self) -> str | None:
        return None if self._grid.has_poses else scene_frame(self.render)

    def __reduce__(self) -> tuple[Any, ...]:
        with scratch_file() as file:
            self.save(file)
            content = pathlib.Path(file).read_bytes()
        return _unpickle, (content, self._machine, self.backend, self.changes)

    def _read_like_own(self, map: Path | ArrayLike, reading: dict[str, Any]) -> Map:
        if is_path(map):
            return Map.load(map, **reading, **self._core.inherited_keywords(path_of(map), reading))
        reading = self._core.inherited_keywords(None, reading) | reading
        if "flatten" not in reading or np.ndim(map) == 2:  # The cells lie as the roadmap's do.
            reading |= {"resolution": self._grid.resolution, "origin": self._grid.origin}
            reading.pop("flatten", None)
        return Map(map, yaw=self._grid.yaw, **reading)

    def _waypoint_route(self, start: int, goal: int) -> Floats:
        return self._core.waypoint_route(start, goal)

    def _line(self, route: Route | ArrayLike) -> Floats:
        if isinstance(route, Route):
            poses = route.poses if self._grid.has_poses else None
            route = route.points if poses is None else poses
        return self._grid.points(route, "the route")

    def _require_matrices(self) -> None:
        if not self._has_matrices:
            raise ArgumentError("this roadmap has only a graph; build it with store='both'")

    def _rows(self, kind: type[Scalar], start: int, stop: int) -> NDArray[Scalar]:
        self._require_matrices()
        rows = _matrix(stop - start, self._count, kind, "take them in parts, with rows()")
        self._core.fill(start, rows)
        return rows


def _patch(patch: Any) -> tuple[_core.Map, list[int]]:
    pair = items(patch, "a patch")
    first = numbers(pair[1], "a patch's first cell") if len(pair) == 2 else np.empty(0)
    if first.shape not in ((2,), (3,)) or (first != np.round(first)).any():
        raise ArgumentError("patches must be a list of (cells, (x, y[, z])), in whole cells")
    # Any further away, a patch misses the map just the same.
    cell = [*np.clip(first, -_FAR_CELLS, _FAR_CELLS).astype(int).tolist(), 0][:3]
    return Map(pair[0], (1, 1, 1), (0, 0, 0), threads=1)._core, cell


def _unpickle(content: bytes, machine: dict[str, Any], *facts: Any) -> Roadmap:
    with scratch_file() as file:
        pathlib.Path(file).write_bytes(content)
        return Roadmap(_core.load(file, machine), machine, *facts)
