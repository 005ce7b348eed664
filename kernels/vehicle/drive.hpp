#pragma once

#include <vector>

#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// A vehicle's route as a chain of local paths.
struct Drive {
  struct Step {
    Motion motion;
    Pose to;
  };

  Pose start;
  std::vector<Step> steps;
  bool may_end_at_any_yaw = false;

  /// Pose 0 is the start, and pose k the end of step k - 1.
  const Pose& pose(std::size_t k) const { return k == 0 ? start : steps[k - 1].to; }
  const Pose& end() const { return pose(steps.size()); }
  /// The other must start where this one ends.
  void append(const Drive& other) {
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  }
  Drive reversed() const;
};

/// Gives the route the drive's points, headings, directions and length, and what else the style
/// asks for. `ends` are the places that were asked for. Throws kLimit for too many points.
void trace_drive(const Drive& drive, const Query& ends, const VehicleSpace& space,
                 const RouteStyle& style, Route& route);

/// The least distance in metres from the footprint, without its padding, to an obstacle or a side
/// of the map, at any of these poses.
double clearance_at(std::span<const Pose> poses, const VehicleSpace& space);

}  // namespace prm
