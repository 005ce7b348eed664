#include "kernels/lanes/tighten.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace prm::lanes {
namespace {

/// An unused edge is removed if it has a detour of at most kIdleLoop spacings, and a dead end if it
/// is shorter than kShortTip spacings.
constexpr double kIdleLoop = 5;
constexpr double kShortTip = 1.5;
/// A node moves only if that saves this share of the stride, since a straight lane looks better.
constexpr double kLeastSaving = 0.05;
/// A metre less of crowding is worth this many metres of length. More crowding is never allowed.
constexpr double kCrowded = 2;
/// Every edge of a node carries this share of the node's load besides its own. Otherwise an unused
/// lane could be stretched at no cost.
constexpr double kIdleLoad = 0.05;
/// The length of the first moves that a node tries, in spacings.
constexpr double kFirstStride = 0.25;
constexpr int kMovesPerStride = 3;

/// Looks for a better place for one node.
class NodeMover {
 public:
  NodeMover(PlaneGraph& graph, Spot node, std::map<Edge, double>& loads, double spacing_m)
      : graph_(graph), floor_(graph.floor()), node_(node), loads_(loads) {
    double longest_m = 0;
    for (const Spot other : graph.neighbours(node)) {
      const auto found = loads.find(std::minmax(node, other));
      arms_.push_back({other, found != loads.end() ? found->second : 0});
      load_ += arms_.back().load;
      longest_m = std::max(longest_m, floor_.length_m(node, other));
    }
    if (load_ == 0) return;
    near_ = graph.edges_near({node, node}, longest_m + spacing_m + floor_.robot_width_m());
    for (const auto& [a, b] : near_) others_.insert({a, b});
    others_.erase(node);
    std::erase_if(near_, [&](Edge edge) { return edge.first == node || edge.second == node; });
  }

  void run(double spacing_m) {
    double stride_m = kFirstStride * spacing_m;
    while (load_ > 0 && stride_m > floor_.cell_m() / 2) {
      for (int k = 0; k < kMovesPerStride && step(stride_m); ++k) {
      }
      stride_m /= 3;
    }
  }

 private:
  struct Arm {
    Spot other = 0;
    double load = 0;
  };

  /// Returns two costs for the node at `at`: the length of its edges, weighted by their loads, and
  /// the metres by which nodes and edges fall short of a robot's width between them.
  std::pair<double, double> cost_at(Spot at) const {
    const auto crowding_m = [&](Spot node, Edge edge) {
      return std::max(floor_.robot_width_m() - floor_.gap_m(node, edge), 0.0);
    };
    double cost = 0;
    double crowded_m = 0;
    for (const auto& [other, load] : arms_) {
      cost += (load + kIdleLoad * load_) * floor_.length_m(at, other);
      for (const Spot node : others_)
        crowded_m += node != other ? crowding_m(node, {at, other}) : 0;
    }
    for (const Edge& edge : near_) crowded_m += crowding_m(at, edge);
    return {cost / load_, crowded_m};
  }

  bool keeps_its_edge(Spot to, Spot other) const {
    if (const Dock* dock = graph_.docks().at(other); dock != nullptr && dock->facing) {
      const auto aim = [&](Spot from) { return std::abs(dock->cosine_of_entry(floor_, from)); };
      if (aim(to) < std::min(aim(node_), Dock::kAimed)) return false;
    }
    if (graph_.is_ruled({node_, other}) && !graph_.is_ruled({to, other})) return false;
    const double room_m = floor_.room_m(to, other);
    return room_m >= floor_.corner_room_m() || room_m >= floor_.room_m(node_, other);
  }

  bool move_to(Spot to) {
    std::vector<Edge> old_edges;
    std::vector<Edge> new_edges;
    for (const auto& [other, load] : arms_) {
      if (!keeps_its_edge(to, other)) return false;
      old_edges.emplace_back(node_, other);
      new_edges.emplace_back(to, other);
    }
    if (!graph_.replace(old_edges, new_edges)) return false;
    for (const auto& [other, load] : arms_) loads_[std::minmax(to, other)] = load;
    node_ = to;
    return true;
  }

