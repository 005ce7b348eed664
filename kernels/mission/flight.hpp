#pragma once

#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// A roadmap's tour as a vehicle is to follow it.
struct Flight {
  struct Turn {
    Point position;
    std::int32_t waypoint = -1;  ///< Its index, if this is the tour's visit to one.
  };

  /// On the ground under the first turn. On a 2D map it is that turn.
  Point home;
  /// It climbs from home to the first turn, ends above home, and lands there.
  bool takes_off = false;
  std::vector<Turn> turns;
};

/// The tour, which must not be empty, without needless turns: it keeps the robot's radius, every
/// turn lies on the tour, and only the legs at a waypoint leave it by more than 3 cm. A flight that
/// takes off comes back, even if the tour is open.
Flight plan_flight(const RoadmapData& roadmap, const Monitor& monitor);

}  // namespace prm
