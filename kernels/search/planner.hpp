#pragma once

#include <memory>
#include <span>

#include "kernels/model/map.hpp"
#include "kernels/search/routes.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

class Backend;
class CollisionChecker;
class CollisionWorld;
class PathFinder;
struct Differences;

/// Answers queries between points of a map. A route never collides, and `kDisconnected` is said
/// only where no route exists. An answer depends on nothing but the map, the robot, the effort, the
/// query and the updates that led to the map, to the bit.
///
/// Any number of threads may plan at once, but only one with a GPU. A blocked end moves to the
/// nearest free cell within `snap_m`, and the route then ends there. Every call throws kUsage for a
/// coordinate that is not finite or a `snap_m` that is negative or NaN, and OverBudget.
class Planner {
 public:
  using Gpu = std::shared_ptr<Backend>;

  /// `checker` is that of the cells which this robot may not enter. The map and the threads must
  /// outlive the planner.
  Planner(const Map& map, const RobotModel& robot, std::shared_ptr<const CollisionChecker> checker,
          const SearchOptions& options, ThreadPool& threads, const Monitor& monitor = {});
  /// With a finder of one's own, which may be on another grid. Ends snap to the free cells of
  /// `blocked`, which must outlive the planner.
  Planner(const Map& map, const RobotModel& robot, const BitGrid& blocked,
          std::unique_ptr<const PathFinder> finder, ThreadPool& threads);
  virtual ~Planner();

  /// The planner of a map that differs so, and of its world, made from this one.
  virtual std::unique_ptr<Planner> updated(const Map& map, CollisionWorld& world,
                                           const Differences& differences,
                                           const SearchOptions& options, ThreadPool& threads,
                                           const Monitor& monitor) const;

  /// On the calling thread, and without waiting for an index.
  virtual Route plan(const Query& query, double snap_m = 0, const Monitor& monitor = {}) const;
  /// On all threads, and on the GPU if one is given that has room.
  virtual Routes plan_all(std::span<const Query> queries, double snap_m = 0,
                          const Monitor& monitor = {}, const Gpu& gpu = nullptr) const;
  /// The length of a route from each point to each target, infinite where `plan` finds none. The
  /// same pair has the same length in both directions.
  virtual void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
                       const LengthConsumer& consumer, const Monitor& monitor = {},
                       const Gpu& gpu = nullptr) const;

  /// None for a point that is outside, or blocked with no free cell in reach.
  std::optional<RouteEnd> place(Point point, double snap_m, const Monitor& monitor = {}) const;
  /// What keeps the robot from a point in the map, if anything.
  Blocker blocker(Point point) const;
  /// Whether the robot's radius is rounded up to whole cells.
  bool rounds_radius() const { return robot_.has_margin() && !robot_.continuous; }

  const Map& map() const { return map_; }
  ThreadPool& threads() const { return threads_; }
  const PathFinder& finder() const { return *finder_; }

 protected:
  const RobotModel& robot() const { return robot_; }
  PlacedQuery place(const Query& query, double snap_m, const Monitor& monitor) const;

 private:
  /// None if the point, which lies in that cell, is blocked.
  virtual std::optional<RouteEnd> end_at(Point point, Cell cell) const;

  const Map& map_;
  RobotModel robot_;
  ThreadPool& threads_;
  const BitGrid& blocked_;
  std::unique_ptr<const PathFinder> finder_;
};

}  // namespace prm
