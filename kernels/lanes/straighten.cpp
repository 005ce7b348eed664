#include "kernels/lanes/straighten.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace prm::lanes {
namespace {

/// The share of its least clearance that a lane must keep when it is moved.
constexpr double kRoomKept = 0.9;
/// How far a lane may move from a place, as a share of the room there.
constexpr double kStray = 0.35;
/// The ends of an edge that is shorter than this many spacings are merged.
constexpr double kShortEdge = 0.5;
/// The cosine of the sharpest turn that counts as going straight on through a junction.
constexpr double kStraightOn = 0.75;
/// A little less than the distance from a square's diagonal to its other corners, in spacings.
constexpr double kBesideDiagonal = 0.62;
/// The cosine of the widest angle between lanes that count as parallel.
constexpr double kParallel = 0.9;
constexpr int kRounds = 3;

double least_room_m(const Floor& floor, std::span<const Edge> edges) {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [a, b] : edges) least = std::min(least, floor.room_m(a, b));
  return least;
}

/// Douglas and Peucker's method, where the room around each node is its tolerance.
void straighten_chain(PlaneGraph& graph, std::span<const Spot> whole) {
  const Floor& floor = graph.floor();
  for (std::vector open{whole}; !open.empty();) {
    const std::span<const Spot> chain = open.back();
    open.pop_back();
    if (chain.size() < 3) continue;
    const Edge chord{chain.front(), chain.back()};
    std::vector<Edge> edges;
    std::pair<double, std::size_t> farthest{0, chain.size() / 2};
    bool strays = chord.first == chord.second;
    for (std::size_t i = 1; i < chain.size(); ++i) {
      edges.emplace_back(chain[i - 1], chain[i]);
      const double share = floor.foot_of(chain[i], chord.first, chord.second);
      const double off_m =
          floor.length_m(chain[i], floor.between(chord.first, chord.second, share));
      strays |= off_m > kStray * floor.room_m(chain[i]) + floor.cell_m() / 2;
      if (off_m > farthest.first) farthest = {off_m, i};
    }
    if (strays ||
        floor.room_m(chord.first, chord.second) < kRoomKept * least_room_m(floor, edges) ||
        !graph.replace(edges, {&chord, 1})) {
      open.push_back(chain.subspan(farthest.second));
      open.push_back(chain.first(farthest.second + 1));
    }
  }
}

/// A chain runs from one junction, tip, stop or end of a ruled line to the next, or round a loop
/// that has none.
void straighten_chains(PlaneGraph& graph) {
  const auto is_bend = [&](Spot at) {
    return graph.neighbours(at).size() == 2 && !graph.is_stop(at) &&
           graph.ruled(at) <= Ruled::kOnLine;
  };
  std::vector<std::vector<Spot>> chains;
  std::set<Spot> passed;
  for (const bool from_bends : {false, true}) {
    for (const Spot start : graph.nodes()) {
      if (is_bend(start) != from_bends) continue;
      for (const Spot first : graph.neighbours(start)) {
        std::vector<Spot> chain{start, first};
        while (chain.back() != start && is_bend(chain.back()) &&
               passed.insert(chain.back()).second) {
          const std::span<const Spot> two = graph.neighbours(chain.back());
          chain.push_back(two[0] == chain.end()[-2] ? two[1] : two[0]);
        }
        if (chain.size() == 2) continue;
        passed.insert(start);
        chains.push_back(std::move(chain));
      }
    }
  }
  for (const std::vector<Spot>& chain : chains) straighten_chain(graph, chain);
}

/// Replaces `nodes`, which are one node or the two ends of an edge, by a single node at `to`.
bool move_nodes(PlaneGraph& graph, std::initializer_list<Spot> nodes, Spot to) {
  const Floor& floor = graph.floor();
  std::vector<Edge> old_edges;
  std::vector<Edge> new_edges;
  for (const Spot node : nodes) {
    if (node != to && graph.is_stop(node)) return false;
    for (const Spot other : graph.neighbours(node)) {
      const bool is_inner = std::ranges::count(nodes, other) > 0;
      if (!is_inner || node < other) old_edges.emplace_back(node, other);
      if (is_inner) continue;
      const double room_m = std::min(floor.room_m(node, other), floor.room_m(node, to));
      if (other == to || floor.room_m(to, other) < kRoomKept * room_m) return false;
      new_edges.emplace_back(to, other);
    }
  }
  return !new_edges.empty() && graph.replace(old_edges, new_edges);
}

