#include "kernels/update/retest.hpp"

#include "kernels/roadmap/near_points.hpp"
#include "kernels/roadmap/neighbours.hpp"
#include "kernels/update/passing.hpp"

namespace prm {
namespace {

bool has_edge(const Graph& graph, std::int32_t a, std::int32_t b) {
  return std::ranges::binary_search(graph.neighbours(a), b);
}

}  // namespace

Retest::Retest(const RoadmapData& roadmap, std::int32_t first_added, const Differences& differences,
               Joins joins, const CpuExecutor& executor)
    : nodes_(roadmap.nodes),
      first_added_(first_added),
      closing_(differences.closing),
      opening_(differences.opening),
      joins_(std::move(joins)),
      executor_(executor) {
  if (roadmap.positions.empty()) return;
  // A segment between two nodes stays within half a cell of that between their cells' centres.
  for (std::vector<CellBox>* boxes : {&closing_, &opening_}) {
    for (CellBox& box : *boxes) box = grown(box, {1, 1, 1}, roadmap.map.extent());
  }
}

inline bool Retest::closes(std::int32_t a, std::int32_t b) const {
  return meets_any(nodes_[a], nodes_[b], closing_) && !joins_(a, b);
}

inline bool Retest::opens(std::int32_t a, std::int32_t b) const {
  return (b >= first_added_ || meets_any(nodes_[a], nodes_[b], opening_)) && joins_(a, b);
}

std::vector<std::int32_t> Retest::may_open_from(std::int32_t a, const PassingPairs& passing) const {
  std::vector<std::int32_t> others = passing.partners(a, a + 1);
  std::erase_if(others, [&](std::int32_t b) { return b >= first_added_; });
  for (std::int32_t b = std::max(first_added_, a + 1); b < std::ssize(nodes_); ++b)
    others.push_back(b);
  return others;
}

template <class Find>
std::vector<NodePair> Retest::collect(const Find& find) const {
  std::vector<std::vector<NodePair>> rows(nodes_.size());
  const auto fill_row = [&](std::int64_t row) {
    const auto a = static_cast<std::int32_t>(row);
    find(a, [&](std::int32_t b) { rows[a].push_back({a, b}); });
  };
  executor_.for_each(std::ssize(rows), fill_row, 64);
  std::vector<NodePair> pairs;
  for (const std::vector<NodePair>& row : rows) pairs.insert(pairs.end(), row.begin(), row.end());
  return pairs;
}

EdgeChanges Retest::of(const CollisionBits& collisions) const {
  const auto collided = [&](std::int32_t a, std::int32_t b) {
    return (collisions.row(a)[b / 8] >> b % 8 & 1) != 0;
  };
  const PassingPairs closing(nodes_, closing_);
  const PassingPairs opening(nodes_, opening_);
  const auto find_closed = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : closing.partners(a, a + 1)) {
      if (!collided(a, b) && closes(a, b)) add(b);
    }
  };
  const auto find_opened = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : may_open_from(a, opening)) {
      if (collided(a, b) && opens(a, b)) add(b);
    }
  };
  return {collect(find_closed), collect(find_opened)};
}

std::vector<NodePair> Retest::closed_in(const Graph& graph) const {
  return collect([&](std::int32_t a, auto add) {
    for (const std::int32_t b : graph.neighbours(a)) {
      if (b > a && closes(a, b)) add(b);
    }
  });
}

EdgeChanges Retest::of_all_pairs(const Graph& graph) const {
  const PassingPairs passing(nodes_, opening_);
  const auto find_opened = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : may_open_from(a, passing)) {
      if (!has_edge(graph, a, b) && opens(a, b)) add(b);
    }
  };
  return {closed_in(graph), collect(find_opened)};
}

EdgeChanges Retest::of(const Graph& graph, const Graph& tried) const {
  const auto find_closed = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : graph.neighbours(a)) {
      if (b > a && (!has_edge(tried, a, b) || closes(a, b))) add(b);
    }
  };
  const auto find_opened = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : tried.neighbours(a)) {
      if (b > a && !has_edge(graph, a, b) && opens(a, b)) add(b);
    }
  };
  return {collect(find_closed), collect(find_opened)};
}

EdgeChanges Retest::of(const Graph& graph, std::span<const NodePair> others) const {
  const auto find_opened = [&](std::int32_t a, auto add) {
    for (const NodePair pair : std::ranges::equal_range(others, a, {}, &NodePair::a)) {
      if (opens(a, pair.b)) add(pair.b);
    }
  };
  return {closed_in(graph), collect(find_opened)};
}

Graph tried_pairs(const RoadmapData& roadmap, Connect connect, CpuExecutor executor) {
  if (!roadmap.positions.empty()) return pairs_of_near_points(roadmap, connect, {}, executor);
  const std::span<const Cell> nodes = roadmap.nodes;
  const auto tried =
      find_neighbours(executor, nodes.data(), static_cast<std::int32_t>(nodes.size()),
                      roadmap.map.extent(), roadmap.map.geometry.resolution(), connect, {});
  Graph graph;
  graph.indptr.assign(tried.indptr.data(), tried.indptr.data() + nodes.size() + 1);
  graph.indices.assign(tried.indices.data(), tried.indices.data() + graph.indptr.back());
  return graph;
}

Graph changed_graph(const Graph& graph, const EdgeChanges& changes) {
  std::vector<NodePair> flips;
  for (const auto* list : {&changes.closed, &changes.opened}) {
    for (const auto [a, b] : *list) flips.insert(flips.end(), {{a, b}, {b, a}});
  }
  std::ranges::sort(flips, in_row_order);
  std::vector<std::int32_t> others(flips.size());
  std::ranges::transform(flips, others.begin(), &NodePair::b);

  Graph result;
  result.indices.reserve(graph.indices.size() + 2 * changes.opened.size());
  std::size_t next = 0;
  for (std::int32_t node = 0; node < graph.node_count(); ++node) {
    const std::size_t first = next;
    while (next < flips.size() && flips[next].a == node) ++next;
    std::ranges::set_symmetric_difference(graph.neighbours(node),
                                          std::span(others).subspan(first, next - first),
                                          std::back_inserter(result.indices));
    result.indptr.push_back(std::ssize(result.indices));
  }
  return result;
}

}  // namespace prm
