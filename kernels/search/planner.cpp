#include "kernels/search/planner.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "kernels/backend/collision_world.hpp"
#include "kernels/model/blocker.hpp"
#include "kernels/search/path_finder.hpp"
#include "kernels/search/snap.hpp"

namespace prm {
namespace {

/// In cells: a point this near to a centre is that centre, but for rounding.
constexpr double kOnCentre = 1e-6;

void require_usable(Point p, double snap_m) {
  if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) {
    throw Error(Failure::kUsage,
                fmt::format("cannot plan with the point ({}, {}, {}); coordinates must be finite "
                            "numbers",
                            p.x, p.y, p.z));
  }
  if (!(snap_m >= 0)) {
    throw Error(Failure::kUsage,
                fmt::format("the snap distance is {}; it must be 0 metres or more", snap_m));
  }
}

/// The rows or the columns of a matrix of lengths.
struct MatrixSide {
  MatrixSide(const Planner& planner, std::span<const Point> given, double snap_m,
             const Monitor& monitor) {
    for (const Point point : given) {
      const std::optional<RouteEnd> end = planner.place(point, snap_m, monitor);
      points.push_back(end ? end->point : point);
      cells.push_back(end ? end->cell : PathFinder::kNowhere);
      const bool detours = end && end->off_centre;
      to_centre_m.push_back(detours ? distance(end->point, planner.map().geometry.centre(end->cell))
                                    : 0);
    }
  }

  std::vector<Point> points;
  std::vector<Cell> cells;
  std::vector<double> to_centre_m;
};

}  // namespace

Planner::Planner(const Map& map, const RobotModel& robot,
                 std::shared_ptr<const CollisionChecker> checker, const SearchOptions& options,
                 ThreadPool& threads, const Monitor& monitor)
    : map_(map),
      robot_(robot),
      threads_(threads),
      blocked_(checker->blocked()),
      finder_(std::make_unique<PathFinder>(std::move(checker), map.geometry.resolution(), options,
                                           threads, monitor)) {}

Planner::Planner(const Map& map, const RobotModel& robot, const BitGrid& blocked,
                 std::unique_ptr<const PathFinder> finder, ThreadPool& threads)
    : map_(map), robot_(robot), threads_(threads), blocked_(blocked), finder_(std::move(finder)) {}

Planner::~Planner() = default;

std::unique_ptr<Planner> Planner::updated(const Map& map, CollisionWorld& world,
                                          const Differences& differences,
                                          const SearchOptions& options, ThreadPool& threads,
                                          const Monitor& monitor) const {
  const auto checker = world.checker(threads, monitor);
  return std::make_unique<Planner>(
      map, robot_, checker->blocked(),
      std::make_unique<PathFinder>(checker, *finder_, differences, options, monitor), threads);
}

Blocker Planner::blocker(Point point) const {
  const bool is_usable = robot_.altitude.allows(point.z) && end_at(point, *map_.locate(point));
  return is_usable ? Blocker::kNone : blocker_at(point, map_, robot_);
}

std::optional<RouteEnd> Planner::end_at(Point point, Cell cell) const {
  if (blocked_.test(cell)) return std::nullopt;
  const Point side = map_.geometry.resolution();
  const double off_m = distance(point, map_.geometry.centre(cell));
  return RouteEnd{point, 0, cell, off_m > kOnCentre * std::min({side.x, side.y, side.z})};
}

std::optional<RouteEnd> Planner::place(Point point, double snap_m, const Monitor& monitor) const {
  require_usable(point, snap_m);
  const std::optional<Cell> cell = map_.locate(point);
  if (!cell) return std::nullopt;
  if (std::optional<RouteEnd> end = end_at(point, *cell); end && robot_.altitude.allows(point.z))
    return end;
  const std::optional<Cell> free = snap_to_free_cell(map_, blocked_, point, snap_m, monitor);
  if (!free) return std::nullopt;
  std::optional<RouteEnd> end = end_at(map_.geometry.centre(*free), *free);
  if (end) end->snap_m = distance(point, end->point);
  return end;
}

PlacedQuery Planner::place(const Query& query, double snap_m, const Monitor& monitor) const {
  const std::optional<RouteEnd> start = place(query.start, snap_m, monitor);
  const std::optional<RouteEnd> goal = place(query.goal, snap_m, monitor);
  if (start && goal) return {.start = *start, .goal = *goal, .rounds_radius = rounds_radius()};
  const Point unusable = start ? query.goal : query.start;
  using enum RouteStatus;
  if (!map_.locate(unusable)) return {.status = start ? kGoalOutside : kStartOutside};
  return {.status = start ? kGoalBlocked : kStartBlocked,
          .blocker = blocker(unusable),
          .rounds_radius = rounds_radius()};
}

Route Planner::plan(const Query& query, double snap_m, const Monitor& monitor) const {
  monitor.check();
  const PlacedQuery placed = place(query, snap_m, monitor);
  const auto [path, on_grid] = finder_->find(placed.start.cell, placed.goal.cell, monitor);
  return placed.route(path, on_grid, map_.geometry);
}

Routes Planner::plan_all(std::span<const Query> queries, double snap_m, const Monitor& monitor,
                         const Gpu& gpu) const {
  const CpuExecutor executor(threads_, monitor);
  HostBuffer<PlacedQuery> placed(std::ssize(queries));
  const HostBuffer<CellPair> pairs(placed.size());
  // A query with an unusable end stays in cell 0, where there is nothing to search.
  executor.for_each(placed.size(), [&](std::int64_t i) {
    const PlacedQuery& query = placed.data()[i] = place(queries[i], snap_m, monitor);
    pairs.data()[i] = {query.start.cell, query.goal.cell};
  });
  Paths paths = finder_->find_all({pairs.data(), queries.size()}, gpu, monitor);
  monitor.progress("routes", 1);
  return {map_.geometry, std::move(placed), std::move(paths), executor};
}

void Planner::measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
                      const LengthConsumer& consumer, const Monitor& monitor,
                      const Gpu& gpu) const {
  const MatrixSide from(*this, points, snap_m, monitor);
  const MatrixSide to(*this, targets, snap_m, monitor);
  if (points.empty() || targets.empty()) return;
  const auto add_ends = [&](std::int64_t first, std::span<float> rows) {
    threads_.for_each(
        std::ssize(rows) / std::ssize(targets), [&](std::int64_t row, int /*worker*/) {
          const std::int64_t i = first + row;
          float* lengths = &rows[row * targets.size()];
          for (std::size_t j = 0; j < targets.size(); ++j) {
            lengths[j] = static_cast<float>(
                lengths[j] == 0 ? distance(from.points[i], to.points[j])
                                : lengths[j] + (from.to_centre_m[i] + to.to_centre_m[j]));
          }
        });
    consumer(first, rows);
  };
  finder_->measure(from.cells, to.cells, gpu, add_ends, monitor);
  monitor.progress("lengths", 1);
}

}  // namespace prm
