#include "kernels/corners/visibility_graph.hpp"

#include <atomic>
#include <numeric>

#include "kernels/corners/sweep.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/roadmap/collision_bits.hpp"

namespace prm {
namespace {

/// Many small obstacles in the open cut a sweep into more runs than there are vertices to test.
bool sweeps_pay(BitGridView blocked, std::span<const Vertex> vertices) {
  constexpr std::size_t kSamples = 8;
  const std::size_t most_runs = kSamples * vertices.size();
  std::size_t runs = 0;
  for (std::size_t i = 0; i < kSamples && runs < most_runs; ++i) {
    const Vertex from = vertices[i * vertices.size() / kSamples];
    Sweep(blocked).scan(from.cell, from.side_x * from.side_y, [&](int, int, int) { ++runs; });
  }
  return runs < most_runs;
}

}  // namespace

VisibilityGraph::VisibilityGraph(const CollisionChecker& checker, SceneSource scenes,
                                 WeightMetric metric, Vertices corners, SearchMemory& memory)
    : SearchGraph(metric, std::move(corners), {}, std::move(scenes), memory),
      checker_(checker),
      columns_(&memory) {
  std::uint32_t reaches = 0;
  for (const Vertex& vertex : vertices()) reaches |= 1U << vertex.reach;
  const Extent extent = checker.blocked().extent();
  if (reaches == 1U << Vertex::kAnyReach && extent.nz == 1 &&
      sweeps_pay(checker.blocked().view(), vertices())) {
    first_column_.resize(extent.ny + 1);
    for (const Vertex& vertex : vertices()) ++first_column_[vertex.cell.y];
    std::partial_sum(first_column_.begin(), first_column_.end(), first_column_.begin());
    columns_.resize(size());
    // Within a row, Morton order is that of x.
    for (std::int32_t v = size(); v-- > 0;)
      columns_[--first_column_[vertices()[v].cell.y]] = {vertices()[v].cell.x, v};
    return;
  }
  for_each_bit(reaches, [&](int reach) {
    Layer layer{reach, decltype(Layer::keys)(&memory), decltype(Layer::vertices)(&memory)};
    for (std::int32_t v = 0; v < size(); ++v) {
      if (vertices()[v].reach < reach) continue;
      layer.keys.push_back(morton_key(vertices()[v].cell));
      layer.vertices.push_back(v);
    }
    layers_.push_back(std::move(layer));
  });
}

/// The vertices of a block follow each other in Morton order, so each block takes one search.
std::vector<std::int32_t> VisibilityGraph::candidates(const Vertex& from) const {
  std::vector<std::int32_t> found;
  const CellBox map = all_of(checker_.blocked().extent());
  for (const Layer& layer : layers_) {
    if (layer.reach > from.reach) break;
    // A vertex of a greater reach is found in a later layer, unless this one is the last.
    const int most_reach = layer.reach == from.reach ? Vertex::kAnyReach : layer.reach;
    const auto block_of = [&](Cell c) {
      return Cell{c.x >> layer.reach, c.y >> layer.reach, c.z >> layer.reach};
    };
    const Cell home = block_of(from.cell);
    const CellBox blocks = grown({home, home}, {1, 1, 1}, extent_of({{}, block_of(map.high)}));
    for (std::int64_t i = 0; i < extent_of(blocks).cells(); ++i) {
      const std::uint64_t block = morton_key(blocks.low + extent_of(blocks).cell(i));
      const auto keys = std::ranges::equal_range(
          layer.keys, block, {}, [&](std::uint64_t key) { return key >> 3 * layer.reach; });
      std::size_t count = found.size();
      found.resize(count + keys.size());
      for (const std::int32_t v :
           std::span(layer.vertices).subspan(keys.begin() - layer.keys.begin(), keys.size())) {
        found[count] = v;
        count += int{from.may_join(vertices()[v])} & int{vertices()[v].reach <= most_reach};
      }
      found.resize(count);
    }
  }
  return found;
}

template <class Visit>
void VisibilityGraph::for_each_in_run(int y, int first, int last, Visit visit) const {
  const Column* end = columns_.data() + first_column_[y + 1];
  const Column* at =
      std::ranges::lower_bound(columns_.data() + first_column_[y], end, first, {}, &Column::x);
  for (; at != end && at->x <= last; ++at) visit(at->vertex);
}

std::vector<std::int32_t> VisibilityGraph::in_view_of(std::span<const CellBox> boxes,
                                                      const CpuExecutor& executor) const {
  std::vector<std::atomic<bool>> is_seen(size());
  const auto look = [&](std::int64_t task) {
    Sweep(checker_.blocked().view())
        .scan(boxes[task / 2], task % 2 == 0 ? 1 : -1, [&](int y, int first, int last) {
          for_each_in_run(y, first, last, [&](std::int32_t v) {
            is_seen[v].store(true, std::memory_order_relaxed);
          });
        });
  };
  if (sweeps()) executor.for_each(2 * std::ssize(boxes), look, 4096);
  std::vector<std::int32_t> seen;
  for (std::int32_t v = 0; v < size() && !boxes.empty(); ++v) {
    if (is_seen[v] || !sweeps()) seen.push_back(v);
  }
  return seen;
}

void VisibilityGraph::find_edges(const Vertex& from, std::vector<Edge>& edges) const {
  if (checker_.blocked().test(from.cell)) return;
  if (sweeps()) {
    const auto add_run = [&](int y, int first, int last) {
      for_each_in_run(y, first, last, [&](std::int32_t v) {
        const Vertex& to = vertices()[v];
        if (from.may_join(to)) edges.push_back({v, metric()(from.cell, to.cell)});
      });
    };
    Sweep(checker_.blocked().view()).scan(from.cell, from.side_x * from.side_y, add_run);
  } else {
    add_seen({from.cell}, candidates(from), edges);
  }
  if (layers_.size() != 1) std::ranges::sort(edges, {}, &Edge::to);
}

void VisibilityGraph::find_edges_on(const std::shared_ptr<Backend>& gpu, ThreadPool& threads,
                                    const Monitor& monitor) const {
  const auto bytes = static_cast<double>(2 * leap_field_bytes(checker_.blocked().extent()) +
                                         2 * CollisionBits::bytes_for(size()));
  std::int32_t kept = 0;
  for (std::int32_t v = 0; v < size(); ++v) kept += int{has_kept(v)};
  // Only a test of all pairs is quicker there.
  if (layers_.size() != 1 || 2 * kept >= size() || bytes > memory().spare_bytes()) return;

  std::vector<Cell> cells(size());
  std::ranges::transform(vertices(), cells.begin(), &Vertex::cell);
  const Monitor untimed{monitor.cancel};
  CollisionBits collisions(size());
  if (!scene(gpu, untimed)->all_pairs_as_bits(cells, collisions, untimed)) return;
  const auto keep_row = [&](std::int64_t row) {
    const auto from = static_cast<std::int32_t>(row);
    std::vector<Edge> edges;
    collisions.for_each_free(from, [&](std::int32_t to) {
      if (vertices()[from].may_join(vertices()[to]))
        edges.push_back({to, metric()(cells[from], cells[to])});
    });
    keep(from, edges);
  };
  CpuExecutor(threads, monitor).for_each(size(), keep_row, 64);
}

}  // namespace prm
