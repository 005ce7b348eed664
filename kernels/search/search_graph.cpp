#include "kernels/search/search_graph.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/base/bits.hpp"

namespace prm {
namespace {

using Edge = SearchGraph::Edge;

/// A node with no more edges than this keeps them all.
constexpr std::int64_t kFewEdges = 32;
/// Cones widen where there are so many nodes that the graph would pass this size.
constexpr std::int64_t kMostEdges = 1 << 24;
constexpr std::int64_t kMostCones = 512;
constexpr std::int32_t kRowsPerTask = 16;
constexpr std::int32_t kRowsAtOnce = 1 << 14;

std::int64_t cones_allowed(std::int64_t nodes) {
  return std::clamp(kMostEdges / std::max<std::int64_t>(nodes, 1), kFewEdges, kMostCones);
}

/// Divides directions as a grid on each face of a cube does, or of a square for flat roadmaps.
class Cones {
 public:
  Cones(bool flat, std::int64_t nodes) : flat_(flat) {
    while (count() > cones_allowed(nodes)) --side_;
  }

  int count() const { return flat_ ? 4 * side_ : 6 * side_ * side_; }

  int of(Cell d) const {
    const int x = std::abs(d.x);
    const int y = std::abs(d.y);
    const int z = std::abs(d.z);
    const int axis = z > x && z > y ? 2 : int{y > x};
    const int along[] = {d.x, d.y, d.z};
    const float scale = 0.4999F * side_ / static_cast<float>(std::max({x, y, z, 1}));
    const auto bin = [&](int across) { return static_cast<int>(across * scale + 0.5F * side_); };
    const int strip = (2 * axis + int{along[axis] < 0}) * side_ + bin(axis == 0 ? d.y : d.x);
    return flat_ ? strip : strip * side_ + bin(axis == 2 ? d.y : d.z);
  }

 private:
  bool flat_;
  int side_ = 33;
};

/// The columns of a row of N that hold 0, eight at a time since most hold 1 or most hold 0.
void list_free_columns(std::span<const std::uint8_t> row, std::vector<std::int32_t>& columns) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kAllCollide = 0x0101'0101'0101'0101;
  columns.clear();
  std::size_t at = 0;
  for (; at + 8 <= row.size(); at += 8) {
    std::uint64_t entries = 0;
    std::memcpy(&entries, row.data() + at, 8);
    for (std::uint64_t free = ~entries & kAllCollide; free != 0; free &= free - 1) {
      columns.push_back(static_cast<std::int32_t>(at) + lowest_bit(free) / 8);
    }
  }
  for (; at < row.size(); ++at) {
    if (row[at] == 0) columns.push_back(static_cast<std::int32_t>(at));
  }
}

/// Appends the edges that `node` keeps. Of equally short ones in a cone, the lowest index wins.
void keep_shortest(std::int32_t node, std::span<const std::int32_t> neighbours,
                   std::span<const Cell> nodes, Metric metric, Cones cones,
                   std::vector<Edge>& kept) {
  const Cell from = nodes[node];
  if (std::ssize(neighbours) - std::ranges::binary_search(neighbours, node) <= kFewEdges) {
    for (const std::int32_t to : neighbours) {
      if (to != node) kept.push_back({to, metric(from, nodes[to])});
    }
    return;
  }
  constexpr std::uint64_t kNone = ~std::uint64_t{0};
  std::uint64_t shortest[kMostCones];
  std::fill_n(shortest, cones.count(), kNone);
  for (const std::int32_t to : neighbours) {
    if (to == node) continue;
    const std::uint64_t length = std::bit_cast<std::uint32_t>(metric(from, nodes[to]));
    std::uint64_t& entry = shortest[cones.of(nodes[to] - from)];
    entry = std::min(entry, length << 32 | static_cast<std::uint32_t>(to));
  }
  for (const std::uint64_t entry : std::span(shortest, cones.count())) {
    if (entry == kNone) continue;
    kept.push_back({static_cast<std::int32_t>(entry),
                    std::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32))});
  }
}

}  // namespace

SearchGraphBuilder::SearchGraphBuilder(std::span<const Cell> nodes, Point resolution,
                                       ThreadPool& threads, const Monitor& monitor)
    : nodes_(nodes),
      metric_(Metric::of(resolution)),
      threads_(&threads),
      monitor_{monitor.cancel},
      flat_(std::ranges::all_of(nodes, [&](Cell node) { return node.z == nodes.front().z; })) {
  graph_.offsets.reserve(nodes.size() + 1);
}

template <class Neighbours>
void SearchGraphBuilder::add_rows(std::int32_t rows, const Neighbours& neighbours) {
  const Cones cones(flat_, std::ssize(nodes_));
  const auto first = static_cast<std::int32_t>(graph_.offsets.size() - 1);
  std::vector<std::vector<Edge>> parts(divide_up(rows, kRowsPerTask));
  std::vector<std::int32_t> degrees(rows);
  threads_->for_each(std::ssize(parts), [&](std::int64_t part, int /*worker*/) {
    monitor_.check();
    std::vector<std::int32_t> list;
    std::vector<Edge> kept;
    const auto begin = static_cast<std::int32_t>(part * kRowsPerTask);
    for (std::int32_t row = begin; row < std::min(rows, begin + kRowsPerTask); ++row) {
      const std::size_t before = kept.size();
      keep_shortest(first + row, neighbours(row, list), nodes_, metric_, cones, kept);
      degrees[row] = static_cast<std::int32_t>(kept.size() - before);
    }
    parts[part] = std::move(kept);
  });
  for (const std::int32_t degree : degrees)
    graph_.offsets.push_back(graph_.offsets.back() + degree);
  graph_.edges.reserve(std::bit_ceil<std::size_t>(graph_.offsets.back()));
  for (const auto& part : parts) graph_.edges.insert(graph_.edges.end(), part.begin(), part.end());
}

void SearchGraphBuilder::add(const RowBlock& block) {
  add_rows(block.rows, [&](std::int64_t row, std::vector<std::int32_t>& list) {
    list_free_columns(std::span(block.collisions + row * block.columns, block.columns), list);
    return std::span<const std::int32_t>(list);
  });
}

void SearchGraphBuilder::add(const Graph& graph) {
  for (std::int32_t first = 0; first < graph.node_count(); first += kRowsAtOnce) {
    add_rows(std::min(kRowsAtOnce, graph.node_count() - first),
             [&](std::int32_t row, auto& /*list*/) { return graph.neighbours(first + row); });
  }
}

SearchGraph SearchGraphBuilder::finish() {
  const std::int64_t end = graph_.offsets.back();
  graph_.offsets.resize(nodes_.size() + 1, end);
  return std::move(graph_);
}

std::int64_t search_graph_bytes(std::int64_t nodes) {
  // Twice the edges, for the moment in which their array moves to a larger one.
  const std::int64_t edges = nodes * std::min(nodes, cones_allowed(nodes));
  return 2 * edges * std::int64_t{sizeof(Edge)} + nodes * std::int64_t{sizeof(std::int64_t)};
}

}  // namespace prm
