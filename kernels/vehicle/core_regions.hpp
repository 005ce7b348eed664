#pragma once

#include "kernels/corners/free_boxes.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// The quick proof that a vehicle has no route: the connected regions of the map for the body's
/// core, the largest disc inside it. Where that disc cannot pass, the vehicle cannot either.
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

}  // namespace prm
