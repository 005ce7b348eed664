#pragma once

#include "kernels/lanes/floor.hpp"

namespace prm::lanes {

/// The square grid that lanes follow across open floor.
struct OpenGrid {
  OpenGrid(const Floor& floor, double pitch_m);

  /// Whether the junction nearest to the cell is one of those, every second, where diagonals meet.
  bool is_hub(Cell cell) const;

  double spacing_m;
  /// In cells. Both are even, so that a row of cells lies midway between two pillars.
  Cell pitch;
};

/// Lines of cells that share sides, with the shape of `inside`: they run midway between obstacles,
/// along the grid where there is room, to every anchor, and into all but shallow dead ends.
SpotSet find_skeleton(const Floor& floor, SpotSet inside, std::span<const Spot> anchors,
                      const OpenGrid& grid);

}  // namespace prm::lanes
