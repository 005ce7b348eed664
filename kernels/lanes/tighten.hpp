#pragma once

#include "kernels/lanes/trips.hpp"

// Fits the lanes to the trips between docks, by moving nodes and by removing clutter.

namespace prm::lanes {

/// Moves the nodes that trips pass, to shorten the trips and to get nodes a robot's width away from
/// edges that are not their own. A node on a ruled line stays on it, and a spur keeps to its dock's
/// axis.
void tighten(PlaneGraph& graph, const Trips& trips, double spacing_m);

/// Removes clutter beside the lanes that trips use: unused edges that have a short detour, short
/// dead ends, and bends that a straight edge can replace. A ruled line loses at most a short dead
/// end.
void thin_out(PlaneGraph& graph, const Trips& trips, double spacing_m);

}  // namespace prm::lanes
