#pragma once

#include "kernels/planning/robot.hpp"
#include "kernels/planning/router.hpp"

namespace prm {

/// Answers queries between points of a map. It checks that the robot can be at both ends, and has a
/// Router find the route between them. A route never collides, and `kDisconnected` is returned only
/// if no route exists. An answer depends on nothing but the roadmap and the query, to the bit.
///
/// Any number of threads may plan at once, but only one of them with a GPU. A blocked end moves to
/// the nearest free cell within `snap_m`, and the route then ends there. Every call throws kUsage
/// for a coordinate that is not finite or a `snap_m` that is negative or NaN, and OverBudget if the
/// search does not fit its memory budget.
class Planner {
 public:
  using Gpu = Router::Gpu;

  /// Blocked ends snap to the free cells of `blocked`. All arguments must outlive the planner.
  Planner(const Map& map, const RobotModel& model, const BitGrid& blocked, const Robot& robot,
          const Router& router, ThreadPool& threads)
      : map_(map),
        model_(model),
        blocked_(blocked),
        robot_(robot),
        router_(router),
        threads_(threads) {}

  /// Plans one route on the calling thread, without waiting for a RouteIndex to be built.
  Route plan(const Query& query, double snap_m = 0, const Monitor& monitor = {}) const;
  /// Plans many routes on all threads, and on the GPU if one is given and has enough memory.
  Routes plan_all(std::span<const Query> queries, double snap_m = 0, const Monitor& monitor = {},
                  const Gpu& gpu = nullptr) const;
  /// Hands `sink` the cost of a route from each point to each target. It is infinite where
  /// `plan` finds no route.
  void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
               const LengthSink& sink, const Monitor& monitor = {}, const Gpu& gpu = nullptr) const;

  /// Returns where a route from or to the point would end: at the point, or where it snaps to.
  /// Returns nothing for a point that is outside the map, or blocked with no free cell within
  /// `snap_m`.
  std::optional<RouteEnd> place(Point point, double snap_m, const Monitor& monitor = {}) const;
  PlacedQuery place(const Query& query, double snap_m, const Monitor& monitor) const;
  /// What keeps the robot from a point in the map, if anything.
  Blocker blocker(Point point) const;
  /// Whether the robot's radius is rounded up to whole cells.
  bool rounds_radius() const {
    return model_.has_margin() && !model_.continuous && !model_.vehicle;
  }
  /// Whether the route from A to B may differ from the reverse of that from B to A.
  bool is_directed() const;

  const Map& map() const { return map_; }
  ThreadPool& threads() const { return threads_; }
  const Router& router() const { return router_; }

 private:
  const Map& map_;
  RobotModel model_;
  const BitGrid& blocked_;
  const Robot& robot_;
  const Router& router_;
  ThreadPool& threads_;
};

}  // namespace prm
