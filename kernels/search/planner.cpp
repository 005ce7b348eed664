#include "kernels/search/planner.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <utility>

#include "kernels/search/path_finder.hpp"
#include "kernels/search/snap.hpp"

namespace prm {
namespace {

/// In cells: a point this near to a centre is that centre, but for rounding.
constexpr double kOnCentre = 1e-6;

void require_usable(const Query& query, double snap_m) {
  for (const Point p : {query.start, query.goal}) {
    if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) {
      throw Error(Failure::kUsage,
                  fmt::format("cannot plan with the point ({}, {}, {}); coordinates must be finite "
                              "numbers",
                              p.x, p.y, p.z));
    }
  }
  if (!(snap_m >= 0)) {
    throw Error(Failure::kUsage,
                fmt::format("the snap distance is {}; it must be 0 metres or more", snap_m));
  }
}

/// Where a route begins or ends: at the point asked for, or at the centre that it was snapped to.
struct End {
  Point point;
  Cell cell;
  double snap_m = 0;
};

std::vector<Point> points_of(const Path& path, const End& start, const End& goal,
                             const Geometry& geometry) {
  if (start.point == goal.point) return {start.point};
  if (start.cell == goal.cell) return {start.point, goal.point};
  const Point cell_m = geometry.resolution();
  const auto off_centre = [&](const End& end) {
    return distance(end.point, geometry.centre(end.cell)) >
           kOnCentre * std::min({cell_m.x, cell_m.y, cell_m.z});
  };
  std::vector<Point> points{start.point};
  const std::size_t end = path.size() - (off_centre(goal) ? 0 : 1);
  for (std::size_t i = off_centre(start) ? 0 : 1; i < end; ++i) {
    points.push_back(geometry.centre(path[i]));
  }
  points.push_back(goal.point);
  return points;
}

}  // namespace

struct Planner::Core {
  const Map& map;
  bool unknown_is_free;
  ThreadPool& threads;
  Monitor monitor;
  std::shared_ptr<const CollisionChecker> checker;
  std::unique_ptr<PathFinder> finder;

  Blocker blocker(Cell cell) const {
    if (!checker->blocked().test(cell)) return Blocker::kNone;
    if (map.occupied.test(cell)) return Blocker::kObstacle;
    return !unknown_is_free && map.unknown.test(cell) ? Blocker::kUnknown : Blocker::kMargin;
  }

  std::optional<End> free_end(Point point, Cell cell, double snap_m, const Monitor& caller) const {
    if (!checker->blocked().test(cell)) return End{point, cell};
    const auto free = snap_to_free_cell(map, checker->blocked(), point, snap_m, caller);
    if (!free) return std::nullopt;
    const Point centre = map.geometry.centre(*free);
    return End{centre, *free, distance(point, centre)};
  }

  Route plan(const Query& query, double snap_m, const Monitor& caller) const {
    monitor.check();
    require_usable(query, snap_m);
    const auto start_cell = map.locate(query.start);
    if (!start_cell) return {.status = RouteStatus::kStartOutside};
    const auto start = free_end(query.start, *start_cell, snap_m, caller);
    if (!start) return {.status = RouteStatus::kStartBlocked, .blocker = blocker(*start_cell)};
    const auto goal_cell = map.locate(query.goal);
    if (!goal_cell) return {.status = RouteStatus::kGoalOutside};
    const auto goal = free_end(query.goal, *goal_cell, snap_m, caller);
    if (!goal) return {.status = RouteStatus::kGoalBlocked, .blocker = blocker(*goal_cell)};

    Route route{.start_snap_m = start->snap_m, .goal_snap_m = goal->snap_m};
    const auto [path, grid_search] = finder->find(start->cell, goal->cell, caller);
    if (path.empty()) {
      route.status = RouteStatus::kDisconnected;
      return route;
    }
    route.grid_search = grid_search;
    route.points = points_of(path, *start, *goal, map.geometry);
    for (std::size_t i = 1; i < route.points.size(); ++i) {
      route.length_m += distance(route.points[i - 1], route.points[i]);
    }
    return route;
  }
};

Planner::Planner(const Map& map, const RobotModel& robot, std::span<const Cell> nodes,
                 SearchGraph graph, ThreadPool& threads, const Monitor& monitor,
                 std::shared_ptr<const CollisionChecker> checker) {
  if (!checker) {
    checker = std::make_shared<CollisionChecker>(blocked_cells(map, robot, threads, monitor),
                                                 threads, monitor);
  }
  auto finder =
      std::make_unique<PathFinder>(*checker, map.geometry.resolution(), nodes, std::move(graph));
  core_ = std::make_unique<Core>(Core{map, robot.unknown_is_free, threads, Monitor{monitor.cancel},
                                      std::move(checker), std::move(finder)});
}

Planner::Planner(Planner&&) noexcept = default;
Planner& Planner::operator=(Planner&&) noexcept = default;
Planner::~Planner() = default;

Route Planner::plan(const Query& query, double snap_m) const {
  return core_->plan(query, snap_m, core_->monitor);
}

std::vector<Route> Planner::plan_all(std::span<const Query> queries, double snap_m,
                                     const Monitor& monitor) const {
  const Monitor& caller = monitor.cancel != nullptr ? monitor : core_->monitor;
  std::vector<Route> routes(queries.size());
  core_->threads.for_each(std::ssize(queries), [&](std::int64_t index, int worker) {
    caller.check();
    // Worker 0 is the thread that started the loop.
    if (worker == 0) monitor.progress("routes", static_cast<double>(index) / queries.size());
    routes[index] = core_->plan(queries[index], snap_m, caller);
  });
  monitor.progress("routes", 1);
  return routes;
}

const Map& Planner::map() const {
  return core_->map;
}

Blocker Planner::blocker(Cell cell) const {
  return core_->blocker(cell);
}

}  // namespace prm
