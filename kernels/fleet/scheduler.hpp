#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/motion.hpp"
#include "kernels/fleet/network.hpp"

namespace prm::fleet {

struct Errand {
  Vec start;
  std::optional<Trip> trip;  ///< Without one, the robot stays at its start.
};

struct Schedule {
  /// Per robot. One whose timeline is empty stays at its start.
  std::vector<Timeline> timelines;
  /// Per robot: whether the network leads to its goal at all.
  std::vector<bool> has_way;
  std::int64_t steps = 0;
};

/// Timelines on which no two robots overlap, nor come within a headway of that. The starts must not
/// overlap. Each robot gets one if it has a way that keeps clear of the others' starts and goals.
/// The effort is bounded by a count of steps, so the result depends on nothing but the input.
Schedule find_schedule(const Network& network, std::span<const Errand> errands,
                       const Chassis& chassis, const Monitor& monitor);

}  // namespace prm::fleet
