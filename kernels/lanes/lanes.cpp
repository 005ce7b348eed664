#include "kernels/lanes/lanes.hpp"

#include <algorithm>

#include "kernels/lanes/regions.hpp"
#include "kernels/lanes/shortcuts.hpp"
#include "kernels/lanes/skeleton.hpp"
#include "kernels/lanes/straighten.hpp"

namespace prm {
namespace {

using lanes::Floor;
using lanes::Spot;

/// By default the free area is so many squares of the grid, whatever the map's scale. Joining and
/// leaving the lanes then costs the same share of a trip on every map.
constexpr double kSquares = 600;
/// But lanes lie no closer than so many radii.
constexpr double kLeastRadii = 3.3;
constexpr double kLeastCells = 4;
/// In squares of the grid.
constexpr double kPocket = 6;
/// What is left of the grids once the skeleton is found, and what its graph takes at the most.
constexpr double kBytesPerSpot = 8;
constexpr double kBytesPerLaneSpot = 240;

double choose_spacing(const LaneSite& site, const Floor& floor, double asked_m) {
  const double area_m2 =
      (floor.extent().cells() - site.blocked.count()) * site.resolution.x * site.resolution.y;
  const double spacing_m =
      asked_m > 0 ? asked_m : std::max(std::sqrt(area_m2 / kSquares), kLeastRadii * site.radius_m);
  return std::max(spacing_m, kLeastCells * floor.cell_m());
}

}  // namespace

Lanes draw_lanes(const LaneSite& site, std::span<const Cell> stops, double spacing_m,
                 const Monitor& monitor) {
  const Floor floor(site, monitor);
  const lanes::OpenGrid grid(floor, choose_spacing(site, floor, spacing_m));
  std::vector<Spot> fixed(stops.size());
  std::ranges::transform(stops, fixed.begin(), [&](Cell stop) { return floor.spot(stop); });

  lanes::Regions regions = choose_regions(floor, fixed, kPocket * grid.spacing_m * grid.spacing_m);
  std::vector<Spot> anchors = fixed;
  for (const auto& [a, b] : regions.gates) anchors.insert(anchors.end(), {a, b});
  const lanes::SpotSet skeleton = find_skeleton(floor, std::move(regions.kept), anchors, grid);
  site.reserve(kBytesPerSpot * floor.size() + kBytesPerLaneSpot * std::ranges::count(skeleton, 1));
  lanes::PlaneGraph graph(floor, skeleton, fixed);
  for (const lanes::Edge& gate : regions.gates) graph.add(gate);
  straighten(graph, grid.spacing_m);
  subdivide(graph, grid.spacing_m);
  add_shortcuts(graph, grid);

  Lanes result{.graph = graph.numbered(), .spacing_m = grid.spacing_m, .pockets = regions.pockets};
  for (const Spot node : graph.nodes()) result.nodes.push_back(floor.cell(node));
  return result;
}

}  // namespace prm
