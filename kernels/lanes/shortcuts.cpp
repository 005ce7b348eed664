#include "kernels/lanes/shortcuts.hpp"

#include <algorithm>
#include <queue>

#include "kernels/lanes/straighten.hpp"

namespace prm::lanes {
namespace {

/// A shortcut is added if the detour is more than this many times as long. Around two sides of a
/// square the ratio is 1.41.
constexpr double kDetour = 1.15;
/// The ratio near a dock, where the trips already have their shortcuts and more would only clutter.
constexpr double kDetourAtDocks = 2.5;
/// The longest shortcut, in spacings.
constexpr double kLongest = 3;
constexpr std::size_t kNearest = 12;
/// The clearance that a shortcut needs, as a share of that at its tighter end.
constexpr double kRoomNeeded = 0.5;
/// The cosine of the sharpest fork, 26 degrees.
constexpr double kSliver = 0.9;
/// A shortcut ranks as longer by this share for each end that is no hub. Diagonals then run on from
/// square to square, in both directions.
constexpr double kOffHub = 0.1;

/// The share of the trips' length that a shortcut for them must save, per spacing of its own
/// length.
constexpr double kLeastGain = 2e-4;

/// Returns the hubs: every second node along the lanes, which on a grid gives a chessboard's
/// pattern.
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

/// Returns the edges from each node to the `count` nearest of the later nodes, each with its rank,
/// in the order in which to try them.
std::vector<std::pair<double, Edge>> candidates(const PlaneGraph& graph, double longest_m,
                                                std::size_t count) {
  const Floor& floor = graph.floor();
  const std::set<Spot> hubs = find_hubs(graph);
  std::vector<Spot> nodes = graph.nodes();
  std::erase_if(nodes, [&](Spot node) { return graph.docks().has(node); });
  std::vector<std::pair<double, Edge>> all;
  for (auto from = nodes.begin(); from != nodes.end(); ++from) {
    floor.monitor().check();
    const Cell home = floor.cell(*from);
    std::set<std::pair<double, Spot>> nearest;
    double reach_m = longest_m;
    for (auto to = from + 1; to != nodes.end(); ++to) {
      if ((floor.cell(*to).y - home.y) * floor.resolution().y > reach_m) break;
      const double length_m = floor.length_m(*from, *to);
      if (length_m > reach_m) continue;
      nearest.emplace(length_m, *to);
      if (nearest.size() <= count) continue;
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

/// Whether a new edge would leave `from` almost along an edge that is there already.
bool makes_sliver(const PlaneGraph& graph, Spot from, Spot to) {
  const Floor& floor = graph.floor();
  return std::ranges::any_of(graph.neighbours(from),
                             [&](Spot other) { return floor.cosine(from, to, other) > kSliver; });
}

bool fits(const PlaneGraph& graph, Edge edge, double least_room_m, double spacing_m) {
  const Floor& floor = graph.floor();
  floor.monitor().check();
  const auto [a, b] = edge;
  return !makes_sliver(graph, a, b) && !makes_sliver(graph, b, a) &&
         floor.room_m(a, b) >= least_room_m &&
         !graph.passes_a_node(edge, least_gap_m(floor, spacing_m));
}

}  // namespace

void add_shortcuts(PlaneGraph& graph, double spacing_m) {
  for (const auto& [rank, edge] : candidates(graph, kLongest * spacing_m, kNearest)) {
    const auto [a, b] = edge;
    const auto is_on_grid = [&](Spot end) { return graph.ruled(end) == Ruled::kCrossing; };
    const auto is_near = [&](const Dock& dock) {
      return graph.floor().gap_m(dock.spot, {a, b}) < kLongest * spacing_m;
    };
    const bool clutters =
        !(is_on_grid(a) && is_on_grid(b)) && std::ranges::any_of(graph.docks().all(), is_near);
    const double detour = clutters ? kDetourAtDocks : kDetour;
    const double room_m = std::min(graph.floor().room_m(a), graph.floor().room_m(b));
    if (fits(graph, edge, kRoomNeeded * room_m, spacing_m) &&
        graph.way_within(a, b, detour * graph.floor().length_m(a, b)).empty())
      graph.add(edge);
  }
}

void add_shortcuts_for(Trips& trips, PlaneGraph& graph, double spacing_m) {
  std::priority_queue<std::pair<double, Edge>> best;
  const auto rank = [&](Edge edge) {
    const double gain = trips.gain_of(edge);
    if (gain > kLeastGain * graph.floor().length_m(edge.first, edge.second) / spacing_m)
      best.emplace(gain, edge);
  };
  for (const auto& candidate : candidates(graph, 2 * kLongest * spacing_m, 4 * kNearest))
    rank(candidate.second);
  while (!best.empty()) {
    const auto [gain, edge] = best.top();
    best.pop();
    // Another shortcut may have taken part of its gain since.
    if (trips.gain_of(edge) < gain) {
      rank(edge);
    } else if (fits(graph, edge, graph.floor().corner_room_m(), spacing_m) && graph.add(edge)) {
      trips.update();
    }
  }
}

}  // namespace prm::lanes
