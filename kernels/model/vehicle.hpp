#pragma once

#include <vector>

#include "kernels/model/geometry.hpp"

namespace prm {

/// A robot that has a heading, and never slides sideways.
struct Vehicle {
  /// A simple polygon about the pivot, with x forwards. Its z does not count. Empty for a ball.
  std::vector<Point> footprint;
  double turning_radius_m = 0;  ///< With 0 it may turn on the spot.
  bool forward_only = false;
  double reverse_cost = 2;  ///< The cost of a metre in reverse, in metres forwards.

  explicit operator bool() const { return !footprint.empty(); }
  friend bool operator==(const Vehicle&, const Vehicle&) = default;
};

}  // namespace prm
