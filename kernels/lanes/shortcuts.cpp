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

/// From each node to the nearest of the later ones, in the order to try them in.
std::vector<std::pair<double, Edge>> candidates(const PlaneGraph& graph, const OpenGrid& grid) {
  const Floor& floor = graph.floor();
  const std::vector<Spot> nodes = graph.nodes();
  std::vector<std::pair<double, Edge>> all;
  for (auto from = nodes.begin(); from != nodes.end(); ++from) {
    floor.monitor().check();
    const Cell home = floor.cell(*from);
    std::set<std::pair<double, Spot>> nearest;
    double reach_m = kLongest * grid.spacing_m;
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
      const int off_hub = int{!grid.is_hub(home)} + int{!grid.is_hub(floor.cell(to))};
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

bool has_way_within(const PlaneGraph& graph, Spot start, Spot goal, double most_m) {
  const Floor& floor = graph.floor();
  std::set<Spot> done;
  std::priority_queue<std::pair<double, Spot>> open;
  for (open.emplace(most_m, start); !open.empty();) {
    const auto [left_m, at] = open.top();
    open.pop();
    if (at == goal) return true;
    if (!done.insert(at).second) continue;
    for (const Spot next : graph.neighbours(at)) {
      const double then_m = left_m - floor.length_m(at, next);
      if (then_m >= floor.length_m(next, goal)) open.emplace(then_m, next);
    }
  }
  return false;
}

}  // namespace

void add_shortcuts(PlaneGraph& graph, const OpenGrid& grid) {
  const Floor& floor = graph.floor();
  for (const auto& [rank, edge] : candidates(graph, grid)) {
    floor.monitor().check();
    const auto [a, b] = edge;
    if (makes_sliver(graph, a, b) || makes_sliver(graph, b, a)) continue;
    if (floor.room_m(a, b) < kRoomNeeded * std::min(floor.room_m(a), floor.room_m(b))) continue;
    if (!has_way_within(graph, a, b, kDetour * floor.length_m(a, b))) graph.add(edge);
  }
}

}  // namespace prm::lanes
