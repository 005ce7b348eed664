#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/planning/planner.hpp"
#include "kernels/planning/roadmap_graph.hpp"
#include "kernels/roadmap/graph_budget.hpp"

namespace prm {

/// The roadmap that a fleet runs on. The robot and the planner are its own, and the planner follows
/// the roadmap.
struct FleetSite {
  RoadmapEdges roadmap;
  std::shared_ptr<const Robot> robot;
  const Planner& planner;
  GraphBudget room;  ///< For the edges, as the searches hold them.
};

/// A route for each task, with `times_s` and `after`, such that no two robots ever overlap. Each is
/// the roadmap's ball, stands at its start from time 0, and stays at its goal. One that gets no
/// route stays at its start. The result depends on nothing but the input, to the bit.
///
/// Throws kInput for a roadmap without a radius and for starts that overlap, kLimit for more
/// robots than limits::kRobots, and OverBudget.
std::vector<Route> plan_fleet(const FleetSite& site, std::span<const Query> tasks, double speed_m_s,
                              double snap_m, const Monitor& monitor = {});

/// Throws kInput for a vehicle.
void require_round_robots(const RobotModel& robot);

}  // namespace prm
