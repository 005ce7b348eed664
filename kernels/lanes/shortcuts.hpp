#pragma once

#include "kernels/lanes/trips.hpp"

// Adds straight edges between nodes that the lanes join only by a detour.

namespace prm::lanes {

/// Joins nearby nodes, the nearest first, where the lanes take a long detour and the straight edge
/// has enough clearance. On the open grid this adds the diagonals.
void add_shortcuts(PlaneGraph& graph, double spacing_m);

/// Adds the shortcuts that shorten the trips between docks markedly, the best first. `trips` must
/// be up to date with the graph, and is kept so.
void add_shortcuts_for(Trips& trips, PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
