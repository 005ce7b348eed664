#pragma once

#include "kernels/lanes/trips.hpp"

namespace prm::lanes {

/// Moves nodes so that the trips get shorter, and so that no node lies within a robot's width of an
/// edge that is not its own. A node on a ruled line stays on it, and a spur keeps to its dock's
/// axis.
void tighten(PlaneGraph& graph, const Trips& trips, double spacing_m);

/// Takes out what only clutters the busy lanes: idle edges with a short way round, short tips, and
/// bends that a straight edge can replace. Ruled lines stay.
void thin_out(PlaneGraph& graph, const Trips& trips, double spacing_m);

}  // namespace prm::lanes
