#pragma once

#include "kernels/model/requests.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// Free poses at cells' centres, as x, y and yaw in the world, in Morton order. `uniform` draws
/// each yaw at random, and `mix` turns every other pose parallel to the nearest obstacle. There are
/// fewer than asked if free poses are rare.
std::vector<Point> sample_poses(const VehicleSpace& space, const Sampling& sampling,
                                const CpuExecutor& executor);

/// The free poses that chance would miss: along the middle of each aisle, door and dock, and
/// straight in front of the tight ones. They depend on the map and the vehicle alone.
std::vector<Pose> passage_poses(const VehicleSpace& space, const CpuExecutor& executor);

}  // namespace prm
