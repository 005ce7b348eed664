#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/fleet/network.hpp"

namespace prm::fleet {

/// What it costs a robot that is alone to reach its goal, in seconds. An A* search from the goal
/// towards the start goes on only as far as it is asked to (Silver, "Cooperative Pathfinding",
/// 2005).
class CostsToGoal {
 public:
  /// Each arc that it looks at is added to `steps`.
  CostsToGoal(double speed_m_s, std::int64_t& steps) : pace_(1 / speed_m_s), steps_(steps) {}

  /// The trip must outlive the calls that follow.
  void begin(const Trip& trip);
  /// Infinite where there is no way.
  double exact(std::int32_t vertex);
  /// No more than that, and without searching.
  double at_least(std::int32_t vertex) const;

 private:
  struct Known {
    double cost = 0;
    std::int64_t trip = 0;  ///< The cost is stale unless this is the current one.
    bool is_final = false;
  };

  bool is_final(std::int32_t v) const { return known_[v].trip == trips_ && known_[v].is_final; }
  void reach(std::int32_t vertex, double cost);

  double pace_;
  std::int64_t& steps_;
  const Trip* trip_ = nullptr;
  std::int64_t trips_ = 0;
  Vec start_;
  Vec goal_;
  std::vector<Known> known_;
  std::vector<std::pair<double, std::int32_t>> open_;
};

}  // namespace prm::fleet
