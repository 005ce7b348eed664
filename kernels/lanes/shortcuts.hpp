#pragma once

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// Joins near nodes, the nearest first, where the lanes so far take a long way round and the
/// straight way has room. On the open grid that gives the diagonals. A shortcut keeps a robot's width
/// from all other nodes, or less if the spacing would then leave no room for a diagonal.
void add_shortcuts(PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
