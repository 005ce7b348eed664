#include "kernels/lanes/shortcuts.hpp"

#include <algorithm>
#include <queue>

namespace prm::lanes {
namespace {

/// The way round, over the straight way, from which a shortcut pays. A square's is 1.41.
constexpr double kDetour = 1.15;
/// In spacings.
constexpr double kLongest = 3;
constexpr std::size_t kNearest = 12;
/// Of the room at its tighter end.
constexpr double kRoomNeeded = 0.5;
/// The cosine of the sharpest fork, 26 degrees.
constexpr double kSliver = 0.9;
/// So much longer a shortcut counts for each end that is no hub. Diagonals then run on from square
/// to square, in both directions.
constexpr double kOffHub = 0.1;

/// In spacings, a little less than a diagonal keeps from the other corners of its square.
constexpr double kBesideDiagonal = 0.62;

/// Every second node along the lanes, which on a grid gives the pattern of a chessboard.
std::set<Spot> find_hubs(const PlaneGraph& graph) {
  std::set<Spot> seen;
  std::set<Spot> hubs;
  for (const Spot root : graph.nodes()) {
    if (!seen.insert(root).second) continue;
    for (std::queue<Spot> open({root}); !open.empty(); open.pop()) {
      for (const Spot next : graph.neighbours(open.front())) {
        if (!seen.insert(next).second) continue;
        if (!hubs.contains(open.front())) hubs.insert(next);
        open.push(next);
      }
    }
  }
  return hubs;
}

/// From each node to the nearest of the later ones, in the order to try them in.
std::vector<std::pair<double, Edge>> candidates(const PlaneGraph& graph, double spacing_m) {
  const Floor& floor = graph.floor();
  const std::set<Spot> hubs = find_hubs(graph);
  std::vector<Spot> nodes = graph.nodes();
  std::erase_if(nodes, [&](Spot node) { return graph.docks().has(node); });
  std::vector<std::pair<double, Edge>> all;
  for (auto from = nodes.begin(); from != nodes.end(); ++from) {
    floor.monitor().check();
    const Cell home = floor.cell(*from);
    std::set<std::pair<double, Spot>> nearest;
    double reach_m = kLongest * spacing_m;
    for (auto to = from + 1; to != nodes.end(); ++to) {
      if ((floor.cell(*to).y - home.y) * floor.resolution().y > reach_m) break;
      const double length_m = floor.length_m(*from, *to);
      if (length_m > reach_m) continue;
      nearest.emplace(length_m, *to);
      if (nearest.size() <= kNearest) continue;
      nearest.erase(std::prev(nearest.end()));
      reach_m = nearest.rbegin()->first;
    }
    for (const auto& [length_m, to] : nearest) {
      const int off_hub = int{!hubs.contains(*from)} + int{!hubs.contains(to)};
      all.emplace_back(length_m * (1 + kOffHub * off_hub), Edge(*from, to));
    }
  }
  std::ranges::sort(all);
  return all;
}

/// Whether it would leave its first end almost along an edge that is there already.
bool makes_sliver(const PlaneGraph& graph, Spot from, Spot to) {
  const Floor& floor = graph.floor();
  return std::ranges::any_of(graph.neighbours(from),
                             [&](Spot other) { return floor.cosine(from, to, other) > kSliver; });
}

bool passes_a_node(const PlaneGraph& graph, Edge edge, double reach_m) {
  const auto is_passed = [&](Spot node) {
    return node != edge.first && node != edge.second && graph.floor().gap_m(node, edge) < reach_m;
  };
  return std::ranges::any_of(graph.edges_near(edge, reach_m), [&](Edge other) {
    return is_passed(other.first) || is_passed(other.second);
  });
}

}  // namespace

void add_shortcuts(PlaneGraph& graph, double spacing_m) {
  const Floor& floor = graph.floor();
  const double gap_m = std::min(floor.robot_width_m(), kBesideDiagonal * spacing_m);
  for (const auto& [rank, edge] : candidates(graph, spacing_m)) {
    floor.monitor().check();
    const auto [a, b] = edge;
    if (makes_sliver(graph, a, b) || makes_sliver(graph, b, a)) continue;
    if (floor.room_m(a, b) < kRoomNeeded * std::min(floor.room_m(a), floor.room_m(b))) continue;
    if (passes_a_node(graph, edge, gap_m)) continue;
    if (graph.way_within(a, b, kDetour * floor.length_m(a, b)).empty()) graph.add(edge);
  }
}

}  // namespace prm::lanes
