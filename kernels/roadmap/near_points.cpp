#include "kernels/roadmap/near_points.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <queue>

#include "kernels/roadmap/node_tree.hpp"

namespace prm {
namespace {

/// Searches a tree of the nodes' cells, with room for where in its cell each node lies.
class NearPoints {
 public:
  NearPoints(const RoadmapData& roadmap, NodeTreeView tree, Connect connect)
      : positions_(roadmap.positions),
        tree_(tree),
        unit_m_(SquaredMetric::unit_m(roadmap.map.geometry.resolution())),
        diagonal_m_(distance({}, roadmap.map.geometry.resolution())),
        most_(connect.kind == Connect::Kind::kNearest ? connect.neighbours : tree.size),
        // The radius is inclusive, also where rounding puts a node a hair beyond it.
        reach_m_(connect.kind == Connect::Kind::kNearest ? HUGE_VAL
                                                         : connect.radius_m * (1 + 1e-9)) {}

  /// The nodes that the one at this place in the tree asks for.
  std::vector<std::int32_t> of(std::int32_t place) const {
    const Point from = positions_[tree_.entries[place].index];
    std::priority_queue<std::pair<double, std::int32_t>> found;
    const auto bound_m = [&] { return std::ssize(found) < most_ ? reach_m_ : found.top().first; };
    const auto offer = [&](std::int32_t other) {
      const std::int32_t node = tree_.entries[other].index;
      const double away_m = distance(from, positions_[node]);
      if (other == place || away_m > bound_m()) return;
      found.emplace(away_m, node);
      if (std::ssize(found) > most_) found.pop();
    };
    // Neighbours in Morton order give a tight bound before the search starts.
    const std::int32_t around = std::isinf(reach_m_) ? most_ : 0;
    const std::int32_t first = std::max(place - around, 0);
    const std::int32_t last = std::min(place + around, tree_.size - 1);
    for (std::int32_t other = first; other <= last; ++other) offer(other);
    tree_.search(
        tree_.entries[place].cell,
        [&](Nearness near, const NodeTreeView::Branch& /*branch*/) {
          const double units = std::min((bound_m() + diagonal_m_) / unit_m_ * 1.001, 1e19);
          return near <= SquaredMetric::nearness(static_cast<float>(units * units), 0);
        },
        [&](std::int32_t other) {
          if (other < first || other > last) offer(other);
        });
    std::vector<std::int32_t> nodes;
    for (; !found.empty(); found.pop()) nodes.push_back(found.top().second);
    return nodes;
  }

 private:
  std::span<const Point> positions_;
  NodeTreeView tree_;
  double unit_m_;
  double diagonal_m_;
  std::int32_t most_;
  double reach_m_;
};

}  // namespace

Graph pairs_of_near_points(const RoadmapData& roadmap, Connect connect, const GraphBudget& budget,
                           CpuExecutor executor) {
  const auto count = static_cast<std::int32_t>(roadmap.nodes.size());
  const auto tree = build_node_tree(executor, roadmap.nodes.data(), count, roadmap.map.extent(),
                                    SquaredMetric::of(roadmap.map.geometry.resolution()), 0);
  const NearPoints near(roadmap, tree.view, connect);
  std::vector<std::vector<std::int32_t>> rows(count);
  std::atomic<std::int64_t> asked = 0;
  const auto ask = [&](std::int64_t place) {
    std::vector<std::int32_t>& row = rows[tree.view.entries[place].index];
    row = near.of(static_cast<std::int32_t>(place));
    budget.require(2.0 * static_cast<double>(asked += std::ssize(row)), kBytesPerTriedEntry);
  };
  executor.for_each(count, ask, 256);

  std::vector<std::vector<std::int32_t>> both_ways = rows;
  for (std::int32_t node = 0; node < count; ++node) {
    for (const std::int32_t other : rows[node]) both_ways[other].push_back(node);
  }
  Graph graph;
  for (std::vector<std::int32_t>& row : both_ways) {
    std::ranges::sort(row);
    std::ranges::unique_copy(row, std::back_inserter(graph.indices));
    graph.indptr.push_back(std::ssize(graph.indices));
  }
  return graph;
}

}  // namespace prm
