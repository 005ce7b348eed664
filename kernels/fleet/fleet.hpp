#pragma once

#include <span>
#include <vector>

#include "kernels/planning/joins.hpp"
#include "kernels/planning/planner.hpp"
#include "kernels/roadmap/graph_budget.hpp"

// Plans timed routes for a fleet of round robots that share one roadmap. This header is the only
// one that other folders need.

namespace prm {

/// The roadmap that a fleet runs on. `joiner` and `planner` must be those of this roadmap, and the
/// planner must follow the roadmap's edges.
struct FleetSite {
  RoadmapEdges roadmap;
  const Joiner& joiner;
  const Planner& planner;
  GraphBudget room;  ///< The memory budget for the searches' own copy of the edges.
};

/// Returns a route for each task, with `times_s` and `after`, such that no two robots ever overlap.
/// Every robot is a ball of the roadmap's radius. It stands at its start from time 0, and stays at
/// its goal once it has arrived. A robot that gets no route stays at its start. The result depends
/// on nothing but the input, to the bit.
///
/// Throws kInput for a roadmap without a radius and for starts that overlap, kLimit for more robots
/// than limits::kRobots, and OverBudget if the edges do not fit `site.room`.
std::vector<Route> plan_fleet(const FleetSite& site, std::span<const Query> tasks, double speed_m_s,
                              double snap_m, const Monitor& monitor = {});

/// Throws kInput if the robot is a vehicle with a footprint, since a fleet's robots are round.
void require_round_robots(const RobotModel& robot);

}  // namespace prm
