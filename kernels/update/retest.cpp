#include "kernels/update/retest.hpp"

#include "kernels/roadmap/neighbours.hpp"
#include "kernels/update/passing.hpp"

namespace prm {
namespace {

bool has_edge(const Graph& graph, std::int32_t a, std::int32_t b) {
  return std::ranges::binary_search(graph.neighbours(a), b);
}

}  // namespace

Retest::Retest(std::span<const Cell> nodes, const Differences& differences, Collides collides,
               const CpuExecutor& executor)
    : nodes_(nodes),
      differences_(differences),
      collides_(std::move(collides)),
      executor_(executor) {}

inline bool Retest::closes(std::int32_t a, std::int32_t b) const {
  return meets_any(nodes_[a], nodes_[b], differences_.closing) && collides_(nodes_[a], nodes_[b]);
}

inline bool Retest::opens(std::int32_t a, std::int32_t b) const {
  return meets_any(nodes_[a], nodes_[b], differences_.opening) && !collides_(nodes_[a], nodes_[b]);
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
  // Of the pairs that pass these boxes and had that entry in N, those that have it no more.
  const auto flipped = [&](std::span<const CellBox> boxes, bool collided) {
    const PassingPairs passing(nodes_, boxes);
    return collect([&](std::int32_t a, auto add) {
      for (const std::int32_t b : passing.partners(a, a + 1)) {
        const bool entry = (collisions.row(a)[b / 8] >> b % 8 & 1) != 0;
        if (entry == collided && (collided ? opens(a, b) : closes(a, b))) add(b);
      }
    });
  };
  return {flipped(differences_.closing, false), flipped(differences_.opening, true)};
}

std::vector<NodePair> Retest::closed_in(const Graph& graph) const {
  return collect([&](std::int32_t a, auto add) {
    for (const std::int32_t b : graph.neighbours(a)) {
      if (b > a && closes(a, b)) add(b);
    }
  });
}

EdgeChanges Retest::of_all_pairs(const Graph& graph) const {
  const PassingPairs passing(nodes_, differences_.opening);
  const auto find_opened = [&](std::int32_t a, auto add) {
    for (const std::int32_t b : passing.partners(a, a + 1)) {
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

Graph tried_pairs(std::span<const Cell> nodes, const Map& map, Connect connect,
                  CpuExecutor executor) {
  const auto tried =
      find_neighbours(executor, nodes.data(), static_cast<std::int32_t>(nodes.size()), map.extent(),
                      map.geometry.resolution(), connect, {});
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
