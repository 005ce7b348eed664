#pragma once

#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/moves.hpp"
#include "kernels/model/route.hpp"

// Turns a timed schedule into rules of who waits for whom, which stay safe when robots run late.

namespace prm::fleet {

/// Turns a schedule into an order that avoids collisions at any speeds (Hönig and others,
/// "Persistent and Robust Execution of MAPF Schedules in Warehouses", 2019). Each timeline is cut
/// into short stretches. Where stretches of two robots are within reach of each other, the later
/// one waits for the end of the earlier. A robot waits only for what was scheduled before, so there
/// is no deadlock. Two such stretches that overlap in time are halved until they do not, and the
/// headways guarantee that the halving ends.
///
/// Returns a route with `points`, `times_s`, `length_m` and `after` for each timeline. The route of
/// an empty timeline has no points.
std::vector<Route> ordered_routes(std::span<const Timeline> timelines, const Chassis& chassis,
                                  const Monitor& monitor);

}  // namespace prm::fleet
