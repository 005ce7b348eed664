#include "kernels/update/retest.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/roadmap/near_points.hpp"
#include "kernels/roadmap/neighbours.hpp"
#include "kernels/update/passing.hpp"

namespace prm {
namespace {

bool has_edge(const Graph& graph, std::int32_t a, std::int32_t b) {
  return std::ranges::binary_search(graph.neighbours(a), b);
}

/// The later neighbours of `a` for which `holds(b)`.
template <class Holds>
Retest::Nodes neighbours_if(const Graph& graph, std::int32_t a, Holds holds) {
  Retest::Nodes found;
  for (const std::int32_t b : graph.neighbours(a)) {
    if (b > a && holds(b)) found.push_back(b);
  }
  return found;
}

std::vector<NodePair> pairs_of(std::span<const Retest::Nodes> rows) {
  std::size_t count = 0;
  for (const Retest::Nodes& row : rows) count += row.size();
  std::vector<NodePair> pairs;
  pairs.reserve(count);
  for (std::int32_t a = 0; a < std::ssize(rows); ++a) {
    for (const std::int32_t b : rows[a]) pairs.push_back({a, b});
  }
  return pairs;
}

}  // namespace

Retest::Retest(const RoadmapData& roadmap, std::int32_t first_added, const Differences& differences,
               Joined joined, const CpuExecutor& executor)
    : nodes_(roadmap.nodes),
      first_added_(first_added),
      closing_(differences.closing),
      opening_(differences.opening),
      joined_(std::move(joined)),
      executor_(executor) {
  if (roadmap.positions.empty()) return;
  // A segment between two nodes stays within half a cell of that between their cells' centres.
  for (std::vector<CellBox>* boxes : {&closing_, &opening_}) {
    for (CellBox& box : *boxes) box = grown(box, {1, 1, 1}, roadmap.map.extent());
  }
}

bool Retest::may_close(std::int32_t a, std::int32_t b) const {
  return meets_any(nodes_[a], nodes_[b], closing_);
}

bool Retest::may_open(std::int32_t a, std::int32_t b) const {
  return b >= first_added_ || meets_any(nodes_[a], nodes_[b], opening_);
}

Retest::Nodes Retest::with_added(std::int32_t a, Nodes others) const {
  while (!others.empty() && others.back() >= first_added_) others.pop_back();
  for (std::int32_t b = std::max(first_added_, a + 1); b < std::ssize(nodes_); ++b)
    others.push_back(b);
  return others;
}

Retest::Nodes Retest::closing_in(const Graph& graph, std::int32_t a) const {
  return neighbours_if(graph, a, [&](std::int32_t b) { return may_close(a, b); });
}

template <class Closing, class Opening>
EdgeChanges Retest::test(const Closing& closing, const Opening& opening) const {
  std::vector<Nodes> closed(nodes_.size());
  std::vector<Nodes> opened(nodes_.size());
  // The two kinds of pairs are stopped by different obstacles, and the test remembers the last one.
  const auto test_row = [&](std::int64_t task) {
    const auto a = static_cast<std::int32_t>(task % std::ssize(nodes_));
    if (task >= std::ssize(nodes_)) {
      if (const Nodes others = opening(a); !others.empty()) opened[a] = joined_(a, others);
    } else if (const Nodes others = closing(a); !others.empty()) {
      closed[a].reserve(others.size());
      std::ranges::set_difference(others, joined_(a, others), std::back_inserter(closed[a]));
    }
  };
  executor_.for_each(2 * std::ssize(nodes_), test_row, 64);
  return {pairs_of(closed), pairs_of(opened)};
}

EdgeChanges Retest::of(const CollisionBits& collisions) const {
  const auto collided = [&](std::int32_t a, int group) {
    std::uint32_t bits = 0;
    static_assert(8 * sizeof bits == PassingPairs::Group::kSize);
    std::memcpy(&bits, &collisions.rows(a, 1)[group * sizeof bits], sizeof bits);
    return bits;
  };
  const PassingPairs closing(nodes_, closing_);
  const PassingPairs opening(nodes_, opening_);
  return test(
      [&](std::int32_t a) {
        return closing.partners(a, a + 1, [&](int group) { return ~collided(a, group); });
      },
      [&](std::int32_t a) {
        return with_added(a, opening.partners(a, a + 1, std::bind_front(collided, a)));
      });
}

EdgeChanges Retest::of_all_pairs(const Graph& graph) const {
  const PassingPairs passing(nodes_, opening_);
  return test([&](std::int32_t a) { return closing_in(graph, a); },
              [&](std::int32_t a) {
                Nodes others = with_added(a, passing.partners(a, a + 1, [](int) { return ~0U; }));
                std::erase_if(others, [&](std::int32_t b) { return has_edge(graph, a, b); });
                return others;
              });
}

EdgeChanges Retest::of(const Graph& graph, const Graph& tried) const {
  EdgeChanges changes = test(
      [&](std::int32_t a) {
        return neighbours_if(
            graph, a, [&](std::int32_t b) { return has_edge(tried, a, b) && may_close(a, b); });
      },
      [&](std::int32_t a) {
        return neighbours_if(
            tried, a, [&](std::int32_t b) { return !has_edge(graph, a, b) && may_open(a, b); });
      });
  // A new node may take another's place among the nearest.
  std::vector<Nodes> dropped(nodes_.size());
  const auto find_dropped = [&](std::int64_t row) {
    const auto a = static_cast<std::int32_t>(row);
    dropped[a] = neighbours_if(graph, a, [&](std::int32_t b) { return !has_edge(tried, a, b); });
  };
  executor_.for_each(std::ssize(nodes_), find_dropped, 64);
  std::vector<NodePair> closed;
  std::ranges::merge(changes.closed, pairs_of(dropped), std::back_inserter(closed), in_row_order);
  return {std::move(closed), std::move(changes.opened)};
}

EdgeChanges Retest::of(const Graph& graph, std::span<const NodePair> others) const {
  return test([&](std::int32_t a) { return closing_in(graph, a); },
              [&](std::int32_t a) {
                Nodes found;
                for (const NodePair pair : std::ranges::equal_range(others, a, {}, &NodePair::a)) {
                  if (may_open(a, pair.b)) found.push_back(pair.b);
                }
                return found;
              });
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
