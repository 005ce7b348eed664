#pragma once

#include <algorithm>
#include <span>

#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// What a picture or a scene shows. A map alone has no `roadmap`.
struct Subject {
  const Map& map;
  RobotModel robot;
  /// The obstacles and the robot's margin, but not the layers outside its altitude.
  BitGrid blocked;
  const RoadmapData* roadmap = nullptr;
  std::span<const Route> planned;

  /// Whether the tour visits the waypoint. Without a roadmap, nothing says that it could not.
  bool reaches(std::int32_t waypoint) const {
    return roadmap == nullptr || std::ranges::count(roadmap->routes.tour, waypoint) > 0;
  }
};

}  // namespace prm
