#pragma once

#include "kernels/search/planner.hpp"
#include "kernels/trajectory/lattice_lines.hpp"

namespace prm {

/// Plans for the robot at its true size. It searches a lattice of legal places as any grid, and
/// pulls each path taut. Routes turn anywhere, and an end is blocked only if it is not legal.
class ContinuousPlanner : public Planner {
 public:
  /// `centres` must outlive the planner too.
  ContinuousPlanner(const Map& map, const RobotModel& robot, const Lattice& centres,
                    const SearchOptions& options, ThreadPool& threads, const Monitor& monitor = {});

  std::unique_ptr<Planner> updated(const Map& map, CollisionWorld& world,
                                   const Differences& differences, const SearchOptions& options,
                                   ThreadPool& threads, const Monitor& monitor) const override;
  Route plan(const Query& query, double snap_m, const Monitor& monitor) const override;
  Routes plan_all(std::span<const Query> queries, double snap_m, const Monitor& monitor,
                  const Gpu& gpu) const override;
  /// A path on the lattice is no route yet, so each entry costs a query.
  void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
               const LengthConsumer& consumer, const Monitor& monitor,
               const Gpu& gpu) const override;

 private:
  /// A lattice, and the finder of paths on it.
  using Searched = std::pair<Lattice, std::unique_ptr<const PathFinder>>;

  static Searched finest(const Lattice& centres, const SearchOptions& options, ThreadPool& threads,
                         const Monitor& monitor);
  ContinuousPlanner(const Map& map, const RobotModel& robot, const Lattice& centres,
                    Searched searched, ThreadPool& threads, const Monitor& monitor);

  /// The end's cell is its anchor on the lattice.
  std::optional<RouteEnd> end_at(Point point, Cell cell) const override;
  /// The answer, if it needs no search.
  std::optional<Route> at_once(const PlacedQuery& query) const;
  Route along(const PlacedQuery& query, std::span<const Cell> path, bool on_grid) const;
  std::vector<Route> routes_of(std::span<const PlacedQuery> queries, const Monitor& monitor,
                               const Gpu& gpu) const;

  LatticeLines lines_;
};

}  // namespace prm
