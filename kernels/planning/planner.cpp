#include "kernels/planning/planner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "kernels/model/blocker.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/planning/snap.hpp"
#include "kernels/search/graph_search.hpp"

namespace prm {
namespace {

void require_usable(Point p, const Map& map, double snap_m) {
  if (map.has_poses && snap_m > 0)
    throw Error(Failure::kUsage, "--snap does not move a vehicle; leave it out");
  if (!std::isfinite(p.x) || !std::isfinite(p.y) ||
      (map.has_poses ? std::isinf(p.z) : !std::isfinite(p.z))) {
    throw Error(Failure::kUsage,
                fmt::format("cannot plan with the point ({}, {}, {}); coordinates must be finite "
                            "numbers",
                            p.x, p.y, p.z));
  }
  if (map.has_poses && std::abs(p.z) > limits::kYawRad) {
    throw Error(Failure::kUsage,
                fmt::format("the yaw {} at ({}, {}) is more than a full turn; give it in radians",
                            p.z, p.x, p.y));
  }
  if (!(snap_m >= 0)) {
    throw Error(Failure::kUsage,
                fmt::format("the snap distance is {}; it must be 0 metres or more", snap_m));
  }
}

}  // namespace

bool Planner::is_directed() const {
  const SearchGraph& graph = router_.search().graph();
  return &graph.reversed() != &graph;
}

Blocker Planner::blocker(Point point) const {
  if (robot_.is_valid(point)) return Blocker::kNone;
  return model_.vehicle ? Blocker::kFootprint : blocker_at(point, map_, model_);
}

std::optional<RouteEnd> Planner::place(Point point, double snap_m, const Monitor& monitor) const {
  require_usable(point, map_, snap_m);
  if (robot_.is_valid(point)) return RouteEnd{point};
  if (map_.has_poses || !map_.locate(point)) return std::nullopt;
  const std::optional<Cell> free = snap_to_free_cell(map_, blocked_, point, snap_m, monitor);
  if (!free) return std::nullopt;
  const Point centre = map_.geometry.centre(*free);
  if (!robot_.is_valid(centre)) return std::nullopt;
  return RouteEnd{centre, distance(point, centre)};
}

PlacedQuery Planner::place(const Query& query, double snap_m, const Monitor& monitor) const {
  const std::optional<RouteEnd> start = place(query.start, snap_m, monitor);
  const std::optional<RouteEnd> goal = place(query.goal, snap_m, monitor);
  if (start && goal) return {.start = *start, .goal = *goal, .rounds_radius = rounds_radius()};
  const Point unusable = start ? query.goal : query.start;
  using enum RouteStatus;
  if (!map_.locate(map_.position_of(unusable)))
    return {.status = start ? kGoalOutside : kStartOutside};
  return {.status = start ? kGoalBlocked : kStartBlocked,
          .blocker = blocker(unusable),
          .rounds_radius = rounds_radius()};
}

Route Planner::plan(const Query& query, double snap_m, const Monitor& monitor) const {
  monitor.check();
  PlacedQuery placed = place(query, snap_m, monitor);
  if (placed.status != RouteStatus::kOk) return placed.answer();
  Route route = router_.find(placed.ends(), monitor);
  placed.status = route.status;
  if (route.status == RouteStatus::kOk && route.points.empty())
    placed.status = router_.why_no_route(placed.ends(), monitor);
  return placed.answer(std::move(route));
}

Routes Planner::plan_all(std::span<const Query> queries, double snap_m, const Monitor& monitor,
                         const Gpu& gpu) const {
  monitor.progress("routes", 0);
  const CpuExecutor executor(threads_, monitor);
  HostBuffer<PlacedQuery> placed(std::ssize(queries));
  executor.for_each(
      placed.size(), [&](std::int64_t i) { placed.data()[i] = place(queries[i], snap_m, monitor); },
      16);
  FoundRoutes found = router_.find_all({placed.data(), queries.size()}, gpu, monitor);
  const auto why_no_route = [&](const Query& ends) {
    return router_.why_no_route(ends, {monitor.cancel});
  };
  Routes routes(std::move(placed), std::move(found), why_no_route, executor);
  monitor.progress("routes", 1);
  return routes;
}

void Planner::measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
                      const LengthSink& sink, const Monitor& monitor, const Gpu& gpu) const {
  const auto place_all = [&](std::span<const Point> given) {
    std::vector<std::optional<Point>> places(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (const std::optional<RouteEnd> end = place(given[i], snap_m, monitor))
        places[i] = end->point;
    }
    return places;
  };
  const auto from = place_all(points);
  const auto to = place_all(targets);
  if (from.empty() || to.empty()) return;
  router_.measure(from, to, sink, gpu, monitor);
  monitor.progress("lengths", 1);
}

}  // namespace prm
