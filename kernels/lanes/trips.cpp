#include "kernels/lanes/trips.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace prm::lanes {
namespace {

constexpr std::size_t kMostDocks = 48;
/// The most that the number of sampled docks times the number of nodes may be.
constexpr std::size_t kMostReached = 40'000;
/// A trip that is shorter than this many spacings is weighted as if it were this long.
constexpr double kShortTrip = 5;

}  // namespace

Trips::Trips(const PlaneGraph& graph, double spacing_m) : graph_(graph) {
  const std::span<const Dock> all = graph.docks().all();
  const std::size_t count =
      std::min({all.size(), kMostDocks, kMostReached / (graph.nodes().size() + 1)});
  for (std::size_t k = 0; k < count; ++k) {
    const Spot dock = all[k * all.size() / count].spot;
    if (!graph.neighbours(dock).empty()) docks_.push_back(dock);
  }
  trees_.resize(docks_.size());
  if (!docks_.empty()) update();
  for (Tree& tree : trees_) {
    for (const std::int32_t goal : dock_nodes_) {
      tree.weights.push_back(1 / std::max(tree.lengths_m[goal], kShortTrip * spacing_m) /
                             (count * count));
    }
  }
}

std::int32_t Trips::index_of(Spot node) const {
  return static_cast<std::int32_t>(std::ranges::lower_bound(nodes_, node) - nodes_.begin());
}

void Trips::update(const std::set<Edge>& forbidden) {
  using Reach = std::pair<double, std::int32_t>;
  nodes_ = graph_.nodes();
  std::vector<std::vector<Reach>> arcs;
  for (const Spot node : nodes_) {
    arcs.emplace_back();
    for (const Spot next : graph_.neighbours(node)) {
      if (!forbidden.contains({node, next}))
        arcs.back().emplace_back(graph_.floor().length_m(node, next), index_of(next));
    }
  }
  dock_nodes_.clear();
  for (std::size_t k = 0; k < trees_.size(); ++k) {
    graph_.floor().monitor().check();
    Tree& tree = trees_[k];
    const std::int32_t root = dock_nodes_.emplace_back(index_of(docks_[k]));
    tree.lengths_m.assign(nodes_.size(), INFINITY);
    tree.previous.assign(nodes_.size(), -1);
    std::priority_queue<Reach, std::vector<Reach>, std::greater<>> open;
    for (open.emplace(tree.lengths_m[root] = 0, root); !open.empty();) {
      const auto [so_far_m, at] = open.top();
      open.pop();
      if (so_far_m > tree.lengths_m[at]) continue;
      for (const auto& [length_m, next] : arcs[at]) {
        if (so_far_m + length_m >= tree.lengths_m[next]) continue;
        open.emplace(tree.lengths_m[next] = so_far_m + length_m, next);
        tree.previous[next] = at;
      }
    }
  }
}

double Trips::stretch() const {
  double sum = 0;
  for (const Tree& tree : trees_) {
    for (std::size_t k = 0; k < docks_.size(); ++k)
      sum += tree.weights[k] > 0 ? tree.weights[k] * tree.lengths_m[dock_nodes_[k]] : 0;
  }
  return sum;
}

double Trips::gain_of(Edge edge) const {
  const std::int32_t a = index_of(edge.first);
  const std::int32_t b = index_of(edge.second);
  const double length_m = graph_.floor().length_m(edge.first, edge.second);
  double gain = 0;
  for (const Tree& tree : trees_) {
    const double to_b_m = tree.lengths_m[a] + length_m;
    for (std::size_t k = 0; to_b_m < tree.lengths_m[b] && k < docks_.size(); ++k) {
      const double saved_m = tree.lengths_m[dock_nodes_[k]] - to_b_m - trees_[k].lengths_m[b];
      if (tree.weights[k] > 0 && saved_m > 0) gain += 2 * tree.weights[k] * saved_m;
    }
  }
  return gain;
}

std::map<Edge, double> Trips::loads() const {
  std::map<Edge, double> loads;
  for (const Tree& tree : trees_) {
    std::vector<double> arriving(nodes_.size());
    for (std::size_t k = 0; k < docks_.size(); ++k) {
      for (std::int32_t at = dock_nodes_[k]; tree.previous[at] >= 0; at = tree.previous[at])
        arriving[at] += tree.weights[k];
    }
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      if (arriving[at] > 0)
        loads[std::minmax(nodes_[at], nodes_[tree.previous[at]])] += arriving[at];
    }
  }
  return loads;
}

}  // namespace prm::lanes
