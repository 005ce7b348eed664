#pragma once

#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/motion.hpp"
#include "kernels/model/route.hpp"

namespace prm::fleet {

/// Puts a schedule as an order that holds at any speeds (Hönig and others, "Persistent and Robust
/// Execution of MAPF Schedules in Warehouses", 2019). Of two stretches that are within reach of
/// each other, the later waits for the end of the earlier. Each wait looks back in time, so none
/// can wait for itself. Stretches that are also travelled at the same time are halved until they
/// are not; the headways make that end.
///
/// Returns a route with `points`, `times_s`, `length_m` and `after` for each timeline, which has no
/// points for an empty one.
std::vector<Route> ordered_routes(std::span<const Timeline> timelines, const Chassis& chassis,
                                  const Monitor& monitor);

}  // namespace prm::fleet