  bool step(double stride_m) {
    const Vec here = floor_.place(node_);
    std::vector<Vec> ways{{1, 0}, {1, 1}, {0, 1}, {-1, 1}};
    for (const Arm& arm : arms_) ways.push_back(floor_.place(arm.other) - here);
    const auto [length_m, crowded_m] = cost_at(node_);
    std::set<std::pair<double, Spot>> better;
    for (const Vec way : ways) {
      for (const double signed_m : {stride_m, -stride_m}) {
        const Spot to = floor_.nearest(here + signed_m * unit(way));
        if (floor_.free()[to] == 0 || !graph_.neighbours(to).empty()) continue;
        const auto [then_m, then_crowded_m] = cost_at(to);
        const double change_m = then_m - length_m + kCrowded * (then_crowded_m - crowded_m);
        if (then_crowded_m <= crowded_m && change_m < -kLeastSaving * stride_m)
          better.emplace(change_m, to);
      }
    }
    return std::ranges::any_of(better, [&](const auto& move) { return move_to(move.second); });
  }

  PlaneGraph& graph_;
  const Floor& floor_;
  Spot node_;
  std::map<Edge, double>& loads_;
  std::vector<Arm> arms_;
  double load_ = 0;
  std::vector<Edge> near_;
  std::set<Spot> others_;
};

void cut_off_bend(PlaneGraph& graph, Spot bend, Edge chord) {
  const Floor& floor = graph.floor();
  const std::array old{Edge(chord.first, bend), Edge(bend, chord.second)};
  if ((graph.is_ruled(old[0]) || graph.is_ruled(old[1])) && !graph.is_ruled(chord)) return;
  const double room_m = std::min(
      {floor.corner_room_m(), floor.room_m(chord.first, bend), floor.room_m(bend, chord.second)});
  if (floor.room_m(chord.first, chord.second) >= room_m &&
      !graph.passes_a_node(chord, floor.robot_width_m(), bend))
    graph.replace(old, {&chord, 1});
}

}  // namespace

void tighten(PlaneGraph& graph, const Trips& trips, double spacing_m) {
  std::map<Edge, double> loads = trips.loads();
  for (const Spot node : graph.nodes()) {
    graph.floor().monitor().check();
    if (!graph.is_stop(node) && !graph.docks().has(node))
      NodeMover(graph, node, loads, spacing_m).run(spacing_m);
  }
}

void thin_out(PlaneGraph& graph, const Trips& trips, double spacing_m) {
  const std::map<Edge, double> loads = trips.loads();
  const auto is_busy = [&](Spot node) {
    return std::ranges::any_of(graph.neighbours(node), [&](Spot other) {
      return loads.contains(std::minmax(node, other));
    });
  };
  for (const Edge& edge : graph.edges()) {
    const auto [a, b] = edge;
    const bool joins_junctions = graph.neighbours(a).size() > 2 && graph.neighbours(b).size() > 2;
    if (!loads.contains(edge) && !graph.is_ruled(edge) && joins_junctions &&
        (is_busy(a) || is_busy(b)) && graph.has_way_round(edge, kIdleLoop * spacing_m))
      graph.remove(edge);
  }
  const auto is_dock = [&](Spot node) { return graph.docks().has(node); };
  for (const Spot node : graph.nodes()) {
    const std::span<const Spot> arms = graph.neighbours(node);
    if (graph.is_stop(node) || is_dock(node) || std::ranges::any_of(arms, is_dock)) continue;
    if (arms.size() == 2 && is_busy(node)) {
      cut_off_bend(graph, node, {arms[0], arms[1]});
    } else if (arms.size() == 1 && is_busy(arms[0]) &&
               graph.floor().length_m(arms[0], node) < kShortTip * spacing_m) {
      graph.replace(std::array{Edge(arms[0], node)}, {});
    }
  }
}

}  // namespace prm::lanes
