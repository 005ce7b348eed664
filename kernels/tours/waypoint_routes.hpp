#pragma once

#include <cstdint>
#include <vector>

#include "kernels/planning/planner.hpp"
#include "kernels/roadmap/graph_budget.hpp"

// Plans tours on a map: the order in which to visit several points, and the routes between them.

namespace prm {

/// Plans between all pairs of the waypoints of the planner's map, and finds the order to visit
/// them in. `nodes` holds each waypoint's node, or -1 where it is blocked or outside.
///
/// The tour starts at the first waypoint that has a node. Each waypoint that it cannot reach is
/// left out of it, with a warning that says why. Throws kLimit if the routes outgrow the budget.
WaypointRoutes plan_waypoint_routes(const Planner& planner, std::vector<std::int32_t> nodes,
                                    TourRule rule, const Monitor& monitor = {},
                                    const GraphBudget& budget = {},
                                    const Planner::Gpu& gpu = nullptr,
                                    const RouteFinish& finish = {});

/// A short route that visits many points.
struct Tour {
  /// The points in the order of their visits, from the first usable one. Points that cannot be
  /// reached are left out. A closed tour does not repeat the first.
  std::vector<std::int32_t> order;
  /// The route of the whole tour. If no point is usable, its status says why the first is not.
  Route route;
};

/// Plans a tour of the points, and warns of each that it leaves out. Throws kLimit for more than
/// limits::kTourStops.
Tour plan_tour(const Planner& planner, std::span<const Point> points, TourRule rule, double snap_m,
               const Monitor& monitor = {}, const Planner::Gpu& gpu = nullptr,
               const RouteFinish& finish = {});

}  // namespace prm