void merge_near_nodes(PlaneGraph& graph, double spacing_m) {
  const Floor& floor = graph.floor();
  std::vector<std::pair<double, Edge>> edges;
  for (const Edge& edge : graph.edges()) {
    const double length_m = floor.length_m(edge.first, edge.second);
    if (length_m < std::max(kShortEdge * spacing_m, floor.robot_width_m()))
      edges.emplace_back(length_m, edge);
  }
  std::ranges::sort(edges);
  for (const auto& [length_m, edge] : edges) {
    auto [a, b] = edge;
    if (!graph.joins(a, b)) continue;
    const auto rank = [&](Spot node) {
      return std::pair(graph.ruled(node), graph.neighbours(node).size());
    };
    if (rank(a) < rank(b)) std::swap(a, b);
    // A tip is there to serve a dead end.
    const bool has_tip = std::min(graph.neighbours(a).size(), graph.neighbours(b).size()) == 1;
    if (has_tip && graph.neighbours(b).size() > 1) std::swap(a, b);
    if (has_tip && length_m > floor.room_m(a)) continue;
    // The lanes of a one-way pair may be nearer to each other than others are.
    const bool is_rung = std::min(graph.ruled(a), graph.ruled(b)) != Ruled::kNo &&
                         !graph.is_ruled(edge) && length_m >= floor.robot_width_m();
    if (is_rung || std::min(graph.ruled(a), graph.ruled(b)) == Ruled::kCrossing) continue;
    const bool are_alike = rank(a) == rank(b) && graph.ruled(a) == Ruled::kNo;
    if (are_alike && move_nodes(graph, {a, b}, floor.between(a, b, 0.5))) continue;
    const bool may_yield = graph.ruled(a) == Ruled::kNo || graph.is_stop(b);
    if (!move_nodes(graph, {a, b}, a) && graph.neighbours(b).size() > 2 && may_yield)
      move_nodes(graph, {a, b}, b);
  }
}

/// The middle of an aisle bends towards each door in it, where a lane should go straight on.
void align_junctions(PlaneGraph& graph) {
  const Floor& floor = graph.floor();
  for (const Spot node : graph.nodes()) {
    const std::span<const Spot> arms = graph.neighbours(node);
    if (arms.size() != 3 || graph.ruled(node) != Ruled::kNo) continue;
    std::pair<double, Edge> straightest{};
    for (int k = 0; k < 3; ++k) {
      const Spot a = arms[k];
      const Spot b = arms[(k + 1) % 3];
      straightest = std::max(straightest, {-floor.cosine(node, a, b), {a, b}});
    }
    if (straightest.first < kStraightOn) continue;
    const auto [a, b] = straightest.second;
    const Spot to = floor.between(a, b, floor.foot_of(node, a, b));
    if (to != node && floor.length_m(node, to) <= kStray * floor.room_m(node))
      move_nodes(graph, {node}, to);
  }
}

/// Whether another lane runs beside the edge's middle, nearer than two robots could pass.
bool is_doubled(const PlaneGraph& graph, Edge edge) {
  const Floor& floor = graph.floor();
  const Spot middle = floor.between(edge.first, edge.second, 0.5);
  const auto way_of = [&](Edge e) { return unit(floor.place(e.second) - floor.place(e.first)); };
  return std::ranges::any_of(
      graph.edges_near({middle, middle}, floor.robot_width_m()), [&](Edge other) {
        const double share = floor.foot_of(middle, other.first, other.second);
        return other != edge && share > 0 && share < 1 &&
               floor.gap_m(middle, other) < floor.robot_width_m() &&
               std::abs(dot(way_of(edge), way_of(other))) > kParallel;
      });
}

/// Removes each doubled edge that is a dead end or has a short detour. Edges of ruled lines are
/// tried last.
void drop_doubles(PlaneGraph& graph, double spacing_m) {
  std::vector<Edge> edges = graph.edges();
  std::ranges::stable_sort(edges, {}, [&](Edge edge) { return graph.is_ruled(edge); });
  const auto is_tip = [&](Spot at) {
    return graph.neighbours(at).size() == 1 && !graph.is_stop(at);
  };
  for (const Edge& edge : edges) {
    const auto [a, b] = edge;
    if (!is_doubled(graph, edge)) continue;
    const double most_m = graph.floor().length_m(a, b) + 2 * spacing_m;
    if (is_tip(a) != is_tip(b) || graph.has_way_round(edge, most_m)) graph.remove(edge);
  }
}

}  // namespace

void straighten(PlaneGraph& graph, double spacing_m) {
  straighten_chains(graph);
  for (int round = 0; round < kRounds; ++round) {
    merge_near_nodes(graph, spacing_m);
    align_junctions(graph);
    drop_doubles(graph, spacing_m);
    straighten_chains(graph);
  }
}

double least_gap_m(const Floor& floor, double spacing_m) {
  return std::min(floor.robot_width_m(), kBesideDiagonal * spacing_m);
}

void subdivide(PlaneGraph& graph, double spacing_m) {
  const Floor& floor = graph.floor();
  const double gap_m = least_gap_m(floor, spacing_m);
  for (const Edge& whole : graph.edges()) {
    const auto [first, last] = whole;
    const std::int64_t pieces = std::llround(floor.length_m(first, last) / spacing_m);
    Edge rest = whole;
    for (std::int64_t k = 1; k < pieces; ++k) {
      const Spot at = floor.between(first, last, 1.0 * k / pieces);
      const auto is_crowded_by = [&](Edge other) {
        return other != Edge(std::minmax(rest.first, last)) && floor.gap_m(at, other) < gap_m;
      };
      if (at == rest.first || at == last ||
          std::ranges::any_of(graph.edges_near({at, at}, gap_m), is_crowded_by))
        continue;
      if (graph.replace({&rest, 1}, std::array{Edge(rest.first, at), Edge(at, last)}))
        rest.first = at;
    }
  }
}

}  // namespace prm::lanes
