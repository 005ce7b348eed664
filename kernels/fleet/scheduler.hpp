#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/moves.hpp"
#include "kernels/fleet/network.hpp"

// Schedules a whole fleet by prioritised planning: one robot at a time, among the moves of the
// others.

namespace prm::fleet {

/// One robot's task.
struct Errand {
  Vec start;
  std::optional<Trip> trip;  ///< Without one, the robot stays at its start.
};

struct Schedule {
  /// A timeline per robot. A robot whose timeline is empty stays at its start.
  std::vector<Timeline> timelines;
  /// Per robot: whether the network leads to its goal at all.
  std::vector<bool> has_way;
};

/// Returns timelines on which no two robots overlap, even if one is early or late by a headway. The
/// starts must not overlap. A robot always gets a timeline if it has a path that keeps clear of the
/// other robots' starts and goals. The effort is bounded by a count of steps and not by the clock,
/// so the result depends on nothing but the input.
Schedule find_schedule(const Network& network, std::span<const Errand> errands,
                       const Chassis& chassis, const Monitor& monitor);

}  // namespace prm::fleet
