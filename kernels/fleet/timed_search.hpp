#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/costs_to_goal.hpp"
#include "kernels/fleet/traffic.hpp"

namespace prm::fleet {

/// One robot's way through the traffic of the others, by safe intervals (Phillips and Likhachev,
/// "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011). It waits only at vertices.
class TimedSearch {
 public:
  struct Terms {
    /// Per robot, what it costs to drive through it once it stays for good; infinite if that is not
    /// allowed.
    std::span<const double> tolls;
    double hold_s = 0;  ///< The robot stays at its start for so long, if it can.
  };
  struct Result {
    Timeline timeline;  ///< Empty if none was found.
    double cost = kForever;
    double lone_cost = kForever;  ///< Without other robots.
    /// None was found because others run the robot over, wherever it turns.
    bool is_trapped = false;
  };

  TimedSearch(Traffic& traffic, const Monitor& monitor)
      : traffic_(traffic),
        chassis_(traffic.chassis()),
        monitor_(monitor),
        to_goal_(chassis_.speed_m_s, steps_) {}

  /// The robot's own moves must not be in the traffic. It gets its cheapest way if nobody hinders
  /// it there. If it could wait at its start for good, a way is found wherever one exists.
  Result find(const Trip& trip, const Terms& terms);
  /// The arcs and moves that all searches so far have looked at.
  std::int64_t steps() const { return steps_; }

 private:
  /// A time for which a vertex is safe, and the best arrivals in it so far.
  struct Window {
    Period safe;
    double cheapest = kForever;
    double earliest = kForever;
    bool is_closed = false;
  };
  struct Windows {
    std::int64_t search = 0;  ///< They are stale unless this is the current one.
    std::int32_t first = 0;
    std::int32_t end = 0;
  };
  struct Arrival {
    std::int32_t vertex = 0;
    std::int32_t window = 0;
    std::int32_t previous = -1;
    double departure = 0;  ///< From the previous vertex.
    double time = 0;
    double surcharge = 0;  ///< Penalties and tolls.
  };
  /// An arrival to go on from or, with an arc, one way to do so whose conflicts are not yet known.
  struct Task {
    double estimate = 0;
    std::int32_t serial = 0;
    std::int32_t arrival = 0;
    const Arc* arc = nullptr;

    /// Of equal estimates, the newest comes first.
    bool operator<(const Task& other) const {
      return estimate != other.estimate ? estimate > other.estimate : serial < other.serial;
    }
  };

  bool is_passable(const Move& move, std::int32_t robot) const {
    return move.end == kForever && terms_.tolls[robot] < kForever;
  }
  bool is_goal_taken();
  Windows windows_of(std::int32_t vertex);
  bool improves(const Window& window, double time, double surcharge) const;
  double estimate(const Task& task) const;
  void push(std::int32_t arrival, const Arc* arc);
  void arrive(const Arrival& arrival);
  void find_conflicts(const Arrival& from, const Arc& arc, double latest);
  void travel(std::int32_t arrival, const Arc& arc);
  void become_greedy();
  Timeline timeline_to(std::int32_t arrival) const;

  Traffic& traffic_;
  Chassis chassis_;
  const Monitor& monitor_;
  std::int64_t steps_ = 0;
  std::int64_t searches_ = 0;
  CostsToGoal to_goal_;

  const Trip* trip_ = nullptr;
  Terms terms_;
  double greed_ = 0;
  double goal_is_free_ = 0;  ///< From then on.
  std::int32_t serial_ = 0;
  std::vector<Windows> windows_of_;
  std::vector<Window> windows_;
  std::vector<Arrival> arrivals_;
  std::vector<Task> open_;
  /// Scratch: the times to avoid, and from when on a departure costs which toll.
  std::vector<Period> barred_;
  std::vector<std::pair<double, double>> tolls_;
};

}  // namespace prm::fleet
