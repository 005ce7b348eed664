#pragma once

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// The free space that gets lanes.
struct Regions {
  SpotSet kept;
  /// Short free edges through gaps so tight that no chain of free cells leads through them.
  std::vector<Edge> gates;
  std::int64_t pockets = 0;  ///< The regions that are not kept.
};

/// Keeps all regions but those without a stop that are smaller than `pocket_m2`, and far smaller
/// than the largest.
Regions choose_regions(const Floor& floor, std::span<const Spot> stops, double pocket_m2);

}  // namespace prm::lanes
