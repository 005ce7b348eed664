#pragma once

#include "kernels/lanes/plane_graph.hpp"

// Clears the lanes out of the docks' berths, and joins each dock to them by a spur: a short
// dead-end lane of its own.

namespace prm::lanes {

/// Removes the edges that lead through a berth if they have a detour, and the dead ends that end in
/// a berth. Edges are removed whole, so call `subdivide` first.
void clear_berths(PlaneGraph& graph, double spacing_m);

/// Gives a dock that has no edge yet the best spur to a nearby lane: one that is short, keeps a
/// robot's width from other lanes, and runs along the dock's heading. Returns false if no lane is
/// in sight.
bool attach(PlaneGraph& graph, const Dock& dock, double spacing_m);

/// Whether the dock has a single edge, which runs along its heading. `dock.facing` must be set.
bool is_entered_straight(const PlaneGraph& graph, const Dock& dock);

}  // namespace prm::lanes
