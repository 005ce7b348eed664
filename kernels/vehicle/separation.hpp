#pragma once

#include "kernels/corners/free_boxes.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

// Two tests that can prove that a vehicle has no route between two poses. If a test proves nothing,
// a route may or may not exist.

namespace prm {

/// The quick test: the connected regions of the map for the body's core, the largest disc inside
/// it. Where that disc cannot pass, the vehicle cannot either.
class CoreRegions {
 public:
  /// The space must outlive this object.
  CoreRegions(const VehicleSpace& space, const Monitor& monitor);

  /// Whether the two poses, which must be collision-free, lie in different regions.
  bool separate(const Pose& a, const Pose& b) const;

 private:
  const VehicleSpace& space_;
  int fineness_;  ///< The number of the regions' cells along one side of a map cell.
  FreeBoxes regions_;
};

/// The thorough test: returns true if the footprint, grown by `spare` cells, cannot get from the
/// start to the goal even by sliding sideways. It flood-fills a lattice of x, y and yaw from both
/// ends, through all states that are not certain to collide, until the fills meet or one of them
/// can grow no further. Throws OverBudget.
bool is_shut_off(const Pose& start, const Pose& goal, bool goal_takes_any_yaw, double spare,
                 const VehicleSpace& space, std::pmr::memory_resource& memory,
                 const Monitor& monitor);

}  // namespace prm
