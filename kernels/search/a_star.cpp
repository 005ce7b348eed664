#include "kernels/search/a_star.hpp"

#include <utility>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

/// Bounds on the weight from each landmark to the goal, which is reached by one of several edges.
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

/// One of kSources cells that lie evenly round the rim of the box's lowest layer.
Cell on_rim(const CellBox& box, int place) {
  constexpr int kPerSide = kSources / 4;
  const Extent extent = extent_of(box);
  const int along = place % kPerSide;
  const int x[] = {along, kPerSide, kPerSide - along, 0};
  const int y[] = {0, along, kPerSide, kPerSide - along};
  return box.low + Cell{x[place / kPerSide] * extent.nx / kPerSide,
                        y[place / kPerSide] * extent.ny / kPerSide};
}

}  // namespace

Landmarks find_landmarks(const SearchGraph& graph, const Monitor& monitor) {
  if (graph.size() == 0) return {};
  CellBox all{graph.vertices()[0].cell, graph.vertices()[0].cell};
  for (const Vertex& vertex : graph.vertices()) all.include(vertex.cell);
  ManySources search(graph);
  for (int source = 0; source < kSources; ++source) {
    const Cell rim = on_rim(all, source);
    const auto nearest = std::ranges::min_element(
        graph.vertices(), {}, [&](const Vertex& v) { return graph.metric()(rim, v.cell); });
    search.seed(source, {static_cast<std::int32_t>(nearest - graph.vertices().begin()), 0});
  }
  return {search.spread(monitor), &graph.memory()};
}

AStar::AStar(const SearchGraph& graph, std::optional<Hurry> hurry)
    : graph_(graph),
      hurry_(hurry),
      labels_(graph.size(), &graph.memory()),
      touched_(&graph.memory()),
      open_(graph.memory()) {}

Way AStar::find(const GraphEnd& start, const GraphEnd& goal,
                std::span<const SourceWeights> landmarks, const Monitor& monitor) {
  for (const std::int32_t vertex : touched_) labels_[vertex] = {};
  touched_.clear();
  open_.clear();

  Hurry hurry = hurry_.value_or(Hurry{});
  GoalBounds bounds;
  // On a directed graph, a landmark's weight to a vertex says nothing of the way back.
  if (&graph_.reversed() != &graph_) bounds.furthest = SourceWeights::far();
  const std::span<const Edge> exits = graph_.edges(goal, edges_);
  if (exits.empty()) return {};
  for (const Edge edge : exits) {
    touched_.push_back(edge.to);
    labels_[edge.to].exit = edge.weight;
    if (!landmarks.empty()) bounds.add(landmarks[edge.to], edge.weight);
  }

  const auto reach = [&](std::int32_t vertex, std::uint64_t way, std::int32_t parent) {
    Label& label = labels_[vertex];
    if (hurry_ && label.expanded) return;
    if (way >= label.way) {
      if (way == label.way) label.parent = std::min(label.parent, parent);
      return;
    }
    if (label.way == kUnreached) {
      touched_.push_back(vertex);
      label.estimate = static_cast<Weight>(
          hurry.overestimate *
          graph_.metric().at_least(graph_.vertices()[vertex].cell, goal.point.cell));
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
  for (const Edge edge : graph_.edges(start, edges_)) reach(edge.to, Passage::exit(edge), -1);

  // Ways as light as the best are followed too, for the rule on ties.
  std::pair<std::uint64_t, std::int32_t> best{Passage::kNone, -1};
  while (!open_.empty() && open_.least() <= best.first >> 32) {
    const std::int32_t vertex = open_.pop();
    if (std::exchange(labels_[vertex].expanded, true)) continue;
    if (hurry.most_visits-- == 0) return {};
    monitor.check();
    const std::uint64_t way = labels_[vertex].way;
    best = std::min(best, {way + Passage::between(labels_[vertex].exit), vertex});
    for (const Edge edge : graph_.edges(vertex, edges_)) {
      reach(edge.to, way + Passage::between(edge.weight), vertex);
    }
  }
  Way way;
  for (std::int32_t at = best.second; at >= 0; at = labels_[at].parent) way.push_back(at);
  std::ranges::reverse(way);
  return way;
}

}  // namespace prm
