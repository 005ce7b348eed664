#include "kernels/search/visibility_graph.hpp"

#include <numeric>

#include "kernels/backend/backend.hpp"
#include "kernels/collision/tile_walk.hpp"
#include "kernels/search/sight.hpp"

namespace prm {
namespace {

/// Many small obstacles in the open cut a sweep into more runs than there are vertices to test.
bool sweeps_pay(BitGridView blocked, std::span<const Vertex> vertices) {
  constexpr std::size_t kSamples = 8;
  const std::size_t most_runs = kSamples * vertices.size();
  std::size_t runs = 0;
  for (std::size_t i = 0; i < kSamples && runs < most_runs; ++i) {
    const Vertex from = vertices[i * vertices.size() / kSamples];
    Sight(blocked).scan(from.cell, from.side_x * from.side_y, [&](int, int, int) { ++runs; });
  }
  return runs < most_runs;
}

}  // namespace

VisibilityGraph::VisibilityGraph(const CollisionChecker& checker, WeightMetric metric,
                                 Vertices vertices, SearchMemory& memory)
    : checker_(checker),
      metric_(metric),
      memory_(memory),
      vertices_(std::move(vertices)),
      columns_(&memory),
      rows_(vertices_.size(), &memory) {
  const Extent extent = checker.blocked().extent();
  if (extent.nz > 1 || !sweeps_pay(checker.blocked().view(), vertices_)) return;
  first_column_.resize(extent.ny + 1);
  for (const Vertex& vertex : vertices_) ++first_column_[vertex.cell.y];
  std::partial_sum(first_column_.begin(), first_column_.end(), first_column_.begin());
  columns_.resize(vertices_.size());
  // Within a row, Morton order is that of x.
  for (std::int32_t v = size(); v-- > 0;) {
    columns_[--first_column_[vertices_[v].cell.y]] = {vertices_[v].cell.x, v};
  }
}

VisibilityGraph::~VisibilityGraph() {
  for (const Edge* row : rows_) {
    if (row != nullptr) release(row);
  }
}

void VisibilityGraph::add_seen(Cell from, std::span<const std::int32_t> vertices,
                               std::vector<Edge>& edges) const {
  constexpr std::size_t kAtOnce = std::size_t{kTile} * kTile;
  std::vector<Cell> cells;
  for (std::size_t first = 0; first < vertices.size(); first += kAtOnce) {
    const auto some = vertices.subspan(first, std::min(kAtOnce, vertices.size() - first));
    cells.resize(some.size());
    for (std::size_t i = 0; i < some.size(); ++i) cells[i] = vertices_[some[i]].cell;
    const Tile hits = test_tile(LeapingWalk{checker_.field()}, {{&from, 1}, cells});
    for (std::size_t i = 0; i < some.size(); ++i) {
      if ((hits[i / kTile] >> i % kTile & 1) == 0)
        edges.push_back({some[i], metric_(from, cells[i])});
    }
  }
}

void VisibilityGraph::find_edges(Vertex from, std::vector<Edge>& edges) const {
  edges.clear();
  if (checker_.blocked().test(from.cell)) return;
  if (!sweeps()) {
    std::vector<std::int32_t> tangent(vertices_.size());
    std::size_t count = 0;
    for (std::int32_t v = 0; v < size(); ++v) {
      tangent[count] = v;
      count += from.may_join(vertices_[v]);
    }
    return add_seen(from.cell, std::span(tangent).first(count), edges);
  }
  Sight(checker_.blocked().view())
      .scan(from.cell, from.side_x * from.side_y, [&](int y, int first, int last) {
        const Column* end = columns_.data() + first_column_[y + 1];
        const Column* at = std::ranges::lower_bound(columns_.data() + first_column_[y], end, first,
                                                    {}, &Column::x);
        for (; at != end && at->x <= last; ++at) {
          const Vertex& to = vertices_[at->vertex];
          if (from.may_join(to)) edges.push_back({at->vertex, metric_(from.cell, to.cell)});
        }
      });
  std::ranges::sort(edges, {}, &Edge::to);
}

std::span<const Edge> VisibilityGraph::find_and_keep(std::int32_t vertex,
                                                     std::vector<Edge>& scratch) const {
  find_edges(vertices_[vertex], scratch);
  keep(vertex, scratch);
  return scratch;
}

void VisibilityGraph::keep(std::int32_t vertex, std::span<const Edge> edges) const {
  const std::size_t bytes = (edges.size() + 1) * sizeof(Edge);
  if (memory_.spare_bytes() < static_cast<double>(bytes)) return;
  auto* row = static_cast<Edge*>(memory_.allocate(bytes, alignof(Edge)));
  row->weight = edges.size();
  std::ranges::copy(edges, row + 1);
  if (const Edge* none = nullptr; !rows_[vertex].compare_exchange_strong(none, row)) release(row);
}

void VisibilityGraph::release(const Edge* row) const {
  memory_.deallocate(const_cast<Edge*>(row), (row->weight + 1) * sizeof(Edge), alignof(Edge));
}

bool VisibilityGraph::keep_all_edges(const CpuExecutor& executor) const {
  std::atomic<bool> all = true;
  const auto find = [&](std::int32_t vertex) {
    if (has_kept(vertex) || !all) return;
    std::vector<Edge> scratch;
    find_and_keep(vertex, scratch);
    if (!has_kept(vertex)) all = false;
  };
  executor.for_each(size(), find, 256);
  return all;
}

void VisibilityGraph::keep_all_edges(Backend& gpu, ThreadPool& threads,
                                     const Monitor& monitor) const {
  const BlockLayout layout{
      .nodes = size(), .distances = false, .block_rows = 256, .blocks_per_launch = 8};
  const auto bytes = static_cast<double>(2 * leap_field_bytes(checker_.blocked().extent()) +
                                         (layout.blocks_per_launch + 1) * layout.ring_bytes() +
                                         4 * layout.saved_words());
  const bool has_most = 2 * std::count(rows_.begin(), rows_.end(), nullptr) <= size();
  if (sweeps() || has_most || bytes > memory_.spare_bytes()) return;

  std::vector<Cell> cells(size());
  std::ranges::transform(vertices_, cells.begin(), &Vertex::cell);
  const Monitor untimed{monitor.cancel};
  const auto scene = gpu.load(checker_.blocked(), {1, 1, 1}, untimed);
  const auto rows = scene->all_pairs(cells, layout, untimed);
  while (const std::optional<RowBlock> block = rows->next()) {
    const auto keep_row = [&](std::int64_t row) {
      const std::int32_t from = block->first_row + static_cast<std::int32_t>(row);
      const std::uint8_t* first = block->collisions + row * size();
      const std::uint8_t* last = first + size();
      std::vector<Edge> edges;
      for (const std::uint8_t* free = first; (free = std::find(free, last, 0)) != last; ++free) {
        const auto to = static_cast<std::int32_t>(free - first);
        if (vertices_[from].may_join(vertices_[to]))
          edges.push_back({to, metric_(cells[from], cells[to])});
      }
      keep(from, edges);
    };
    CpuExecutor(threads, monitor).for_each(block->rows, keep_row);
  }
}

double VisibilityGraph::estimated_degree(const CpuExecutor& executor) const {
  constexpr std::int64_t kSamples = 64;
  std::atomic<std::size_t> sum = 0;
  executor.for_each(size() > 0 ? kSamples : 0, [&](std::int64_t i) {
    std::vector<Edge> scratch;
    sum += edges(i * size() / kSamples, scratch).size();
  });
  return static_cast<double>(sum) / kSamples;
}

}  // namespace prm
