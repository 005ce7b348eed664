#pragma once

#include "app/pipeline/build_job.hpp"
#include "app/pipeline/resources.hpp"
#include "kernels/backend/backend.hpp"

namespace prm {

class CollisionWorld;

struct Nodes {
  std::vector<Cell> cells;
  std::vector<Point> positions;  ///< Empty if all lie at their cells' centres.
  /// Each waypoint's node, or -1 where it is blocked or outside.
  std::vector<std::int32_t> of_waypoints;
  std::optional<Graph> lanes;               ///< The edges, where they were drawn with the nodes.
  std::shared_ptr<const GivenGraph> given;  ///< One-way lanes, or the job's graph and waypoints.
};

/// Where a point of `--nodes-from` lies as a node: where it is given, unless that is its cell's
/// centre but for the last digits. On a 2D map, z does not count.
Point as_node(Point given, const Map& map);

/// Of the nodes in that cell that may serve, the nearest to the point; else their count.
std::int32_t node_in_cell(Cell cell, Point near, std::span<const Cell> cells,
                          std::span<const Point> positions,
                          const std::function<bool(std::int32_t)>& may_serve);

/// The job's own nodes in their order, or else those of lanes or sampled ones, followed by each
/// waypoint's cell that holds no node yet; if only the waypoint is legal and not that cell's
/// centre, a cell nearby. To a given graph the waypoints are attached instead. Throws kInput,
/// naming the row, for a node of `--nodes-from` that is outside or blocked.
Nodes choose_nodes(const BuildJob& job, const Map& map, CollisionWorld& world, Scene& scene,
                   MemoryBudget memory, ThreadPool& threads, const Monitor& monitor);

/// Where routes are flights, moves a first waypoint that lies on the ground straight up, to
/// where a take-off ends.
void lift_home(Map& map, const RobotModel& robot, const CollisionWorld& world,
               const Monitor& monitor);

/// Moves each blocked waypoint to the centre of the nearest free cell within `snap_m`.
void snap_waypoints(Map& map, const CollisionWorld& world, double snap_m, const Monitor& monitor);

}  // namespace prm
