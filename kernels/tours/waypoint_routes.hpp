#pragma once

#include <cstdint>
#include <vector>

#include "kernels/planning/planner.hpp"
#include "kernels/roadmap/graph_budget.hpp"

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

/// A short way by many points.
struct Tour {
  /// From the first usable point; those that it cannot reach are left out. A closed tour does not
  /// repeat the first.
  std::vector<std::int32_t> order;
  Route route;  ///< Along all of it. kDisconnected if no point is usable.
};

/// Warns of each point that it leaves out. Throws kLimit for more than limits::kTourStops.
Tour plan_tour(const Planner& planner, std::span<const Point> points, TourRule rule, double snap_m,
               const Monitor& monitor = {}, const Planner::Gpu& gpu = nullptr,
               const RouteFinish& finish = {});

}  // namespace prm
