#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/fleet/network.hpp"

namespace prm::fleet {

/// The heuristic of the timed search: the cost in seconds from a vertex to the goal, with no other
/// robots about. An A* search runs backwards from the goal, and is resumed only as far as each
/// question needs (Silver, "Cooperative Pathfinding", 2005).
class CostsToGoal {
 public:
  /// The search adds 1 to `steps` for each arc that it looks at.
  CostsToGoal(double speed_m_s, std::int64_t& steps) : pace_(1 / speed_m_s), steps_(steps) {}

  /// Starts over for a new trip, which must outlive the calls that follow.
  void begin(const Trip& trip);
  /// Searches until the vertex's cost is known, and returns it. It is infinite if there is no path.
  double exact(std::int32_t vertex);
  /// Returns a lower bound on `exact(vertex)`, without searching.
  double at_least(std::int32_t vertex) const;

 private:
  struct Known {
    double cost = 0;
    std::int64_t trip = 0;  ///< The cost is stale unless this equals `trips_`.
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
