#pragma once

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// Takes out the lanes that lead through a berth, where there is a way round, and the tips that end
/// in one. The edges must be short.
void clear_berths(PlaneGraph& graph, double spacing_m);

/// Gives a dock that is no node yet the best spur to a lane nearby: a short one that crowds
/// nothing, and runs along the way that the dock faces. Returns false if no lane is in sight.
bool attach(PlaneGraph& graph, const Dock& dock, double spacing_m);

/// Whether the dock has a single edge, which lies along the way that it faces.
bool is_entered_straight(const PlaneGraph& graph, const Dock& dock);

}  // namespace prm::lanes
