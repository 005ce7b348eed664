#include "kernels/search/path_finder.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/search/axis_steps.hpp"
#include "kernels/update/carry_edges.hpp"
#include "kernels/update/repair.hpp"

namespace prm {
namespace {

/// All corners of a 2D map make the graph, unless it would have more edges than this, and more than
/// so many for each.
constexpr double kMostEdges = 1 << 22;
constexpr double kSparseDegree = 64;

/// Otherwise, and in 3D, it has so many.
constexpr std::size_t kVerticesByEffort[] = {4096, 8192, 16'384};
/// Updates may add or take so many before all are chosen anew.
constexpr std::int64_t kMostDrift = 1024;

/// The map is cluttered if a vertex of such a graph has edges to no more than this share of them.
constexpr double kClutteredShare = 1.0 / 80;
constexpr std::int32_t kFewVertices = 2048;

/// Such a graph may miss a passage, so the grid checks a way that is this many times as long as the
/// straight line. Short ways suffer most from the vertices' spacing, and are quickly checked.
constexpr double kTrustedStretch = 1.25;
constexpr double kTrustedStretchIfShort = 1.15;
constexpr std::uint32_t kShortWay = 64;
constexpr double kTrustedStretchIfCluttered = 1.05;
constexpr double kTrustedStretchForShortest = 1.01;

constexpr int kUsualRounds = 2;
constexpr int kRoundsOnGrid = 16;
/// The grid's way counts as one that the graph missed if the graph's is this many times as long.
constexpr double kDetour = 1.05;

/// Sets the views of some of the paths to what `find(index)` returns, if anything.
template <class Find>
void fill(Paths& paths, ThreadPool& threads, const Monitor& monitor, const Find& find) {
  const std::int64_t count = paths.views.size();
  const std::int64_t share = std::clamp<std::int64_t>(count / (64 * threads.size()), 1, 256);
  const std::size_t first_store = paths.stores.size();
  paths.stores.resize(first_store + divide_up(count, share));
  threads.for_each(divide_up(count, share), [&](std::int64_t task, int worker) {
    // Worker 0 is the thread that started the loop.
    if (worker == 0) monitor.progress("routes", static_cast<double>(task * share) / count);
    std::vector<std::pair<std::int64_t, PathFinder::Result>> found;
    std::int64_t cells = 0;
    for (std::int64_t i = task * share; i < std::min(count, (task + 1) * share); ++i) {
      monitor.check();
      if (std::optional<PathFinder::Result> result = find(i)) {
        cells += std::ssize(found.emplace_back(i, std::move(*result)).second.path);
      }
    }
    PackedCell* next = (paths.stores[first_store + task] = HostBuffer<PackedCell>(cells)).data();
    for (const auto& [i, result] : found) {
      paths.views.data()[i] = {next, static_cast<std::int32_t>(result.path.size()), result.on_grid};
      next = std::ranges::transform(result.path, next, PackedCell::of).out;
    }
  });
}

}  // namespace

PathFinder::PathFinder(std::shared_ptr<const CollisionChecker> checker, Point resolution,
                       const SearchOptions& options, ThreadPool& threads, const Monitor& monitor)
    : checker_(std::move(checker)),
      metric_{resolution},
      effort_(options.effort),
      threads_(threads),
      memory_(options.memory_bytes, options.used_bytes) {
  choose_vertices(monitor);
  index_.emplace(*graph_, !is_greedy());
}

PathFinder::PathFinder(std::shared_ptr<const CollisionChecker> checker, const PathFinder& earlier,
                       const Differences& differences, const SearchOptions& options,
                       const Monitor& monitor)
    : checker_(std::move(checker)),
      metric_(earlier.metric_),
      effort_(earlier.effort_),
      threads_(earlier.threads_),
      memory_(options.memory_bytes, options.used_bytes) {
  if (!keep_vertices(earlier, differences.all, monitor)) choose_vertices(monitor);
  if (!cover_much(differences.all, checker_->blocked().extent()))
    carry_edges(*earlier.graph_, *graph_, differences, CpuExecutor(threads_, monitor));
  index_.emplace(*graph_, !is_greedy());
}

bool PathFinder::keep_vertices(const PathFinder& earlier, std::span<const CellBox> changed,
                               const Monitor& monitor) {
  const BitGrid& blocked = checker_->blocked();
  if (earlier.has_all_corners_ || cover_much(changed, blocked.extent())) return false;
  Vertices vertices = repaired_vertices(earlier.graph_->vertices(), earlier.checker_->blocked(),
                                        blocked, changed, CpuExecutor(threads_, monitor), memory_);
  if (std::abs(std::ssize(vertices) - earlier.chosen_vertices_) > kMostDrift) return false;
  graph_.emplace(*checker_, earlier.graph_->metric(), std::move(vertices), memory_);
  chosen_vertices_ = earlier.chosen_vertices_;
  degree_ = earlier.degree_;
  shortening_rounds_ = earlier.shortening_rounds_;
  return true;
}

void PathFinder::choose_vertices(const Monitor& monitor) {
  const BitGridView blocked = checker_->blocked().view();
  const WeightMetric metric = WeightMetric::of(blocked.extent, metric_.cell_m);
  const CpuExecutor executor(threads_, monitor);
  const bool shortest = effort_ == Effort::kShortest;
  // Even with all corners, one turn beside them may do for two.
  if (shortest) shortening_rounds_ = kRoundsOnGrid;
  if (blocked.extent.nz == 1) {
    graph_.emplace(*checker_, metric, all_corners(blocked, memory_, monitor), memory_);
    degree_ = graph_->estimated_degree(executor);
    has_all_corners_ =
        shortest || degree_ <= kSparseDegree || degree_ * graph_->size() <= kMostEdges;
    if (has_all_corners_) return;
    graph_.reset();
  }
  graph_.emplace(
      *checker_, metric,
      spread_corners(blocked, kVerticesByEffort[static_cast<int>(effort_)], executor, memory_),
      memory_);
  chosen_vertices_ = graph_->size();
  degree_ = graph_->estimated_degree(executor);
  if (!shortest) shortening_rounds_ = kUsualRounds;
}

template <class Search>
auto PathFinder::alone_if_need_be(const Search& search) const {
  try {
    const std::shared_lock together(searching_);
    return search();
  } catch (const OverBudget&) {
    const std::unique_lock alone(searching_);
    spare_searches_.clear();
    return search();
  }
}

bool PathFinder::is_cluttered() const {
  return !has_all_corners_ && graph_->size() >= kFewVertices &&
         degree_ <= kClutteredShare * graph_->size();
}

template <class Cells>
bool PathFinder::is_trusted(const Cells& path) const {
  if (path.size() <= 2 || has_all_corners_) return !path.empty();
  const bool is_short = steps_between(path.front(), path.back()) < kShortWay;
  const double stretch = effort_ == Effort::kShortest ? kTrustedStretchForShortest
                         : is_cluttered()             ? kTrustedStretchIfCluttered
                         : is_short                   ? kTrustedStretchIfShort
                                                      : kTrustedStretch;
  const double length_m = metric_(path);
  return length_m <= stretch * metric_(path.front(), path.back()) &&
         (!checks_axis_steps() || length_m <= metric_.by_axes(path.front(), path.back()));
}

PathFinder::Result PathFinder::find(Cell start, Cell goal, const Monitor& monitor) const {
  if (start != goal) index_->expect_one();
  return search(start, goal, monitor);
}

PathFinder::Result PathFinder::search(Cell start, Cell goal, const Monitor& monitor) const {
  if (start == goal || !checker_->collides(start, goal)) return {{start, goal}};
  // Spares a search of the whole graph; the answer is the same without.
  if (has_grid_ && !grid_->connected(start, goal)) return {};
  Path path = search_graph(start, goal, monitor);
  if (shortening_rounds_ > 0 && !path.empty()) path = shortened(path, shortening_rounds_, monitor);
  if (is_trusted(path)) return {std::move(path)};
  return check_on_grid({start, goal}, std::move(path), monitor);
}

Path PathFinder::search_graph(Cell start, Cell goal, const Monitor& monitor) const {
  if (const RouteTable* table = index_->table()) return table->find(start, goal);
  return alone_if_need_be([&] {
    std::unique_ptr<GraphSearch> search;
    if (const std::scoped_lock lock(spare_mutex_); !spare_searches_.empty()) {
      search = std::move(spare_searches_.back());
      spare_searches_.pop_back();
    }
    if (!search) search = std::make_unique<GraphSearch>(*graph_, is_greedy());
    Path path = search->find(start, goal, index_->landmarks(), monitor);
    const std::scoped_lock lock(spare_mutex_);
    spare_searches_.push_back(std::move(search));
    return path;
  });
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

PathFinder::Result PathFinder::check_on_grid(CellPair ends, Path path,
                                             const Monitor& monitor) const {
  if (has_grid_ && !grid_->connected(ends.start, ends.goal)) return {};
  const double graph_m = path.empty() ? std::numeric_limits<double>::infinity() : metric_(path);
  double length_m = graph_m;
  const auto take_if_shorter = [&](const auto& search) {
    Path other = alone_if_need_be(search);
    if (other.empty()) return;
    other = shortened(other, kRoundsOnGrid, monitor);
    if (metric_(other) >= length_m) return;
    length_m = metric_(other);
    path = std::move(other);
  };
  take_if_shorter([&] {
    return grid(monitor).connected(ends.start, ends.goal)
               ? grid_->find(ends.start, ends.goal, length_m, monitor)
               : Path();
  });
  if (!path.empty() && checks_axis_steps()) {
    take_if_shorter([&] {
      return find_axis_steps(checker_->blocked().view(), metric_, ends.start, ends.goal, length_m,
                             memory_, monitor);
    });
  }
  return {std::move(path), graph_m > kDetour * length_m};
}

const GridSearch& PathFinder::grid(const Monitor& monitor) const {
  if (has_grid_) return *grid_;
  const std::scoped_lock lock(grid_mutex_);
  if (!grid_) grid_.emplace(*checker_, metric_.cell_m, memory_, monitor);
  has_grid_ = true;
  return *grid_;
}

std::shared_ptr<DeviceRouter> PathFinder::router_on(const std::shared_ptr<Backend>& gpu,
                                                    const Monitor& monitor) const {
  return gpu ? index_->router_on(gpu, shortening_rounds_, threads_, monitor) : nullptr;
}

Paths PathFinder::find_all(std::span<const CellPair> pairs, const std::shared_ptr<Backend>& gpu,
                           const Monitor& monitor) const {
  if (const auto router = router_on(gpu, monitor)) {
    Paths paths = router->find(pairs, monitor.part(0, 0.9));
    fill(paths, threads_, monitor.part(0.9, 1), [&](std::int64_t i) -> std::optional<Result> {
      const std::span<const PackedCell> cells = paths.views.data()[i].cells();
      if (is_trusted(cells)) return std::nullopt;
      return check_on_grid(pairs[i], {cells.begin(), cells.end()}, monitor);
    });
    return paths;
  }
  index_->expect(static_cast<double>(pairs.size()), threads_, monitor);
  Paths paths{HostBuffer<Paths::View>(std::ssize(pairs))};
  fill(paths, threads_, monitor,
       [&](std::int64_t i) { return search(pairs[i].start, pairs[i].goal, monitor); });
  return paths;
}

double PathFinder::seconds_saved_by_gpu(Workload work) const {
  const double vertices = graph_->size();
  if (vertices > RouterJob::kMostVertices) return 0;
  // Of one core, and of a GPU a few times slower than the fastest.
  const double search_s = 5e-8 * vertices + 4e-10 * vertices * degree_;
  const double lookup_s = shortening_rounds_ > 0 ? 1e-4 : 1e-5;
  const double searches = vertices > RouteTable::kMostVertices ? work.routes
                          : index_->table() != nullptr ? 0
                                                       : std::min(work.routes, vertices / 2);
  const double pairs = work.sources * work.targets;
  const double cpu_s = (searches + work.sources) * search_s + work.routes * lookup_s + pairs * 4e-8;
  const double table_s = index_->has_router() ? 0 : 0.02 + 3e-13 * vertices * vertices * vertices;
  const double gpu_s = 1e-3 + table_s + work.routes * 1e-6 + pairs * (1e-9 + 3e-13 * vertices);
  return cpu_s / threads_.size() - gpu_s;
}

}  // namespace prm
