#include "kernels/planning/map_router.hpp"

#include "kernels/trajectory/polyline.hpp"

namespace prm {

MapRouter::MapRouter(std::shared_ptr<const RobotGrid> grid, const SceneSource& scenes,
                     const SearchOptions& options, ThreadPool& threads, const Monitor& monitor,
                     const PathFinder::Earlier* earlier)
    : grid_(std::move(grid)),
      threads_(threads),
      finder_(grid_->checker(), grid_->spacing_m(), scenes, options, threads, monitor, earlier),
      grid_bytes_(options.memory->hold(grid_->bytes())) {}

Route MapRouter::route_along(const RobotGrid& grid, const Query& ends,
                             const PathFinder::Found& found) {
  if (ends.start == ends.goal) return {.points = {ends.start}};
  if (found.path.empty()) return {};
  Route route{.points = grid.along(ends, found.path), .grid_search = found.on_grid};
  route.length_m = length_of(route.points);
  return route;
}

bool MapRouter::connects(const Query& query, const Monitor& monitor) const {
  const std::optional<Cell> start = grid_->anchor(query.start);
  const std::optional<Cell> goal = grid_->anchor(query.goal);
  return query.start == query.goal || (start && goal && finder_.connected(*start, *goal, monitor));
}

Route MapRouter::find(const Query& query, const Monitor& monitor) const {
  const std::optional<Cell> start = grid_->anchor(query.start);
  const std::optional<Cell> goal = grid_->anchor(query.goal);
  return route_along(*grid_, query,
                     start && goal ? finder_.find(*start, *goal, monitor) : PathFinder::Found());
}

FoundRoutes MapRouter::find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                                const Monitor& monitor) const {
  const std::int64_t count = std::ssize(queries);
  const HostBuffer<Cell> pairs(2 * count);
  std::vector<std::uint8_t> is_anchored(count);
  const auto anchor = [&](std::int64_t i) {
    const bool is_placed = queries[i].status == RouteStatus::kOk;
    const auto start = is_placed ? grid_->anchor(queries[i].start.point) : std::nullopt;
    const auto goal = start ? grid_->anchor(queries[i].goal.point) : std::nullopt;
    // A query without anchors stays in cell 0, where there is nothing to search.
    pairs.data()[2 * i] = goal ? *start : Cell{};
    pairs.data()[2 * i + 1] = goal.value_or(Cell{});
    is_anchored[i] = goal ? 1 : 0;
  };
  const CpuExecutor executor(threads_, monitor);
  executor.for_each(count, anchor, grid_->is_quick() ? 1 : 64);
  const auto all = std::make_shared<PathFinder::AllFound>(finder_.find_all(
      std::span(pairs.data(), 2 * count), gpu, monitor.part(0, grid_->is_quick() ? 1 : 0.5)));
  const auto trace = [grid = grid_, all, is_anchored = std::move(is_anchored)](std::int64_t i,
                                                                               const Query& ends) {
    thread_local PathFinder::Found found;
    const std::span<const PackedCell> cells = all->paths[i];
    found.path.assign(cells.begin(), is_anchored[i] != 0 ? cells.end() : cells.begin());
    found.on_grid = all->on_grid[i] != 0;
    return route_along(*grid, ends, found);
  };
  if (grid_->is_quick()) return {trace, true};

  // Other lines take long to draw, so they are kept, in a few large buffers.
  const auto lines = std::make_shared<Lists<Point>>(count);
  lines->fill(threads_, monitor.part(0.5, 1), [&](std::int64_t i) {
    const bool is_placed = queries[i].status == RouteStatus::kOk;
    return std::optional(is_placed ? trace(i, queries[i].ends()).points : std::vector<Point>());
  });
  const auto recall = [lines, on_grid = std::move(all->on_grid)](std::int64_t i,
                                                                 const Query& /*ends*/) {
    const std::span<const Point> line = (*lines)[i];
    Route route{.points = {line.begin(), line.end()}, .grid_search = on_grid[i] != 0};
    route.length_m = length_of(line);
    return route;
  };
  return {recall, true};
}

}  // namespace prm
