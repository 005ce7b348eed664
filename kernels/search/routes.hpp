#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>

#include "kernels/model/route.hpp"
#include "kernels/search/paths.hpp"

namespace prm {

/// Where a route begins or ends: at the point asked for, or at the centre that it was snapped to.
struct RouteEnd {
  Point point;
  double snap_m = 0;
  Cell cell;
  bool off_centre = false;  ///< Then the route goes by the cell's centre.
};

/// A query whose ends have been placed on the map. They count only if the status is kOk.
struct PlacedQuery {
  RouteEnd start;
  RouteEnd goal;
  RouteStatus status = RouteStatus::kOk;
  Blocker blocker = Blocker::kNone;
  bool rounds_radius = false;

  /// Calls `visit(point)` along the route whose path has these cells.
  template <class Cells, class Visit>
  void for_each_point(const Cells& path, const Geometry& geometry, Visit visit) const {
    visit(start.point);
    if (start.point == goal.point) return;
    const std::size_t end = start.cell == goal.cell ? 0 : path.size() - (goal.off_centre ? 0 : 1);
    for (std::size_t i = start.off_centre ? 0 : 1; i < end; ++i) visit(geometry.centre(path[i]));
    visit(goal.point);
  }

  template <class Cells>
  Route route(const Cells& path, bool on_grid, const Geometry& geometry) const {
    if (status != RouteStatus::kOk) {
      return {.status = status,
              .blocker = blocker,
              .blames_rounding = rounds_radius && blocker == Blocker::kMargin};
    }
    Route route{.start_snap_m = start.snap_m, .goal_snap_m = goal.snap_m};
    if (path.empty()) {
      route.status = RouteStatus::kDisconnected;
      route.blames_rounding = rounds_radius;
      return route;
    }
    route.grid_search = on_grid;
    route.points.reserve(path.size() + 2);
    for_each_point(path, geometry, [&](Point point) {
      if (!route.points.empty()) route.length_m += distance(route.points.back(), point);
      route.points.push_back(point);
    });
    return route;
  }
};

/// The answers to many queries, in their order. A route is kept as its cells, in 6 bytes each, and
/// becomes points when it is asked for.
class Routes {
 public:
  Routes() = default;
  Routes(const Geometry& geometry, HostBuffer<PlacedQuery> queries, Paths paths,
         const CpuExecutor& executor);
  /// Routes whose points lie anywhere are kept whole.
  explicit Routes(std::vector<Route> whole);

  std::int64_t size() const { return lengths_m_.size(); }
  /// Infinite where there is no route.
  std::span<const double> lengths_m() const {
    return {lengths_m_.data(), lengths_m_.data() + size()};
  }
  RouteStatus status(std::int64_t index) const;
  Route operator[](std::int64_t index) const;

  /// Visits nothing where there is no route.
  template <class Visit>
  void for_each_point(std::int64_t index, Visit visit) const {
    if (status(index) != RouteStatus::kOk) return;
    if (!whole_.empty()) return void(std::ranges::for_each(whole_[index].points, visit));
    queries_.data()[index].for_each_point(paths_.views.data()[index].cells(), geometry_, visit);
  }

 private:
  Geometry geometry_;
  HostBuffer<PlacedQuery> queries_;
  Paths paths_;
  std::vector<Route> whole_;
  HostBuffer<double> lengths_m_;
};

/// Gives planned routes their last shape, if there is one.
using RouteFinish = std::function<Routes(Routes routes)>;

}  // namespace prm
