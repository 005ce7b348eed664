#pragma once

#include "app/pipeline/build_job.hpp"
#include "app/pipeline/resources.hpp"
#include "kernels/backend/backend.hpp"

namespace prm {

class CollisionWorld;

struct Nodes {
  std::vector<Cell> cells;
  /// Each waypoint's node, or -1 where it is blocked or outside.
  std::vector<std::int32_t> of_waypoints;
  std::optional<Graph> lanes;  ///< The edges, where they were drawn with the nodes.
};

/// The job's own nodes in their order, or else those of lanes or sampled ones, followed by each
/// waypoint's cell that is no node yet; if only the waypoint is legal and not that cell's centre, a
/// cell nearby. Throws kInput, naming the row, for a given node that is outside, blocked or
/// repeated.
Nodes choose_nodes(const BuildJob& job, const Map& map, CollisionWorld& world, Scene& scene,
                   MemoryBudget memory, ThreadPool& threads, const Monitor& monitor);

/// Where routes are flights, moves a first waypoint that lies on the ground straight up, to
/// where a take-off ends.
void lift_home(Map& map, const RobotModel& robot, const CollisionWorld& world,
               const Monitor& monitor);

/// Moves each blocked waypoint to the centre of the nearest free cell within `snap_m`.
void snap_waypoints(Map& map, const CollisionWorld& world, double snap_m, const Monitor& monitor);

}  // namespace prm
