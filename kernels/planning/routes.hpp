#pragma once

#include <functional>
#include <span>

#include "kernels/base/executor.hpp"
#include "kernels/model/route.hpp"

// The queries that a Planner passes to its Router, and the answers to a batch of them.

namespace prm {

/// Where a route begins or ends: at the point asked for, or at the centre that it was snapped to.
struct RouteEnd {
  Point point;
  double snap_m = 0;
};

/// A query whose ends have been placed on the map, or the reason why one could not be.
struct PlacedQuery {
  RouteEnd start;
  RouteEnd goal;
  RouteStatus status = RouteStatus::kOk;
  Blocker blocker = Blocker::kNone;
  bool rounds_radius = false;

  Query ends() const { return {start.point, goal.point}; }
  /// The answer, given the route that was found if the status is kOk.
  Route answer(Route found = {}) const;
};

/// The result of a search for many routes, before they have points.
struct FoundRoutes {
  /// Gives the points, the length and whatever else the router knows. Safe on any thread.
  std::function<Route(std::int64_t index, const Query& ends)> trace;
  /// Whether routes are traced on demand. If so, `trace` owns all that it needs, and keeping it
  /// takes less memory than keeping the routes.
  bool is_quick = false;
};

/// The answers to many queries, in their order.
class Routes {
 public:
  Routes() = default;
  /// Traces each route. `why_no_route` gives the status of one that gets no points.
  Routes(HostBuffer<PlacedQuery> queries, FoundRoutes found,
         const std::function<RouteStatus(const Query&)>& why_no_route, const CpuExecutor& executor);
  explicit Routes(std::vector<Route> whole);

  std::int64_t size() const { return lengths_m_.size(); }
  /// Infinite where there is no route.
  std::span<const double> lengths_m() const {
    return {lengths_m_.data(), lengths_m_.data() + size()};
  }
  RouteStatus status(std::int64_t index) const {
    return whole_.empty() ? queries_.data()[index].status : whole_[index].status;
  }
  Route operator[](std::int64_t index) const;

 private:
  HostBuffer<PlacedQuery> queries_;
  FoundRoutes found_;
  /// The finished routes, which replace `queries_` and `found_` where tracing is not quick.
  std::vector<Route> whole_;
  HostBuffer<double> lengths_m_;
};

/// An optional last step that shapes planned routes, for example into curves.
using RouteFinish = std::function<Routes(Routes routes)>;

}  // namespace prm
