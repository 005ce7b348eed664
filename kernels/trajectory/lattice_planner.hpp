#pragma once

#include <optional>

#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/search/path_finder.hpp"
#include "kernels/trajectory/corners.hpp"

namespace prm {

/// Short legal lines for the robot at its true size, found on a lattice. Safe on any thread.
class LatticePlanner {
 public:
  LatticePlanner(Lattice lattice, ThreadPool& threads, const Monitor& monitor = {});

  /// Between two legal places. Empty if the lattice has no way.
  Polyline route(Vec start, Vec goal, const Monitor& monitor = {}) const;

 private:
  Lattice lattice_;
  std::optional<Corners> corners_;  ///< On a 2D map.
  CollisionChecker checker_;
  PathFinder finder_;
};

}  // namespace prm
