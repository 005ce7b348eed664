#pragma once

#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/collision/free_space.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// A roadmap's tour as a drone's mission: a home point, a take-off and the turns to fly.
struct Flight {
  struct Turn {
    Point position;
    std::int32_t waypoint = -1;  ///< The waypoint's index, if the tour visits one at this turn.
  };

  /// Home lies on the ground under the first turn: at the height that was given for it, or else as
  /// low as the ground there can be. On a 2D map it is that turn.
  Point home;
  /// Whether the drone climbs from home to the first turn, ends above home, and lands there.
  bool takes_off = false;
  std::vector<Turn> turns;
};

/// The home and the take-off of a roadmap's tour, which must not be empty, without any turn.
Flight start_of_flight(const RoadmapData& roadmap);

/// The start and goal waypoints of each route that is flown. A flight that takes off comes back,
/// even if the tour is open.
std::vector<std::pair<std::int32_t, std::int32_t>> legs_of(const Flight& flight,
                                                           const WaypointRoutes& routes);

/// The tour without needless turns, in the space of the roadmap's robot. Every turn lies on the
/// tour, and the flight keeps the robot's radius and nine tenths of the tour's clearance.
Flight plan_flight(const RoadmapData& roadmap, const FreeSpace& space, const Monitor& monitor);

}  // namespace prm
