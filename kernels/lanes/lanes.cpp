#include "kernels/lanes/lanes.hpp"

#include <algorithm>
#include <set>

#include "kernels/lanes/directions.hpp"
#include "kernels/lanes/regions.hpp"
#include "kernels/lanes/shortcuts.hpp"
#include "kernels/lanes/skeleton.hpp"
#include "kernels/lanes/spurs.hpp"
#include "kernels/lanes/straighten.hpp"
#include "kernels/lanes/tighten.hpp"

namespace prm {
namespace {

using lanes::Edge;
using lanes::Floor;
using lanes::PlaneGraph;
using lanes::Spot;

/// The default spacing divides the free area into this many squares, whatever the map's scale.
/// Joining and leaving the lanes then costs the same share of a trip on every map.
constexpr double kSquares = 600;
/// The default spacing is at least this many robot radii, and any spacing this many cells.
constexpr double kLeastRadii = 3.3;
constexpr double kLeastCells = 4;
/// The area below which a region may be left out as a pocket, in squares of the spacing.
constexpr double kPocket = 6;
constexpr int kMostAttempts = 4;
constexpr int kFittingRounds = 6;
/// The bytes per spot of the grids that remain once the skeleton is found, and the most bytes that
/// the graph takes per spot of the skeleton.
constexpr double kBytesPerSpot = 16;
constexpr double kBytesPerLaneSpot = 300;

double choose_spacing(const LaneSite& site, const Floor& floor, double asked_m) {
  const double area_m2 =
      (floor.extent().cells() - site.blocked.count()) * site.resolution.x * site.resolution.y;
  const double spacing_m =
      asked_m > 0 ? asked_m : std::max(std::sqrt(area_m2 / kSquares), kLeastRadii * site.radius_m);
  return std::max({spacing_m, kLeastCells * floor.cell_m(), floor.robot_width_m()});
}

/// What the lanes are drawn from.
struct Draft {
  const LaneSite& site;
  const Floor& floor;
  double spacing_m;
  lanes::Docks docks;
  lanes::Regions regions;
  std::vector<lanes::Ruled> ruled;

  /// Draws the lanes without spurs and shortcuts. Each of the `anchors` gets a node.
  PlaneGraph through_lanes(std::span<const Spot> anchors) const {
    std::vector held(anchors.begin(), anchors.end());
    for (const auto& [a, b] : regions.gates) held.insert(held.end(), {a, b});
    const lanes::SpotSet skeleton =
        find_skeleton(floor, regions.kept, held, ruled, docks, spacing_m);
    site.reserve(kBytesPerSpot * floor.size() +
                 kBytesPerLaneSpot * std::ranges::count(skeleton, 1));
    PlaneGraph graph(floor, skeleton, anchors, docks, ruled);
    for (const Edge& gate : regions.gates) graph.add_gate(gate);
    straighten(graph, spacing_m);
    if (docks.all().empty()) return graph;
    subdivide(graph, spacing_m);
    clear_berths(graph, spacing_m);
    straighten(graph, spacing_m);
    return graph;
  }

  /// Draws the lanes and gives each dock a spur. A dock that sees no lane becomes an anchor, and
  /// the lanes are drawn again. After kMostAttempts all docks become anchors, which cannot fail.
  PlaneGraph with_spurs(std::vector<Spot> anchors) const {
    for (int attempt = 1;; ++attempt) {
      PlaneGraph graph = through_lanes(anchors);
      const std::size_t anchored = anchors.size();
      for (const lanes::Dock& dock : docks.all()) {
        if (!graph.is_stop(dock.spot) && !attach(graph, dock, spacing_m))
          anchors.push_back(dock.spot);
      }
      if (anchors.size() == anchored) return graph;
      if (attempt != kMostAttempts) continue;
      for (const lanes::Dock& dock : docks.all()) anchors.push_back(dock.spot);
    }
  }
};

void fit_to_trips(PlaneGraph& graph, double spacing_m) {
  lanes::Trips trips(graph, spacing_m);
  for (int round = 0; round < kFittingRounds && !trips.empty(); ++round) {
    add_shortcuts_for(trips, graph, spacing_m);
    thin_out(graph, trips, spacing_m);
    trips.update();
    tighten(graph, trips, spacing_m);
    subdivide(graph, spacing_m);
    trips.update();
  }
}

Lanes numbered(const PlaneGraph& graph, const std::set<Edge>& forbidden) {
  const std::vector<Spot> nodes = graph.nodes();
  Lanes result{.graph = {.is_directed = !forbidden.empty()}};
  for (const Spot node : nodes) {
    result.nodes.push_back(graph.floor().cell(node));
    for (const Spot other : graph.neighbours(node)) {
      if (!forbidden.contains({node, other}))
        result.graph.indices.push_back(std::ranges::lower_bound(nodes, other) - nodes.begin());
    }
    result.graph.indptr.push_back(std::ssize(result.graph.indices));
  }
  return result;
}

void judge_docks(const PlaneGraph& graph, std::span<const LaneStop> stops, Lanes& result) {
  const Floor& floor = graph.floor();
  for (std::size_t k = 0; k < stops.size(); ++k) {
    const lanes::Dock dock{floor.spot(stops[k].cell), stops[k].facing};
    if (!graph.docks().has(dock.spot)) continue;
    // The spur may bend, or have a node, within the berth.
    std::set spur{dock.spot};
    for (Spot at = dock.spot; graph.neighbours(at).size() == (at == dock.spot ? 1 : 2);) {
      spur.insert(at);
      const std::span<const Spot> next = graph.neighbours(at);
      at = spur.contains(next.front()) ? next.back() : next.front();
    }
    const auto passes = [&](Edge edge) {
      return !spur.contains(edge.first) && !spur.contains(edge.second) &&
             floor.gap_m(dock.spot, edge) < floor.robot_width_m();
    };
    result.docks.push_back(k);
    if (graph.neighbours(dock.spot).size() > 1 ||
        std::ranges::any_of(graph.edges_near({dock.spot, dock.spot}, floor.robot_width_m()),
                            passes))
      result.cramped.push_back(k);
    if (dock.facing && !is_entered_straight(graph, dock)) result.askew.push_back(k);
  }
}

}  // namespace

Lanes draw_lanes(const LaneSite& site, std::span<const LaneStop> stops, LaneStyle style,
                 const Monitor& monitor) {
  const Floor floor(site, monitor);
  const double spacing_m = style.spacing_m = choose_spacing(site, floor, style.spacing_m);
  std::vector<Spot> spots;
  for (const LaneStop& stop : stops) spots.push_back(floor.spot(stop.cell));
  Draft draft{site, floor, spacing_m, lanes::Docks(floor, stops),
              choose_regions(floor, spots, kPocket * spacing_m * spacing_m)};
  draft.ruled = rule_lines(floor, draft.regions.kept, draft.docks, style);

  std::erase_if(spots, [&](Spot stop) { return draft.docks.has(stop); });
  PlaneGraph graph = draft.with_spurs(std::move(spots));
  subdivide(graph, spacing_m);
  fit_to_trips(graph, spacing_m);
  add_shortcuts(graph, spacing_m);

  Lanes result =
      numbered(graph, style.one_way ? forbid_directions(graph, spacing_m) : std::set<Edge>());
  result.spacing_m = spacing_m;
  result.pockets = draft.regions.pockets;
  judge_docks(graph, stops, result);
  return result;
}

}  // namespace prm
