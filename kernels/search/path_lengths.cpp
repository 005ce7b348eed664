// The part of PathFinder that makes matrices of lengths.

#include <limits>
#include <numeric>

#include "kernels/model/morton.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/search/path_finder.hpp"

namespace prm {
namespace {

/// The vertices of the graph's largest connected part, ascending.
std::vector<std::int32_t> main_part(const VisibilityGraph& graph, const Monitor& monitor) {
  Components components(graph.size());
  std::vector<Edge> scratch;
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    monitor.check();
    for (const Edge edge : graph.edges(v, scratch)) components.join(v, edge.to);
  }
  std::vector<std::vector<std::int32_t>> parts(graph.size() + 1);
  for (std::int32_t v = 0; v < graph.size(); ++v) parts[components.of(v)].push_back(v);
  return *std::ranges::max_element(parts, {}, &std::vector<std::int32_t>::size);
}

/// Starts with those that lie near it.
bool has_edge_to_any(const VisibilityGraph& graph, Cell cell, std::span<const std::int32_t> part) {
  const auto key_of = [&](std::int32_t v) { return morton_key(graph.vertices()[v].cell); };
  const std::size_t near =
      std::ranges::lower_bound(part, morton_key(cell), {}, key_of) - part.begin();
  for (std::size_t i = 0; i < part.size(); ++i) {
    const Vertex& vertex = graph.vertices()[part[(near + i) % part.size()]];
    if (vertex.is_tangent(cell) && !graph.checker().collides(cell, vertex.cell)) return true;
  }
  return false;
}

}  // namespace

/// The grid cannot check each way of a matrix, so a cluttered map, where the graph misses many
/// passages, needs a finer one.
const PathFinder& PathFinder::finder_for_lengths(const Monitor& monitor) const {
  if (!is_cluttered() || effort_ == Effort{2}) return *this;
  const std::scoped_lock lock(finer_mutex_);
  if (!finer_) {
    const SearchOptions options{Effort{2}, memory_.limit_bytes(), memory_.used_bytes()};
    finer_ = std::make_unique<PathFinder>(checker_, metric_.cell_m, options, threads_, monitor);
  }
  return *finer_;
}

/// Without anchors, one such cell would cost a search of the grid for each of its pairs.
std::vector<PathFinder::Anchor> PathFinder::anchors_of(std::span<const Cell> cells,
                                                       std::span<const std::int32_t> part,
                                                       const Monitor& monitor) const {
  std::vector<Anchor> anchors(cells.size());
  const auto anchor = [&](std::int64_t i) {
    // What is weighed for a cell that is nowhere goes unused, so any cell of the map will do.
    if (cells[i] == kNowhere) return;
    anchors[i].cell = cells[i];
    if (part.empty() || has_edge_to_any(*graph_, cells[i], part)) return;
    const auto way_to = [&](std::int32_t v) {
      return graph_->metric()(cells[i], graph_->vertices()[v].cell);
    };
    const Cell nearest = graph_->vertices()[std::ranges::min(part, {}, way_to)].cell;
    const Path way = check_on_grid({cells[i], nearest}, {}, monitor).path;
    for (std::size_t k = 1; k < way.size(); ++k) {
      anchors[i] = {way[k], anchors[i].way_m + metric_(way[k - 1], way[k])};
      if (has_edge_to_any(*graph_, way[k], part)) break;
    }
  };
  CpuExecutor(threads_, monitor).for_each(std::ssize(cells), anchor, 256);
  return anchors;
}

void PathFinder::measure(std::span<const Cell> sources, std::span<const Cell> targets,
                         const std::shared_ptr<Backend>& gpu, const LengthConsumer& consumer,
                         const Monitor& monitor) const {
  if (const PathFinder& finder = finder_for_lengths(monitor); &finder != this) {
    return finder.measure(sources, targets, gpu, consumer, monitor);
  }
  const auto router = router_on(gpu, monitor);
  std::vector<std::int32_t> part;
  if (!has_all_corners_) {
    graph_->keep_all_edges(CpuExecutor(threads_, monitor));
    part = main_part(*graph_, monitor);
  }
  const std::vector<Anchor> entries = anchors_of(sources, part, monitor);
  const std::vector<Anchor> exits =
      std::ranges::equal(sources, targets) ? entries : anchors_of(targets, part, monitor);
  std::vector<Cell> from(sources.size());
  std::vector<Cell> to(targets.size());
  std::ranges::transform(entries, from.begin(), &Anchor::cell);
  std::ranges::transform(exits, to.begin(), &Anchor::cell);
  std::unique_ptr<Weigher> weigher = router ? router->aim_at(to, monitor) : nullptr;
  if (!weigher) weigher = make_cpu_weigher(*graph_, to, threads_, monitor);

  const std::int64_t columns = std::ssize(targets);
  const double row_bytes = static_cast<double>(columns) * (sizeof(Weight) + sizeof(float));
  const auto block_rows = std::min(
      std::ssize(sources),
      static_cast<std::int64_t>(std::clamp(std::min(memory_.spare_bytes() / 2, 0x1p27) / row_bytes,
                                           double{kSources}, 2048.0)));
  const SearchMemory::Lease lease = memory_.lease(block_rows * row_bytes);
  const HostBuffer<Weight> weights(block_rows * columns);
  const HostBuffer<float> lengths(block_rows * columns);

  const Extent extent = checker_->blocked().extent();
  const WeightMetric metric = graph_->metric();
  const auto length_of = [&](std::int64_t i, std::int64_t j, Weight weight) {
    Cell a = sources[i];
    Cell b = targets[j];
    if (a == kNowhere || b == kNowhere) return std::numeric_limits<double>::infinity();
    const double ways_m = entries[i].way_m + exits[j].way_m;
    if (ways_m > 0 ? !checker_->collides(a, b) : weight == metric(a, b)) return metric_(a, b);
    if (weight < kFar) return weight * metric.unit_m + ways_m;
    // In one order, so that the matrix is symmetric.
    if (extent.index(a) > extent.index(b)) std::swap(a, b);
    const Path path = check_on_grid({a, b}, {}, monitor).path;
    return path.empty() ? std::numeric_limits<double>::infinity() : metric_(path);
  };
  for (std::int64_t first = 0; first < std::ssize(sources); first += block_rows) {
    monitor.progress("lengths", static_cast<double>(first) / sources.size());
    const auto block = sources.subspan(first, std::min(block_rows, std::ssize(sources) - first));
    weigher->weigh(std::span(from).subspan(first, block.size()), weights.data(), monitor);
    threads_.for_each(std::ssize(block), [&](std::int64_t row, int /*worker*/) {
      for (std::int64_t t = 0, at = row * columns; t < columns; ++t, ++at) {
        lengths.data()[at] = static_cast<float>(length_of(first + row, t, weights.data()[at]));
      }
    });
    consumer(first, {lengths.data(), block.size() * targets.size()});
  }
}

}  // namespace prm
