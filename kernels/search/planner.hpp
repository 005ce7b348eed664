#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/collision/collision_checker.hpp"
#include "kernels/model/route.hpp"
#include "kernels/search/search_graph.hpp"

namespace prm {

/// Answers queries on a roadmap. A route never collides, and `kDisconnected` is said only where no
/// route exists. An answer depends on nothing but the roadmap and the query, to the bit.
///
/// Any number of threads may plan at once. The map, the threads and the monitor's cancel flag must
/// outlive the planner; planning throws kCancelled once that flag is set.
class Planner {
 public:
  /// `checker` is that of `blocked_cells(map, robot)`, for a caller who has it already.
  Planner(const Map& map, const RobotModel& robot, std::span<const Cell> nodes, SearchGraph graph,
          ThreadPool& threads, const Monitor& monitor = {},
          std::shared_ptr<const CollisionChecker> checker = nullptr);
  Planner(Planner&&) noexcept;
  Planner& operator=(Planner&&) noexcept;
  ~Planner();

  /// A blocked end moves to the nearest free cell within `snap_m`, and the route then ends there.
  /// Throws kUsage for a coordinate that is not finite, or a `snap_m` that is negative or NaN.
  Route plan(const Query& query, double snap_m = 0) const;

  /// The same on all threads, in the queries' order. This monitor gets the progress, as the stage
  /// "routes", and can cancel the call.
  std::vector<Route> plan_all(std::span<const Query> queries, double snap_m = 0,
                              const Monitor& monitor = {}) const;

  const Map& map() const;
  /// What keeps the robot out of a cell of the map, if anything.
  Blocker blocker(Cell cell) const;

 private:
  struct Core;
  std::unique_ptr<Core> core_;
};

}  // namespace prm
