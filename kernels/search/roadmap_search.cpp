#include "kernels/search/roadmap_search.hpp"

#include <limits>
#include <utility>

namespace prm {
namespace {

constexpr std::int32_t kGroupSize = 16;
constexpr std::int32_t kFromStart = -1;
constexpr RoadmapSearch::Scratch::Visit kUnreached{std::numeric_limits<float>::infinity(),
                                                   kFromStart};

/// An end sees few of the nodes, and most of the others are ruled out by a glance at some cells
/// along the way, for a fraction of the cost of a walk.
bool sees(const CollisionChecker& checker, Cell a, Cell b) {
  return !probes_hit(checker.field(), a, b) && !checker.collides(a, b);
}

}  // namespace

RoadmapSearch::RoadmapSearch(const CollisionChecker& checker, Point resolution,
                             std::span<const Cell> nodes, SearchGraph graph)
    : checker_(&checker),
      metric_(Metric::of(resolution)),
      nodes_(nodes.begin(), nodes.end()),
      graph_(std::move(graph)) {
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (node % kGroupSize == 0) groups_.push_back({nodes[node], nodes[node]});
    groups_.back().include(nodes[node]);
  }
}

Path RoadmapSearch::find(Cell start, Cell goal, Scratch& scratch, const Monitor& monitor) const {
  auto& visits = scratch.visits;
  visits.resize(nodes_.size(), kUnreached);
  for (const std::int32_t node : scratch.reached) visits[node] = kUnreached;
  scratch.reached.clear();
  scratch.open.clear();

  // The queue holds groups that the start has yet to be joined to, and after them the nodes.
  const auto groups = static_cast<std::int32_t>(groups_.size());
  for (std::int32_t group = 0; group < groups; ++group) {
    const CellBox& box = groups_[group];
    scratch.open.push(metric_(start, box.nearest_to(start)) + metric_(box.nearest_to(goal), goal),
                      group);
  }
  const auto reach = [&](std::int32_t node, float length_m, std::int32_t parent) {
    if (visits[node].length_m == kUnreached.length_m) scratch.reached.push_back(node);
    visits[node] = {length_m, parent};
    scratch.open.push(length_m + metric_(nodes_[node], goal), groups + node);
  };

  while (!scratch.open.empty()) {
    monitor.check();
    const std::int32_t item = scratch.open.pop();
    if (item < groups) {
      const auto end = std::min<std::int64_t>((item + 1) * kGroupSize, std::ssize(nodes_));
      for (std::int32_t node = item * kGroupSize; node < end; ++node) {
        const float length_m = metric_(start, nodes_[node]);
        if (length_m < visits[node].length_m && sees(*checker_, start, nodes_[node])) {
          reach(node, length_m, kFromStart);
        }
      }
      continue;
    }
    const std::int32_t node = item - groups;
    const float length_m = std::exchange(visits[node].length_m, -1.0F);
    if (length_m < 0) continue;
    // The estimate of a node that sees the goal is exact, and no other is lower.
    if (sees(*checker_, nodes_[node], goal)) return trace(start, node, goal, scratch);
    for (const SearchGraph::Edge edge : graph_.edges_from(node)) {
      const float further_m = length_m + edge.length_m;
      if (further_m < visits[edge.to].length_m) reach(edge.to, further_m, node);
    }
  }
  return {};
}

Path RoadmapSearch::trace(Cell start, std::int32_t last, Cell goal, const Scratch& scratch) const {
  Path path{goal};
  for (std::int32_t node = last; node != kFromStart; node = scratch.visits[node].parent) {
    path.push_back(nodes_[node]);
  }
  path.push_back(start);
  std::ranges::reverse(path);
  return path;
}

}  // namespace prm
