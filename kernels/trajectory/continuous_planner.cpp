#include "kernels/trajectory/continuous_planner.hpp"

#include <limits>
#include <tuple>

#include "kernels/backend/collision_world.hpp"
#include "kernels/search/path_finder.hpp"
#include "kernels/trajectory/lattice_planner.hpp"
#include "kernels/trajectory/polyline.hpp"
#include "kernels/update/regions.hpp"

namespace prm {
namespace {

/// Of a matrix: so many are planned at once, or one row if that has more.
constexpr std::size_t kPairsPerBlock = 1 << 14;
constexpr std::int64_t kRouteEffort = 256;

Route route_by(std::vector<Point> points, const PlacedQuery& query) {
  Route route{.start_snap_m = query.start.snap_m, .goal_snap_m = query.goal.snap_m};
  if (points.empty()) route.status = RouteStatus::kDisconnected;
  route.length_m = length_of(points);
  route.points = std::move(points);
  return route;
}

/// In one order whichever comes first, so that a matrix is symmetric.
PlacedQuery pair_of(const std::optional<RouteEnd>& a, const std::optional<RouteEnd>& b) {
  if (!a || !b) return {.status = RouteStatus::kDisconnected};
  const auto key = [](Point p) { return std::tuple(p.x, p.y, p.z); };
  return key(a->point) <= key(b->point) ? PlacedQuery{*a, *b} : PlacedQuery{*b, *a};
}

}  // namespace

ContinuousPlanner::ContinuousPlanner(const Map& map, const RobotModel& robot,
                                     const Lattice& centres, const SearchOptions& options,
                                     ThreadPool& threads, const Monitor& monitor)
    : ContinuousPlanner(map, robot, centres, finest(centres, options, threads, monitor), threads,
                        monitor) {}

ContinuousPlanner::ContinuousPlanner(const Map& map, const RobotModel& robot,
                                     const Lattice& centres, Searched searched, ThreadPool& threads,
                                     const Monitor& monitor)
    : Planner(map, robot, *centres.blocked(), std::move(searched.second), threads),
      lines_(std::move(searched.first), monitor) {}

ContinuousPlanner::Searched ContinuousPlanner::finest(const Lattice& centres,
                                                      const SearchOptions& options,
                                                      ThreadPool& threads, const Monitor& monitor) {
  const Lattice::Spacing spacing = Lattice::finest_for(centres.space());
  const Lattice lattice = spacing == Lattice::Spacing::kCentres
                              ? centres
                              : Lattice(centres.space(), spacing, threads, monitor);
  return {lattice, make_finder(lattice, options, threads, monitor)};
}

std::unique_ptr<Planner> ContinuousPlanner::updated(const Map& map, CollisionWorld& world,
                                                    const Differences& differences,
                                                    const SearchOptions& options,
                                                    ThreadPool& threads,
                                                    const Monitor& monitor) const {
  const Lattice& centres = *world.centres();
  const Lattice lattice =
      Lattice::finest_for(centres.space()) == Lattice::Spacing::kCentres
          ? centres
          : Lattice(centres.space(), lines_.lattice(), differences.all, threads, monitor);
  Searched searched{lattice,
                    updated_finder(lattice, finder(), differences, options, threads, monitor)};
  return std::unique_ptr<Planner>(
      new ContinuousPlanner(map, robot(), centres, std::move(searched), threads, monitor));
}

std::optional<RouteEnd> ContinuousPlanner::end_at(Point point, Cell /*cell*/) const {
  const Vec at = lines_.space().from_world(point);
  if (!lines_.space().is_legal(at)) return std::nullopt;
  return RouteEnd{point, 0, lines_.lattice().anchor(at).value_or(PathFinder::kNowhere)};
}

std::optional<Route> ContinuousPlanner::at_once(const PlacedQuery& query) const {
  if (query.status != RouteStatus::kOk)
    return Route{.status = query.status, .blocker = query.blocker};
  const Point start = query.start.point;
  const Point goal = query.goal.point;
  if (start == goal) return route_by({start}, query);
  const FreeSpace& space = lines_.space();
  if (space.is_legal(space.from_world(start), space.from_world(goal)))
    return route_by({start, goal}, query);
  if (query.start.cell == PathFinder::kNowhere || query.goal.cell == PathFinder::kNowhere)
    return route_by({}, query);
  return std::nullopt;
}

Route ContinuousPlanner::along(const PlacedQuery& query, std::span<const Cell> path,
                               bool on_grid) const {
  if (path.empty()) return route_by({}, query);
  const Point start = query.start.point;
  const Point goal = query.goal.point;
  const FreeSpace& space = lines_.space();
  const Polyline line = lines_.along(space.from_world(start), path, space.from_world(goal));
  Route route = route_by(space.to_world(line, start, goal), query);
  route.grid_search = on_grid;
  return route;
}

Route ContinuousPlanner::plan(const Query& query, double snap_m, const Monitor& monitor) const {
  monitor.check();
  const PlacedQuery placed = place(query, snap_m, monitor);
  if (std::optional<Route> route = at_once(placed)) return *std::move(route);
  const auto [path, on_grid] = finder().find(placed.start.cell, placed.goal.cell, monitor);
  return along(placed, path, on_grid);
}

std::vector<Route> ContinuousPlanner::routes_of(std::span<const PlacedQuery> queries,
                                                const Monitor& monitor, const Gpu& gpu) const {
  const CpuExecutor executor(threads(), monitor);
  std::vector<Route> routes(queries.size());
  // A query that is answered at once stays in entry 0, where there is nothing to search.
  std::vector<CellPair> pairs(queries.size());
  std::vector<std::uint8_t> is_answered(queries.size());
  executor.for_each(
      std::ssize(queries),
      [&](std::int64_t i) {
        if (std::optional<Route> route = at_once(queries[i])) {
          routes[i] = *std::move(route);
          is_answered[i] = 1;
        } else {
          pairs[i] = {queries[i].start.cell, queries[i].goal.cell};
        }
      },
      kRouteEffort);
  const Paths paths = finder().find_all(pairs, gpu, monitor.part(0, 0.5));
  executor.for_each(
      std::ssize(queries),
      [&](std::int64_t i) {
        if (is_answered[i] != 0) return;
        const Paths::View path = paths.views.data()[i];
        routes[i] = along(queries[i], Path(path.cells().begin(), path.cells().end()), path.on_grid);
      },
      kRouteEffort);
  monitor.progress("routes", 1);
  return routes;
}

Routes ContinuousPlanner::plan_all(std::span<const Query> queries, double snap_m,
                                   const Monitor& monitor, const Gpu& gpu) const {
  std::vector<PlacedQuery> placed(queries.size());
  CpuExecutor(threads(), monitor)
      .for_each(
          std::ssize(queries),
          [&](std::int64_t i) { placed[i] = place(queries[i], snap_m, monitor); }, kRouteEffort);
  return Routes(routes_of(placed, monitor, gpu));
}

void ContinuousPlanner::measure(std::span<const Point> points, std::span<const Point> targets,
                                double snap_m, const LengthConsumer& consumer,
                                const Monitor& monitor, const Gpu& gpu) const {
  const auto ends_at = [&](std::span<const Point> given) {
    std::vector<std::optional<RouteEnd>> ends;
    for (const Point point : given) ends.push_back(place(point, snap_m, monitor));
    return ends;
  };
  const auto from = ends_at(points);
  const auto to = ends_at(targets);
  if (to.empty()) return;
  const std::size_t block_rows = std::max<std::size_t>(kPairsPerBlock / to.size(), 1);
  for (std::size_t first = 0; first < from.size(); first += block_rows) {
    monitor.progress("lengths", static_cast<double>(first) / from.size());
    std::vector<PlacedQuery> queries;
    for (std::size_t row = first; row < std::min(first + block_rows, from.size()); ++row) {
      for (const std::optional<RouteEnd>& target : to)
        queries.push_back(pair_of(from[row], target));
    }
    std::vector<float> lengths;
    for (const Route& route : routes_of(queries, {monitor.cancel}, gpu)) {
      lengths.push_back(route.status == RouteStatus::kOk ? static_cast<float>(route.length_m)
                                                         : std::numeric_limits<float>::infinity());
    }
    consumer(static_cast<std::int64_t>(first), lengths);
  }
  monitor.progress("lengths", 1);
}

}  // namespace prm
