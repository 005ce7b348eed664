#pragma once

#include <vector>

#include "kernels/collision/vec.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// The space in which a drone may fly if its height above the ground of a 3D map is bounded. Each
/// column has its own ground, and one whose ground is not known has no such space. Places are in
/// metres along the map's axes.
class GroundBand {
 public:
  /// A range of heights, with both ends included. It is empty if `low` is the higher.
  struct Heights {
    double low;
    double high;
  };

  GroundBand(const Map& map, Altitude above_ground);

  /// The cells that do not lie wholly in the band.
  const BitGrid& other_cells() const { return other_cells_; }
  /// Whether the segment lies in the band, and so does every place within `spare_m` of it. A
  /// negative `spare_m` allows for that much rounding. What lies beside the map does not count.
  bool holds(Vec a, Vec b, double spare_m = 0) const;
  /// The heights that are in the band in every column within `reach_m` of the place.
  Heights heights_near(Vec place, double reach_m) const;

 private:
  /// For each square of 2^level columns a side, the heights that are in the band in all of them.
  struct Level {
    Extent extent;
    std::vector<Heights> squares;
  };
  class Walk;

  static Level halved(const Level& fine);

  Vec cell_m_;
  std::vector<Level> levels_;  ///< From the single columns up to one square for the whole map.
  BitGrid other_cells_;
};

/// Sets the cells that the robot's bounds on its height forbid, in a grid of the map's extent.
void block_other_heights(BitGrid& grid, const Map& map, const RobotModel& robot);

}  // namespace prm
