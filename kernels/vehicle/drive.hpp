#pragma once

#include <vector>

#include "kernels/vehicle/vehicle_space.hpp"

// A vehicle's route in the form that the planner works on, and its conversion into a Route.

namespace prm {

/// A vehicle's route as a chain of steps, each a local path (Motion) and the pose where it ends.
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
  /// Appends the steps of `other`, which must start where this drive ends.
  void append(const Drive& other) {
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  }
  Drive reversed() const;
  /// The cost up to each pose, in cells, with each change of gear between two steps.
  std::vector<double> costs_so_far(const VehicleSpace& space) const;
  double cost(const VehicleSpace& space) const { return costs_so_far(space).back(); }
};

/// Samples the drive into the route's points, headings, directions and length, and adds the
/// clearance and times if the style asks for them. The first and last points are exactly those of
/// `ends`. Throws kLimit for too many points.
void trace_drive(const Drive& drive, const Query& ends, const VehicleSpace& space,
                 const RouteStyle& style, Route& route);

/// The least distance in metres from the footprint, without its padding, to an obstacle or a side
/// of the map, at any of these poses.
double clearance_at(std::span<const Pose> poses, const VehicleSpace& space);

}  // namespace prm
