#pragma once

#include <string>

#include "kernels/model/geometry.hpp"

namespace prm {

/// A fleet's full speed in metres per second, unless another is given.
inline constexpr double kDefaultFleetSpeed = 1;

/// What outputs need to know of a fleet's robot, beside its route.
struct FleetMember {
  std::string name;  ///< May be empty.
  Point start;       ///< Without a route, it stays there.
};

}  // namespace prm
