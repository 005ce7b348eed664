#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/fleet/costs_to_goal.hpp"
#include "kernels/fleet/traffic.hpp"

namespace prm::fleet {

/// Finds one robot's timeline through the traffic of the others, by safe intervals (Phillips and
/// Likhachev, "SIPP: Safe Interval Path Planning for Dynamic Environments", 2011). The robot waits
/// only at vertices.
class TimedSearch {
 public:
  struct Terms {
    /// For each other robot, the cost of driving through it once it is parked at its goal, which
    /// makes the scheduler plan that robot again. An infinite toll forbids it.
    std::span<const double> tolls;
    double hold_s = 0;  ///< The robot waits this long at its start, if it safely can.
  };
  struct Result {
    Timeline timeline;  ///< Empty if the search failed.
    double cost = kForever;
    double lone_cost = kForever;  ///< The cost if there were no other robots.
    /// The search failed because other robots run this one over wherever it goes.
    bool is_trapped = false;
  };

  TimedSearch(Traffic& traffic, const Monitor& monitor)
      : traffic_(traffic),
        chassis_(traffic.chassis()),
        monitor_(monitor),
        to_goal_(chassis_.speed_m_s, steps_) {}

  /// The robot's own moves must not be in the traffic. The robot gets its cheapest path if no other
  /// robot hinders it there. If it could wait at its start forever, the search finds a timeline
  /// whenever one exists.
  Result find(const Trip& trip, const Terms& terms);
  /// How many arcs and moves all searches so far have looked at.
  std::int64_t steps() const { return steps_; }

 private:
  /// A safe interval of a vertex, with the lowest cost and the earliest time of the arrivals in it
  /// so far.
  struct Window {
    Period safe;
    double cheapest = kForever;
    double earliest = kForever;
    bool is_closed = false;
  };
  /// One vertex's range in `windows_`.
  struct Windows {
    std::int64_t search = 0;  ///< The range is stale unless this equals `searches_`.
    std::int32_t first = 0;
    std::int32_t end = 0;
  };
  struct Arrival {
    std::int32_t vertex = 0;
    std::int32_t window = 0;
    std::int32_t previous = -1;
    double departure = 0;  ///< When the robot left the previous vertex.
    double time = 0;
    double surcharge = 0;  ///< Penalties and tolls.
  };
  /// An entry of the open list. Without `arc` it is an arrival to expand. With `arc` it is one step
  /// from that arrival, which is checked for conflicts only when it is taken from the list.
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
  double goal_is_free_ = 0;  ///< The time from which the goal stays free.
  std::int32_t serial_ = 0;
  std::vector<Windows> windows_of_;
  std::vector<Window> windows_;
  std::vector<Arrival> arrivals_;
  std::vector<Task> open_;
  /// Scratch: the periods to avoid, and the tolls as pairs of the departure time from which each
  /// applies and its cost.
  std::vector<Period> barred_;
  std::vector<std::pair<double, double>> tolls_;
};

}  // namespace prm::fleet
