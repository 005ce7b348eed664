#include "kernels/roadmap/spanner.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <queue>
#include <utility>

#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

constexpr double kUnreached = std::numeric_limits<double>::infinity();
/// The last allows any detour, and so gives a spanning forest.
constexpr std::array kStretches{1.05, 1.1, 1.2, 1.5, 2.0, 3.0, 5.0, 10.0, 1e100};

/// A distance and the node at its end, ordered by both.
using Reach = std::pair<double, std::int32_t>;

/// The length of an edge, or its cost where speed limits make that differ.
double weight_of(std::int32_t a, std::int32_t b, const Graph& graph, const NodePlaces& places) {
  return graph.has_costs() ? graph.cost(graph.find(a, b)) : places.length_m(a, b);
}

/// A growing graph, and Dijkstra's search on it that goes only as far as each question needs.
class Subgraph {
 public:
  explicit Subgraph(std::int32_t nodes) : neighbours_(nodes), distances_(nodes, kUnreached) {}

  const std::vector<NodePair>& edges() const { return edges_; }

  void search_from(std::int32_t node) {
    for (const std::int32_t touched : touched_) distances_[touched] = kUnreached;
    touched_.clear();
    frontier_ = {};
    start_ = node;
    relax(node, 0);
  }

  /// The length of some way to the node. It is the shortest, unless it is within `good_enough` or
  /// the shortest exceeds `give_up`.
  double distance_to(std::int32_t node, double good_enough, double give_up) {
    while (!frontier_.empty() && distances_[node] > good_enough) {
      const auto [distance_m, nearest] = frontier_.top();
      if (distance_m >= distances_[node] || distance_m > give_up) break;
      frontier_.pop();
      if (distance_m > distances_[nearest]) continue;
      for (const auto& [length_m, next] : neighbours_[nearest]) relax(next, distance_m + length_m);
    }
    return distances_[node];
  }

  /// Adds an edge from where the search started, which then goes on with it.
  void connect(std::int32_t node, double length_m) {
    edges_.push_back({start_, node});
    neighbours_[start_].emplace_back(length_m, node);
    neighbours_[node].emplace_back(length_m, start_);
    relax(node, length_m);
  }

 private:
  void relax(std::int32_t node, double distance_m) {
    if (distance_m >= distances_[node]) return;
    if (distances_[node] == kUnreached) touched_.push_back(node);
    distances_[node] = distance_m;
    frontier_.emplace(distance_m, node);
  }

  std::vector<NodePair> edges_;
  std::vector<std::vector<Reach>> neighbours_;
  std::int32_t start_ = 0;
  std::vector<double> distances_;
  std::vector<std::int32_t> touched_;
  std::priority_queue<Reach, std::vector<Reach>, std::greater<>> frontier_;
};

/// The greedy spanner (Althöfer et al., 1993) takes edges by length and keeps each whose ends are
/// not yet joined within the stretch. Here they are sorted only into classes of doubling length,
/// one pass over the roadmap each, so that they need never be in memory together.
std::optional<Subgraph> greedy_spanner(const RoadmapData& roadmap, const EdgeRows& for_each_row,
                                       double stretch, std::int64_t most_edges,
                                       const Monitor& monitor) {
  const Point side = roadmap.map.geometry.resolution();
  const NodePlaces places(roadmap);
  Subgraph graph(std::ssize(roadmap.nodes));
  std::vector<Reach> candidates;
  double above_m = -1;  // Two given nodes may coincide.
  double up_to_m = 2 * std::min(side.x, side.y);
  for (bool longer_remain = true; longer_remain; above_m = std::exchange(up_to_m, 2 * up_to_m)) {
    longer_remain = false;
    const auto too_many = [&] { return std::ssize(graph.edges()) > most_edges; };
    for_each_row([&](std::int32_t node, std::span<const std::int32_t> later) {
      if (too_many()) return;
      monitor.progress("spanner", static_cast<double>(node) / std::ssize(roadmap.nodes));
      candidates.clear();
      for (const std::int32_t other : later) {
        const double length_m = weight_of(node, other, roadmap.graph, places);
        if (length_m > above_m && length_m <= up_to_m) candidates.emplace_back(length_m, other);
        longer_remain |= length_m > up_to_m;
      }
      std::ranges::sort(candidates);
      graph.search_from(node);
      for (const auto& [length_m, other] : candidates) {
        const double allowed_m = stretch * length_m;
        if (graph.distance_to(other, allowed_m, allowed_m) > allowed_m) {
          graph.connect(other, length_m);
        }
      }
    });
    if (too_many()) return std::nullopt;
  }
  return graph;
}

/// No way grows by more than its worst edge does, so the edges alone decide.
double measure_stretch(const RoadmapData& roadmap, const EdgeRows& for_each_row, Subgraph& graph,
                       const Monitor& monitor) {
  const NodePlaces places(roadmap);
  double worst = 1;
  for_each_row([&](std::int32_t node, std::span<const std::int32_t> later) {
    monitor.progress("stretch", static_cast<double>(node) / std::ssize(roadmap.nodes));
    graph.search_from(node);
    for (const std::int32_t other : later) {
      const double length_m = weight_of(node, other, roadmap.graph, places);
      if (length_m == 0) continue;
      worst = std::max(worst, graph.distance_to(other, worst * length_m, kUnreached) / length_m);
    }
  });
  return worst;
}

}  // namespace

std::optional<Spanner> thin_to_spanner(const RoadmapData& roadmap, const EdgeRows& for_each_row,
                                       std::int64_t most_edges, const Monitor& monitor) {
  Spanner spanner;
  if (roadmap.edge_count <= most_edges) {
    for_each_row([&](std::int32_t node, std::span<const std::int32_t> later) {
      for (const std::int32_t other : later) spanner.edges.push_back({node, other});
    });
    return spanner;
  }
  if (std::ssize(roadmap.nodes) - roadmap.component_count > most_edges) return std::nullopt;
  for (const double stretch : kStretches) {
    std::optional<Subgraph> graph =
        greedy_spanner(roadmap, for_each_row, stretch, most_edges, monitor);
    if (!graph) continue;
    spanner = {graph->edges(), measure_stretch(roadmap, for_each_row, *graph, monitor)};
    std::ranges::sort(spanner.edges, in_row_order);
    return spanner;
  }
  return std::nullopt;
}

}  // namespace prm
