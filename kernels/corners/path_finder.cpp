#include "kernels/corners/path_finder.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include "kernels/corners/carry_edges.hpp"
#include "kernels/corners/shorten.hpp"
#include "kernels/search/a_star.hpp"

namespace prm {
namespace {

/// All corners of a 2D map may join each other if that makes no more edges than this, in all or
/// for each of them.
constexpr double kMostEdges = 1 << 22;
constexpr double kSparseDegree = 64;
/// Otherwise, and in 3D, only so many may, or twice as many for Effort::kShortest.
constexpr std::size_t kFarReaching = 4096;
/// Where each of those sees no more than this share of the others, they are too few to find the
/// way. Further corners then join the graph, up to this number, with short edges alone.
constexpr double kLeastShareSeen = 1.0 / 80;
constexpr std::size_t kMostVertices = 1 << 20;
/// Half of that share will do on an open map, where the ways of so many trials are nearly straight
/// and have so many cells for each turn. A missing corner costs such a way next to nothing.
constexpr int kTrials = 16;
constexpr int kStraightTrials = 13;
constexpr std::size_t kCellsPerTurn = 32;

/// No path should be longer than the best by grid steps by more than this factor.
constexpr double kStretch = 1.05;
/// A graph of more vertices is searched in a hurry, and the grid takes over where that gives up.
constexpr std::int32_t kMostForExactSearch = 1 << 15;
constexpr Hurry kHurry{.overestimate = 1.04, .most_visits = 1 << 14};
static_assert(kMostForExactSearch >= RouterJob::kMostVertices, "a table would find other ways");

constexpr int kUsualRounds = 2;
constexpr int kThoroughRounds = 16;

}  // namespace

PathFinder::PathFinder(std::shared_ptr<const CollisionChecker> checker, Point cell_m,
                       const SceneSource& scenes, SearchOptions options, ThreadPool& threads,
                       const Monitor& monitor, const Earlier* earlier)
    : checker_(std::move(checker)),
      metric_{cell_m},
      options_(std::move(options)),
      threads_(threads) {
  const CpuExecutor executor(threads, monitor);
  if (earlier != nullptr && cover_much(earlier->differences.all, checker_->blocked().extent()))
    earlier = nullptr;
  const double degree = choose_vertices(scenes, earlier, executor, monitor);
  const bool is_hurried = options_.effort == Effort::kUsual && graph_->size() > kMostForExactSearch;
  search_.emplace(*graph_, degree, threads, is_hurried ? std::optional(kHurry) : std::nullopt);
  // Even with all corners of a 2D map, one turn beside them may do for two.
  shortening_rounds_ = options_.effort == Effort::kShortest ? kThoroughRounds
                       : is_complete()                      ? 0
                                                            : kUsualRounds;
}

double PathFinder::choose_vertices(const SceneSource& scenes, const Earlier* earlier,
                                   const CpuExecutor& executor, const Monitor& monitor) {
  const BitGridView blocked = checker_->blocked().view();
  SearchMemory& memory = *options_.memory;
  const bool shortest = options_.effort == Effort::kShortest;
  const auto degree_with = [&](Vertices vertices) {
    graph_.emplace(*checker_, scenes, WeightMetric::of(blocked.extent, metric_.cell_m),
                   std::move(vertices), memory);
    if (earlier != nullptr)
      carry_edges(earlier->finder.graph(), *graph_, earlier->differences, executor);
    return graph_->estimated_degree(executor);
  };
  if (blocked.extent.nz == 1) {
    const double degree = degree_with(all_corners(blocked, memory, monitor));
    if (shortest || degree <= kSparseDegree || degree * graph_->size() <= kMostEdges) return degree;
    graph_.reset();
  }

  if (earlier != nullptr && earlier->finder.spread_) {
    spread_.emplace(blocked, *earlier->finder.spread_, earlier->differences.all, executor, memory);
  } else {
    spread_.emplace(blocked, SpreadCorners::coarse_level(blocked.extent), executor, memory);
  }
  const std::size_t far_reaching = (shortest ? 2 : 1) * kFarReaching;
  const double degree = degree_with(spread_->choose(far_reaching, far_reaching));
  is_thinned_ = !spread_->are_all_within(far_reaching);
  const double least_degree = kLeastShareSeen * graph_->size();
  if (!is_thinned_ || degree >= least_degree ||
      (2 * degree >= least_degree && is_open(executor, monitor))) {
    return degree;
  }

  const SpreadCorners all(blocked, SpreadCorners::level_for(kMostVertices, blocked, executor),
                          executor, memory);
  is_thinned_ = !all.are_all_within(kMostVertices);
  return degree_with(all.choose(far_reaching, kMostVertices));
}

template <class Cells>
bool PathFinder::is_trusted(const Cells& path) const {
  if (path.size() <= 2 || !is_thinned_) return !path.empty();
  const double least_m = options_.effort == Effort::kShortest
                             ? metric_(path.front(), path.back())
                             : kStretch * metric_.by_steps(path.front(), path.back());
  return metric_(path) <= least_m;
}

bool PathFinder::is_open(const CpuExecutor& executor, const Monitor& monitor) const {
  std::atomic<int> winding = 0;
  const auto cross_map = [&](std::int64_t trial) {
    if (winding > kTrials - kStraightTrials) return;
    // Vertices are in Morton order, so these two mostly lie far apart.
    const std::int64_t first = trial * graph_->size() / (2 * kTrials);
    const Cell start = graph_->vertices()[first].cell;
    const Cell goal = graph_->vertices()[first + graph_->size() / 2].cell;
    const Way way = AStar(*graph_, kHurry).find({{start}}, {{goal}}, {}, {monitor.cancel});
    const Path path = path_by(start, way, goal, kUsualRounds, {monitor.cancel});
    if (!is_trusted(path) || steps_between(start, goal) < kCellsPerTurn * path.size()) ++winding;
  };
  executor.for_each(kTrials, cross_map, 4096);
  return winding <= kTrials - kStraightTrials;
}

Path PathFinder::path_by(Cell start, const Way& way, Cell goal, int rounds,
                         const Monitor& monitor) const {
  if (way.empty()) return {};
  Path path;
  path.reserve(way.size() + 2);
  path.push_back(start);
  for (const std::int32_t vertex : way) path.push_back(graph_->vertices()[vertex].cell);
  path.push_back(goal);
  return rounds > 0 ? shortened(path, rounds, monitor) : path;
}

PathFinder::Found PathFinder::find(Cell start, Cell goal, const Monitor& monitor) const {
  if (start != goal) search_->index().expect_one();
  return find_alone(start, goal, monitor);
}

PathFinder::Found PathFinder::find_alone(Cell start, Cell goal, const Monitor& monitor) const {
  if (start == goal || !checker_->collides(start, goal)) return {{start, goal}};
  // This spares a search of the whole graph; the answer is the same without it.
  if (has_grid_ && !grid_->connected(start, goal)) return {};
  Path path = path_by(start, search_->find({{start}}, {{goal}}, monitor), goal, shortening_rounds_,
                      monitor);
  return is_trusted(path) ? Found{std::move(path)}
                          : find_on_grid(start, goal, std::move(path), monitor);
}

Path PathFinder::shortened(const Path& path, int rounds, const Monitor& monitor) const {
  const auto size = static_cast<int>(path.size());
  std::vector<Turn> turns(Shortener::room_for(size));
  for (int i = 0; i < size; ++i) turns[i].cell = path[i];
  const Shortener shortener{checker_->field(), checker_->blocked().extent(), graph_->metric(),
                            rounds};
  Path result(shortener.shorten(turns.data(), size, [&] { monitor.check(); }));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = turns[i].cell;
  return result;
}

PathFinder::Found PathFinder::find_on_grid(Cell start, Cell goal, Path known,
                                           const Monitor& monitor) const {
  const double known_m = known.empty() ? std::numeric_limits<double>::infinity() : metric_(known);
  // A way that saves less than the stretch allows is not worth the search.
  const double bound_m = options_.effort == Effort::kShortest ? known_m : known_m / kStretch;
  Path path = search_->alone_if_need_be([&] {
    return connected(start, goal, monitor) ? grid_->find(start, goal, bound_m, monitor) : Path();
  });
  if (!path.empty()) path = shortened(path, kThoroughRounds, monitor);
  if (path.empty() || metric_(path) >= known_m) return {std::move(known)};
  return {std::move(path), true};
}

const GridSearch& PathFinder::grid(const Monitor& monitor) const {
  if (has_grid_) return *grid_;
  const std::scoped_lock lock(grid_mutex_);
  if (!grid_) grid_.emplace(*checker_, metric_.cell_m, *options_.memory, monitor);
  has_grid_ = true;
  return *grid_;
}

PathFinder::AllFound PathFinder::find_all(std::span<const Cell> pairs,
                                          const std::shared_ptr<Backend>& gpu,
                                          const Monitor& monitor) const {
  const std::int64_t count = std::ssize(pairs) / 2;
  const auto router = search_->router_on(gpu, monitor);
  if (!router) search_->index().expect(static_cast<double>(count), threads_, monitor);
  AllFound all{
      router ? router->find_paths(pairs, shortening_rounds_, monitor.part(0, 0.9)) : Paths(count),
      std::vector<std::uint8_t>(count)};
  all.paths.fill(
      threads_, monitor.part(router ? 0.9 : 0, 1), [&](std::int64_t i) -> std::optional<Path> {
        if (router && is_trusted(all.paths[i])) return std::nullopt;
        const Cell start = pairs[2 * i];
        const Cell goal = pairs[2 * i + 1];
        Found found =
            router ? find_on_grid(start, goal, {all.paths[i].begin(), all.paths[i].end()}, monitor)
                   : find_alone(start, goal, monitor);
        all.on_grid[i] = found.on_grid ? 1 : 0;
        return std::move(found.path);
      });
  return all;
}

}  // namespace prm
