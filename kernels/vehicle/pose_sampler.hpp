#pragma once

#include "kernels/model/requests.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

// Chooses the poses that become the vertices of a vehicle's graph.

namespace prm {

/// Samples collision-free poses at cells' centres, as x, y and yaw in the world, in Morton order.
/// `uniform` draws each yaw at random, and `mix` turns every other pose parallel to the nearest
/// obstacle. There are fewer than asked if free poses are rare.
std::vector<Point> sample_poses(const VehicleSpace& space, const Sampling& sampling,
                                const CpuExecutor& executor);

/// Returns collision-free poses that random sampling would miss: along the middle of each aisle,
/// door and dock, and straight in front of the tight ones. They depend only on the map and the
/// vehicle.
std::vector<Pose> passage_poses(const VehicleSpace& space, const CpuExecutor& executor);

}  // namespace prm
