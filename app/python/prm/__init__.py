"""Exact probabilistic roadmaps and routes on 2D and 3D occupancy maps, on a GPU or the CPU.

    roadmap = prm.build("depot.yaml", robot_radius=0.3)
    route = roadmap.plan((2, 2), (26, 11))

Lengths are in metres, and points are world x, y, z; on a 2D map, z may be left out. The options of
the `prm` command are keywords, with `_` for `-`, and give the same bits.
"""

import atexit as _atexit
import os as _os

from . import _core, survey
from ._feedback import ArgumentError, InputError, LimitError, PrmWarning
from ._map import Map
from ._results import Changes, FleetRoute, PathCheck, Route, Routes, Tour, Waypoints
from ._roadmap import Roadmap, build, load
from ._tensors import GpuArray

__all__ = [
    "ArgumentError",
    "Changes",
    "FleetRoute",
    "GpuArray",
    "InputError",
    "LimitError",
    "Map",
    "PathCheck",
    "PrmWarning",
    "Roadmap",
    "Route",
    "Routes",
    "Tour",
    "Waypoints",
    "build",
    "load",
    "survey",
]
__version__ = _core.VERSION

# Tracebacks then name what users import.
for _kind in (ArgumentError, InputError, LimitError, PrmWarning):
    _kind.__module__ = __name__

_atexit.register(_core.before_exit)
_os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=lambda: _core.after_fork(False),
    after_in_child=lambda: _core.after_fork(True),
)
