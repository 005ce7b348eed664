#pragma once

#include "app/pipeline/build_job.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

// The stages of a build in which a vehicle differs from a round robot.

namespace prm {

/// Gives the roadmap its nodes: the job's own or sampled ones, and then each waypoint on the map
/// that is not among them. A waypoint without a yaw gets the one that has the most room. Throws
/// kInput, naming the row, for a given node that is not free.
void choose_poses(const BuildJob& job, RoadmapData& roadmap, const VehicleSpace& space,
                  const CpuExecutor& executor, const Monitor& monitor);

/// Per node, 1 if the vehicle has no room there.
std::vector<std::uint8_t> disabled_poses(const RoadmapData& roadmap, const VehicleSpace& space);
std::vector<Pose> poses_of_nodes(const RoadmapData& roadmap, const VehicleSpace& space);
/// Each waypoint's node, or -1 where it is blocked or outside.
std::vector<std::int32_t> poses_of_waypoints(const RoadmapData& roadmap);

/// The rows of D and N. The space must outlive them.
std::unique_ptr<RowSource> rows_of_poses(const RoadmapData& roadmap, const VehicleSpace& space,
                                         Backend& backend, const BlockLayout& layout,
                                         const Monitor& monitor);
/// Stores N from those rows, hands them on, and gives the roadmap its counts of edges and
/// components.
void connect_poses(RoadmapData& roadmap, RowSource& rows, CollisionBits& collisions,
                   const RowConsumer& on_rows, ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
