#pragma once

#include "kernels/corners/path_finder.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/planning/router.hpp"

namespace prm {

/// Plans routes anywhere in free space, without a roadmap. Two places have a route exactly if their
/// anchors (see RobotGrid) are connected on the robot's grid, so whatever reaches one place also
/// reaches all that this place reaches.
class MapRouter : public Router {
 public:
  /// `scenes` gives copies of the grid's blocked cells. The threads must outlive the router.
  MapRouter(std::shared_ptr<const RobotGrid> grid, const SceneSource& scenes,
            const SearchOptions& options, ThreadPool& threads, const Monitor& monitor,
            const PathFinder::Earlier* earlier = nullptr);

  const RobotGrid& grid() const { return *grid_; }
  const PathFinder& finder() const { return finder_; }
  /// Whether `find` would find a route.
  bool connects(const Query& query, const Monitor& monitor) const;

  Route find(const Query& query, const Monitor& monitor) const override;
  FoundRoutes find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                       const Monitor& monitor) const override;
  RouteStatus why_no_route(const Query& /*query*/, const Monitor& /*monitor*/) const override {
    return RouteStatus::kDisconnected;
  }
  /// A pair has the same length in both directions.
  void measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
               const Monitor& monitor) const override;
  bool follows_roadmap() const override { return false; }
  const GraphSearch& search() const override { return finder_.search(); }
  double seconds_saved_by_gpu(Workload work) const override {
    return finder_.seconds_saved_by_gpu(work);
  }

 private:
  /// Turns a path into a route. An empty path gives a route without points, unless the ends are the
  /// same.
  static Route route_along(const RobotGrid& grid, const Query& ends,
                           const PathFinder::Found& found);

  std::shared_ptr<const RobotGrid> grid_;
  ThreadPool& threads_;
  PathFinder finder_;
  SearchMemory::Lease grid_bytes_;
};

}  // namespace prm
