#include "kernels/lanes/spurs.hpp"

#include <algorithm>
#include <cmath>

namespace prm::lanes {
namespace {

// The longest detour that may replace an edge through a berth, and how far a spur looks for lanes.
// Both are in spacings.
constexpr double kLongestWayRound = 24;
constexpr double kLongestSpur = 3;
// What each fault adds to the length of a spur, in spacings.
constexpr double kBend = 0.3;
constexpr double kCrowding = 0.6;
constexpr double kBackingIn = 3;
constexpr double kThroughBerth = 10;
constexpr double kAskew = 30;

/// Lists the spurs that a dock might have, and attaches the cheapest one that fits.
class SpurSearch {
 public:
  SpurSearch(PlaneGraph& graph, const Dock& dock, double spacing_m)
      : graph_(graph),
        floor_(graph.floor()),
        dock_(dock),
        spacing_m_(spacing_m),
        near_(graph.edges_near({dock.spot, dock.spot}, kLongestSpur * spacing_m)) {
    offer_from(dock.spot);
    if (!dock.facing) return;
    for (const Vec way : {-1 * *dock.facing, *dock.facing}) {
      offer_straight(way);
      for (const double widths : {1.0, 0.5}) offer_from(bend_at(way, widths));
    }
  }

  bool attach_best() {
    std::ranges::stable_sort(spurs_, {}, &Spur::cost_m);
    return std::ranges::any_of(spurs_, [&](const Spur& spur) { return try_out(spur); });
  }

 private:
  /// A spur leads from the dock by `bend`, which may be the dock itself, to the `foot` on a lane.
  struct Spur {
    Spot bend = 0;
    Spot foot = 0;
    Edge lane;
    double cost_m = 0;

    bool splits_lane() const { return foot != lane.first && foot != lane.second; }
  };

  /// Chooses a spot for the bend, at least `widths` robot widths from the dock in the direction
  /// `way`, that lies as nearly as possible on the dock's axis.
  Spot bend_at(Vec way, double widths) const {
    const double least_m = widths * floor_.robot_width_m() + floor_.cell_m();
    std::pair best(-1.0, dock_.spot);
    for (int k = 0; k < 4 && best.first < Dock::kAimed; ++k) {
      const Spot at =
          floor_.nearest(floor_.place(dock_.spot) + (least_m + k * floor_.cell_m()) * way);
      best = std::max(best, {std::abs(dock_.cosine_of_entry(floor_, at)), at});
    }
    return best.second;
  }

  void offer_from(Spot bend) {
    if (bend != dock_.spot &&
        !(graph_.neighbours(bend).empty() && floor_.is_free(dock_.spot, bend)))
      return;
    for (const auto& [a, b] : near_) {
      for (const Spot foot : {a, b, floor_.between(a, b, floor_.foot_of(bend, a, b))})
        offer({bend, foot, {a, b}});
    }
  }

  void offer_straight(Vec way) {
    for (const auto& [a, b] : near_) {
      const Vec to_a = floor_.place(a) - floor_.place(dock_.spot);
      const double share = cross(way, to_a).z / cross(floor_.place(b) - floor_.place(a), way).z;
      if (share > 0 && share < 1) offer({dock_.spot, floor_.between(a, b, share), {a, b}});
    }
  }

  std::vector<Edge> edges_of(const Spur& spur) const {
    if (spur.bend == dock_.spot) return {{dock_.spot, spur.foot}};
    return {{dock_.spot, spur.bend}, {spur.bend, spur.foot}};
  }

  /// How often a node would lie within a robot's width of an edge that is not its own.
  int crowding_of(const Spur& spur) const {
    const auto crowds = [&](Spot node, Edge edge) {
      return node != edge.first && node != edge.second &&
             floor_.gap_m(node, edge) < floor_.robot_width_m();
    };
    bool is_passed = false;
    bool passes = false;
    for (const Edge& lane : near_) {
      is_passed |= spur.bend != dock_.spot && crowds(spur.bend, lane);
      for (const Edge& own : edges_of(spur))
        passes |= crowds(lane.first, own) || crowds(lane.second, own);
    }
    return int{is_passed} + int{passes};
  }

