#include "kernels/lanes/regions.hpp"

#include <algorithm>

#include "kernels/corners/free_boxes.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm::lanes {
namespace {

/// The longest gate, in cells along each axis.
constexpr std::int32_t kLongestGate = 6;
/// A pocket is smaller than this share of the largest region.
constexpr double kPocketShare = 0.05;

/// The patches of a floor: the components of its free cells, joined where they share a side.
struct Patches {
  std::vector<std::int32_t> of_spot;  ///< Each spot's patch, or -1 if it is blocked.
  std::vector<std::int64_t> cells;
};

Patches find_patches(const Floor& floor) {
  const FreeBoxes boxes(floor.blocked().view(), floor.monitor());
  Patches patches{std::vector<std::int32_t>(floor.size(), -1),
                  std::vector<std::int64_t>(boxes.size())};
  for (Spot at = 0; at < floor.size(); ++at) {
    if (floor.free()[at] != 0)
      ++patches.cells[patches.of_spot[at] = boxes.region_of(floor.cell(at))];
  }
  return patches;
}

/// Joins the patches into `regions` by short free edges, the shortest first, and returns those
/// edges.
std::vector<Edge> find_gates(const Floor& floor, const Patches& patches, Components& regions) {
  const auto has_cells = [](std::int64_t cells) { return cells > 0; };
  if (std::ranges::count_if(patches.cells, has_cells) < 2) return {};
  std::vector<Spot> rim;
  for (Spot at = 0; at < floor.size(); ++at) {
    if (floor.free()[at] != 0 && floor.depth_m(at) < 1.2 * floor.cell_m()) rim.push_back(at);
  }
  // Only one end of a gate need lie on the rim, so each way is tried in both directions.
  std::vector<Cell> ways;
  for (std::int32_t y = 0; y <= kLongestGate; ++y) {
    for (std::int32_t x = y == 0 ? 1 : -kLongestGate; x <= kLongestGate; ++x)
      ways.insert(ways.end(), {Cell{x, y}, Cell{-x, -y}});
  }
  std::ranges::stable_sort(ways, {}, [](Cell way) { return way.x * way.x + way.y * way.y; });

  std::vector<Edge> gates;
  for (const Cell way : ways) {
    for (const Spot from : rim) {
      floor.monitor().check();
      if (!floor.extent().contains(floor.cell(from) + way)) continue;
      const Spot to = floor.spot(floor.cell(from) + way);
      const std::int32_t a = patches.of_spot[from];
      const std::int32_t b = patches.of_spot[to];
      if (b < 0 || regions.of(a) == regions.of(b) || !floor.is_free(from, to)) continue;
      regions.join(a, b);
      gates.emplace_back(from, to);
    }
  }
  return gates;
}

}  // namespace

Regions choose_regions(const Floor& floor, std::span<const Spot> stops, double pocket_m2) {
  const Patches patches = find_patches(floor);
  const auto count = static_cast<std::int32_t>(patches.cells.size());
  Components regions(count);
  Regions result{SpotSet(floor.size()), find_gates(floor, patches, regions)};

  std::vector<double> areas_m2(count);
  for (std::int32_t patch = 0; patch < count; ++patch) {
    areas_m2[regions.of(patch)] +=
        patches.cells[patch] * floor.resolution().x * floor.resolution().y;
  }
  const double least_m2 = std::min(pocket_m2, kPocketShare * std::ranges::max(areas_m2));
  for (const Spot stop : stops) areas_m2[regions.of(patches.of_spot[stop])] = least_m2;
  result.pockets =
      std::ranges::count_if(areas_m2, [&](double m2) { return m2 > 0 && m2 < least_m2; });
  for (Spot at = 0; at < floor.size(); ++at) {
    const std::int32_t patch = patches.of_spot[at];
    result.kept[at] = patch >= 0 && areas_m2[regions.of(patch)] >= least_m2 ? 1 : 0;
  }
  std::erase_if(result.gates, [&](Edge gate) { return result.kept[gate.first] == 0; });
  return result;
}

}  // namespace prm::lanes
