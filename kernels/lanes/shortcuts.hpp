#pragma once

#include "kernels/lanes/trips.hpp"

namespace prm::lanes {

/// Joins near nodes, the nearest first, where the lanes so far take a long way round and the
/// straight way has room. On the open grid that gives the diagonals.
void add_shortcuts(PlaneGraph& graph, double spacing_m);

/// Adds those shortcuts that shorten the trips by much, the best first. The trips must be up to
/// date, and are kept so.
void add_shortcuts_for(Trips& trips, PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