  void offer(Spur spur) {
    const Docks& docks = graph_.docks();
    const bool is_bent = spur.bend != dock_.spot;
    const bool is_on_a_spur = docks.has(spur.lane.first) || docks.has(spur.lane.second);
    if (spur.foot == spur.bend || docks.has(spur.foot) || (is_bent && docks.has(spur.bend)) ||
        spur.foot == dock_.spot || (is_on_a_spur && spur.splits_lane()))
      return;
    double faults = (is_bent ? kBend : 0) + kCrowding * crowding_of(spur);
    for (const Edge& edge : edges_of(spur)) {
      spur.cost_m += floor_.length_m(edge.first, edge.second);
      std::vector<Spot> passed = docks.passed_by(edge);
      faults += kCrowding * std::erase(passed, dock_.spot) + kThroughBerth * passed.size();
    }
    if (dock_.facing) {
      const double cosine = dock_.cosine_of_entry(floor_, is_bent ? spur.bend : spur.foot);
      faults += cosine < 0 ? kBackingIn : 0;
      faults += std::abs(cosine) < Dock::kAlong   ? kAskew
                : std::abs(cosine) < Dock::kAimed ? kBackingIn / 2
                                                  : 0;
    }
    spur.cost_m += faults * spacing_m_;
    spurs_.push_back(spur);
  }

  bool try_out(const Spur& spur) {
    std::vector<Edge> edges = edges_of(spur);
    if (!spur.splits_lane()) return graph_.replace_in_berths({}, edges);
    const std::vector<Edge> halves{{spur.lane.first, spur.foot}, {spur.foot, spur.lane.second}};
    edges.insert(edges.end(), halves.begin(), halves.end());
    return graph_.docks().allow({&spur.lane, 1}, halves) &&
           graph_.replace_in_berths({&spur.lane, 1}, edges);
  }

  PlaneGraph& graph_;
  const Floor& floor_;
  const Dock& dock_;
  double spacing_m_;
  std::vector<Edge> near_;
  std::vector<Spur> spurs_;
};

}  // namespace

void clear_berths(PlaneGraph& graph, double spacing_m) {
  const Floor& floor = graph.floor();
  // A waypoint in the middle of a narrow way is a stop on it, and no reason to close it.
  std::set<Spot> on_the_way;
  for (const Edge& edge : graph.edges()) {
    for (const Spot dock : graph.docks().passed_by(edge)) {
      if (floor.gap_m(dock, edge) <= floor.depth_m(dock) / 2) on_the_way.insert(dock);
    }
  }
  const auto intrudes = [&](Edge edge) {
    return std::ranges::any_of(graph.docks().passed_by(edge),
                               [&](Spot dock) { return !on_the_way.contains(dock); });
  };
  for (const Edge& edge : graph.edges()) {
    if (intrudes(edge) && graph.has_way_round(edge, kLongestWayRound * spacing_m))
      graph.remove(edge);
  }
  for (Spot tip : graph.nodes()) {
    while (graph.neighbours(tip).size() == 1 && !graph.is_stop(tip)) {
      const Edge edge{tip, graph.neighbours(tip).front()};
      if (!intrudes(edge) || graph.neighbours(edge.second).size() == 1) break;
      graph.remove(edge);
      tip = edge.second;
    }
  }
}

bool attach(PlaneGraph& graph, const Dock& dock, double spacing_m) {
  return !graph.neighbours(dock.spot).empty() || SpurSearch(graph, dock, spacing_m).attach_best();
}

bool is_entered_straight(const PlaneGraph& graph, const Dock& dock) {
  const std::span<const Spot> others = graph.neighbours(dock.spot);
  return others.size() == 1 &&
         std::abs(dock.cosine_of_entry(graph.floor(), others[0])) >= Dock::kAlong;
}

}  // namespace prm::lanes
