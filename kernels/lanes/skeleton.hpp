#pragma once

#include "kernels/lanes/rulings.hpp"

namespace prm::lanes {

/// Lines of cells that share sides, with the shape of `inside`. They hold the anchors and the
/// ruled lines, run midway between obstacles and round the berths, and into all but shallow dead
/// ends.
SpotSet find_skeleton(const Floor& floor, const SpotSet& inside, std::span<const Spot> anchors,
                      std::span<const Ruled> ruled, const Docks& docks, double spacing_m);

}  // namespace prm::lanes
