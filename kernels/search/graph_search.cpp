#include "kernels/search/graph_search.hpp"

#include <tuple>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

/// A search is greedy only for ends that are more cells apart.
constexpr std::uint32_t kGreedyBeyond = 64;

/// 4% above the straight line of a 2D map, but less near an axis: no step along an axis may lower
/// it by more than its own length. Then the way found is no longer than the best by such steps.
Weight greedy_estimate(const Metric& units, Cell a, Cell b) {
  constexpr float kGreed = 1.04F;
  constexpr float kSlope = 0.2857F;  // sqrt(kGreed^2 - 1), where the two meet.
  const float x = units(a, {b.x, a.y});
  const float y = units(a, {a.x, b.y});
  const auto [across, along] = std::minmax(x, y);
  const float estimate = across < kSlope * along ? along + kSlope * across : kGreed * units(a, b);
  return static_cast<Weight>(estimate) + WeightMetric::kPerSegment;
}

/// What the landmarks say of the goal, which is reached by one of several edges.
struct GoalBounds {
  SourceWeights nearest = SourceWeights::far();
  SourceWeights furthest{};

  void add(const SourceWeights& at_exit, Weight exit) {
    for (int i = 0; i < kSources; ++i) {
      nearest.from[i] = std::min(nearest.from[i], at_exit.from[i] + exit);
      furthest.from[i] =
          std::max(furthest.from[i], at_exit.from[i] - std::min(exit, at_exit.from[i]));
    }
  }
};

PRM_WIDE Weight at_least(const SourceWeights& here, const GoalBounds& goal) {
  std::int32_t bound = 0;
  for (int i = 0; i < kSources; ++i) {
    bound =
        std::max(bound, std::max(static_cast<std::int32_t>(goal.nearest.from[i] - here.from[i]),
                                 static_cast<std::int32_t>(here.from[i] - goal.furthest.from[i])));
  }
  return bound;
}

/// The cell so far round the rim of the map's lowest layer, as a share of kSources.
Cell on_rim(Extent extent, int place) {
  constexpr int kPerSide = kSources / 4;
  const int along = place % kPerSide;
  const int x[] = {along, kPerSide, kPerSide - along, 0};
  const int y[] = {0, along, kPerSide, kPerSide - along};
  return {x[place / kPerSide] * extent.nx / kPerSide, y[place / kPerSide] * extent.ny / kPerSide};
}

}  // namespace

Landmarks find_landmarks(const VisibilityGraph& graph, const Monitor& monitor) {
  ManySources search(graph);
  for (int source = 0; source < kSources && graph.size() > 0; ++source) {
    const Cell rim = on_rim(graph.checker().blocked().extent(), source);
    const auto nearest = std::ranges::min_element(
        graph.vertices(), {}, [&](const Vertex& v) { return graph.metric()(rim, v.cell); });
    search.seed(source, {static_cast<std::int32_t>(nearest - graph.vertices().begin()), 0});
  }
  return {search.spread(monitor), &graph.memory()};
}

GraphSearch::GraphSearch(const VisibilityGraph& graph, bool greedy)
    : graph_(graph),
      greedy_(greedy),
      labels_(graph.size(), &graph.memory()),
      touched_(&graph.memory()),
      open_(graph.memory()) {}

Path GraphSearch::find(Cell start, Cell goal, std::span<const SourceWeights> landmarks,
                       const Monitor& monitor) {
  for (const std::int32_t vertex : touched_) labels_[vertex] = {};
  touched_.clear();
  open_.clear();

  const bool greedy = greedy_ && steps_between(start, goal) > kGreedyBeyond;
  GoalBounds bounds;
  graph_.find_edges({goal}, edges_);
  if (edges_.empty()) return {};
  for (const Edge edge : edges_) {
    touched_.push_back(edge.to);
    labels_[edge.to].exit = edge.weight;
    if (!landmarks.empty()) bounds.add(landmarks[edge.to], edge.weight);
  }

  const auto reach = [&](std::int32_t vertex, std::uint64_t way, std::int32_t parent) {
    Label& label = labels_[vertex];
    if (greedy && label.expanded) return;
    if (way >= label.way) {
      if (way == label.way) label.parent = std::min(label.parent, parent);
      return;
    }
    if (label.estimate == 0) {
      touched_.push_back(vertex);
      const Cell cell = graph_.vertices()[vertex].cell;
      label.estimate =
          greedy ? greedy_estimate(graph_.metric().units, cell, goal) : graph_.metric()(cell, goal);
      if (!landmarks.empty()) {
        label.estimate = std::max(label.estimate, at_least(landmarks[vertex], bounds));
      }
    }
    label.way = way;
    label.parent = parent;
    label.expanded = false;
    const std::uint64_t whole = (way >> 32) + label.estimate;
    if (whole < kFar) open_.push(whole, vertex);
  };
  graph_.find_edges({start}, edges_);
  for (const Edge edge : edges_) reach(edge.to, Passage::exit(edge), -1);

  // Ways as light as the best are followed too, for the rule on ties.
  std::pair<std::uint64_t, std::int32_t> best{Passage::kNone, -1};
  while (!open_.empty() && open_.least() <= best.first >> 32) {
    const std::int32_t vertex = open_.pop();
    if (std::exchange(labels_[vertex].expanded, true)) continue;
    monitor.check();
    const std::uint64_t way = labels_[vertex].way;
    best = std::min(best, {way + Passage::between(labels_[vertex].exit), vertex});
    for (const Edge edge : graph_.edges(vertex, edges_)) {
      reach(edge.to, way + Passage::between(edge.weight), vertex);
    }
  }
  if (best.second < 0) return {};
  Path path{goal};
  for (std::int32_t at = best.second; at >= 0; at = labels_[at].parent) {
    path.push_back(graph_.vertices()[at].cell);
  }
  path.push_back(start);
  std::ranges::reverse(path);
  return path;
}

}  // namespace prm
