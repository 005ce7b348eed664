"""The keywords of each call, for type checkers and editors. The core's table of options decides
what they mean; None stands for the default."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._arguments import Path
from ._feedback import Progress


class LongCall(TypedDict, total=False):
    progress: Progress


class Machine(LongCall, total=False):
    backend: Literal["auto", "cuda", "cpu"] | None
    threads: int | None
    memory_limit: int | str | None
    mapped_memory: bool | None


class Loading(Machine, total=False):
    preset: str | Sequence[str] | None


class ArrayReading(Loading, total=False):
    axes: str | None
    threshold: float | None
    free_value: float | None
    flatten: ArrayLike | None
    crs: str | None
    anchor: ArrayLike | None


class Reading(ArrayReading, total=False):
    dataset: str | None
    resolution: ArrayLike | None
    origin: ArrayLike | None


class Robot(LongCall, total=False):
    robot_radius: float | None
    vertical_radius: float | None
    footprint: str | ArrayLike | None
    turning_radius: float | None
    forward_only: bool | None
    reverse_cost: float | None
    continuous: bool | None
    border: Literal["walls", "open"] | None
    unknown: Literal["blocked", "free"] | None
    keep_out: Path | Sequence[Path] | None
    altitude: ArrayLike | None
    above_ground: ArrayLike | None


class Building(Reading, Robot, total=False):
    nodes: int | Literal["auto"] | None
    sampler: str | None
    seed: int | None
    min_spacing: float | None
    connect: str | None
    graph: Path | None
    speed_zones: Path | Sequence[Path] | None
    store: Literal["matrices", "graph", "both"] | None
    steps: bool | None
    on: Literal["map", "roadmap"] | None
    closed_tour: bool | None
    keep_order: bool | None
    snap: float | None
    clearance: float | None


class Preparing(LongCall, total=False):
    on: Literal["map", "roadmap"] | None


class Measuring(Machine, Preparing, total=False):
    snap: float | None


class Planning(Measuring, total=False):
    clearance: float | None
    smooth: bool | None
    step: float | None
    speed: float | None
    acceleration: float | None


class Touring(Planning, total=False):
    closed_tour: bool | None
    keep_order: bool | None


class Exporting(LongCall, total=False):
    table: Literal["edges", "routes", "tour"] | None
    frame: str | None
    speed: float | None
    autopilot: Literal["px4", "ardupilot"] | None
