#pragma once

#include "kernels/lanes/plane_graph.hpp"
#include "kernels/lanes/skeleton.hpp"

namespace prm::lanes {

/// Joins near nodes, the nearest first, where the lanes so far take a long way round and the
/// straight way has room. On the open grid that gives the diagonals.
void add_shortcuts(PlaneGraph& graph, const OpenGrid& grid);

}  // namespace prm::lanes
