#pragma once

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// The connected regions of free space that get lanes.
struct Regions {
  /// The spots of those regions.
  SpotSet kept;
  /// Short free edges through gaps so tight that no chain of free cells leads through them.
  std::vector<Edge> gates;
  std::int64_t pockets = 0;  ///< How many regions are left out.
};

/// Keeps every region except the pockets. A pocket has no stop, is smaller than `pocket_m2`, and is
/// far smaller than the largest region.
Regions choose_regions(const Floor& floor, std::span<const Spot> stops, double pocket_m2);

}  // namespace prm::lanes
