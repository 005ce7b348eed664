#include "kernels/search/visibility_graph.hpp"

#include <numeric>

#include "kernels/collision/tile_walk.hpp"
#include "kernels/search/sight.hpp"

namespace prm {

VisibilityGraph::VisibilityGraph(const CollisionChecker& checker, WeightMetric metric,
                                 Vertices vertices, SearchMemory& memory)
    : checker_(checker),
      metric_(metric),
      memory_(memory),
      vertices_(std::move(vertices)),
      columns_(&memory),
      rows_(vertices_.size(), &memory) {
  const Extent extent = checker.blocked().extent();
  if (extent.nz > 1) return;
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
  const auto may_join = [&](const Vertex& to) {
    return int{to.is_tangent(from.cell)} & int{from.is_tangent(to.cell)};
  };
  if (first_column_.empty()) {
    std::vector<std::int32_t> tangent(vertices_.size());
    std::size_t count = 0;
    for (std::int32_t v = 0; v < size(); ++v) {
      tangent[count] = v;
      count += may_join(vertices_[v]);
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
          if (may_join(to) != 0) edges.push_back({at->vertex, metric_(from.cell, to.cell)});
        }
      });
  std::ranges::sort(edges, {}, &Edge::to);
}

std::span<const Edge> VisibilityGraph::find_and_keep(std::int32_t vertex,
                                                     std::vector<Edge>& scratch) const {
  find_edges(vertices_[vertex], scratch);
  const std::size_t bytes = (scratch.size() + 1) * sizeof(Edge);
  if (memory_.spare_bytes() < static_cast<double>(bytes)) return scratch;
  auto* row = static_cast<Edge*>(memory_.allocate(bytes, alignof(Edge)));
  row->weight = scratch.size();
  std::ranges::copy(scratch, row + 1);
  if (const Edge* none = nullptr; !rows_[vertex].compare_exchange_strong(none, row)) release(row);
  return scratch;
}

void VisibilityGraph::release(const Edge* row) const {
  memory_.deallocate(const_cast<Edge*>(row), (row->weight + 1) * sizeof(Edge), alignof(Edge));
}

bool VisibilityGraph::keep_all_edges(const CpuExecutor& executor) const {
  std::atomic<bool> all = true;
  const auto keep = [&](std::int64_t vertex) {
    if (rows_[vertex] != nullptr || !all) return;
    std::vector<Edge> scratch;
    find_and_keep(static_cast<std::int32_t>(vertex), scratch);
    if (rows_[vertex] == nullptr) all = false;
  };
  executor.for_each(size(), keep, 256);
  return all;
}

double VisibilityGraph::estimated_degree() const {
  constexpr std::int64_t kSamples = 64;
  std::vector<Edge> scratch;
  double sum = 0;
  for (std::int64_t i = 0; i < kSamples && size() > 0; ++i) {
    sum += static_cast<double>(edges(i * size() / kSamples, scratch).size());
  }
  return sum / kSamples;
}

}  // namespace prm
