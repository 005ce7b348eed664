#pragma once

#include "kernels/corners/free_boxes.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

// Proofs that no route joins two poses. Where one fails, a route may exist or not.

namespace prm {

/// The regions of the map that the body's core cannot pass between. It answers at once.
class CoreRegions {
 public:
  /// The space must outlive this.
  CoreRegions(const VehicleSpace& space, const Monitor& monitor);

  /// The poses must be free.
  bool separate(const Pose& a, const Pose& b) const;

 private:
  const VehicleSpace& space_;
  int fineness_;  ///< So many of the regions' cells lie along one of the map's.
  FreeBoxes regions_;
};

/// Whether the footprint cannot get from the start to the goal with so many cells to spare, even if
/// it may slide sideways. It floods a lattice of x, y and yaw from both ends, through all states
/// that are not certain to collide, until one flood is shut in. Throws OverBudget.
bool is_shut_off(const Pose& start, const Pose& goal, bool goal_takes_any_yaw, double spare,
                 const VehicleSpace& space, std::pmr::memory_resource& memory,
                 const Monitor& monitor);

}  // namespace prm
