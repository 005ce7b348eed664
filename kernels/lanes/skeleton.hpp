#pragma once

#include "kernels/lanes/rulings.hpp"

// Thins the free space to a skeleton, one cell wide, from which the lanes are made.

namespace prm::lanes {

/// Returns a skeleton of `inside`: chains of cells that share sides, with the same components and
/// loops. It contains the anchors and the ruled lines. Elsewhere it runs midway between obstacles,
/// around the berths, and into every dead end that is not shallow.
SpotSet find_skeleton(const Floor& floor, const SpotSet& inside, std::span<const Spot> anchors,
                      std::span<const Ruled> ruled, const Docks& docks, double spacing_m);

}  // namespace prm::lanes
