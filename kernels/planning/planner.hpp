#pragma once

#include "kernels/planning/robot.hpp"
#include "kernels/planning/router.hpp"

namespace prm {

/// Answers queries between points of a map: it places their ends for the robot, and has a router
/// join them. A route never collides, and `kDisconnected` is said only where no route exists. An
/// answer depends on nothing but the roadmap and the query, to the bit.
///
/// Any number of threads may plan at once, but only one with a GPU. A blocked end moves to the
/// nearest free cell within `snap_m`, and the route then ends there. Every call throws kUsage for a
/// coordinate that is not finite or a `snap_m` that is negative or NaN, and OverBudget.
class Planner {
 public:
  using Gpu = Router::Gpu;

  /// Ends snap to the free cells of `blocked`. All that is given must outlive the planner.
  Planner(const Map& map, const RobotModel& model, const BitGrid& blocked, const Robot& robot,
          const Router& router, ThreadPool& threads)
      : map_(map),
        model_(model),
        blocked_(blocked),
        robot_(robot),
        router_(router),
        threads_(threads) {}

  /// On the calling thread, and without waiting for an index.
  Route plan(const Query& query, double snap_m = 0, const Monitor& monitor = {}) const;
  /// On all threads, and on the GPU if one is given that has room.
  Routes plan_all(std::span<const Query> queries, double snap_m = 0, const Monitor& monitor = {},
                  const Gpu& gpu = nullptr) const;
  /// The cost of a route from each point to each target, infinite where `plan` finds none.
  void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
               const LengthConsumer& consumer, const Monitor& monitor = {},
               const Gpu& gpu = nullptr) const;

  /// None for a point that is outside, or blocked with no free cell in reach.
  std::optional<RouteEnd> place(Point point, double snap_m, const Monitor& monitor = {}) const;
  /// What keeps the robot from a point in the map, if anything.
  Blocker blocker(Point point) const;
  /// Whether the robot's radius is rounded up to whole cells.
  bool rounds_radius() const {
    return model_.has_margin() && !model_.continuous && !model_.vehicle;
  }
  /// Whether the way back may differ from the way there.
  bool is_directed() const;

  const Map& map() const { return map_; }
  ThreadPool& threads() const { return threads_; }
  const Router& router() const { return router_; }

 private:
  PlacedQuery place(const Query& query, double snap_m, const Monitor& monitor) const;

  const Map& map_;
  RobotModel model_;
  const BitGrid& blocked_;
  const Robot& robot_;
  const Router& router_;
  ThreadPool& threads_;
};

}  // namespace prm
