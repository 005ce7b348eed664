#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/base/executor.hpp"
#include "kernels/model/bit_grid.hpp"

namespace prm {

/// A distance field of a 2D map: how far each point lies from the blocked cells and from the map's
/// sides, in the frame of pose.hpp. The view owns nothing.
struct DistanceView {
  /// A cell that touches no blocked one holds its gap to the nearest, in sixteenths of a cell. Any
  /// other cell holds kNear, and a bit for each blocked cell among the 3 x 3 around it.
  static constexpr std::uint16_t kNear = 0x8000;
  static constexpr float kSteps = 16;

  /// One spare cell follows the last, since vector code loads them in pairs.
  const std::uint16_t* cells = nullptr;
  std::int32_t nx = 0;
  std::int32_t ny = 0;
  float side_x = 1;  ///< A cell's sides, scaled so that the shorter is 1.
  float side_y = 1;
  float per_x = 1;  ///< The reciprocals of the sides.
  float per_y = 1;
  /// The true distance exceeds at() by no more than this, except beyond about 2,000 cells, where
  /// the stored values saturate.
  float slack = 0;

  std::span<const std::uint16_t> all_cells() const {
    return {cells, static_cast<std::size_t>(nx) * ny};
  }
  /// The exact distance where that is below 1, and otherwise a lower bound of at least 1.
  PRM_HD float at(float x, float y) const {
    const float column = x * per_x;
    const float row = y * per_y;
    if (!(column >= 0 && row >= 0 && column < static_cast<float>(nx) &&
          row < static_cast<float>(ny)))
      return 0;
    const auto i = static_cast<std::int32_t>(column);
    const auto j = static_cast<std::int32_t>(row);
    const std::uint16_t value = cells[j * nx + i];
    if (value < kNear) return static_cast<float>(value) * (1 / kSteps);
    if ((value & 1 << 4) != 0) return 0;
    const float left = (column - static_cast<float>(i)) * side_x;
    const float below = (row - static_cast<float>(j)) * side_y;
    const float across[] = {left * left, 0, (side_x - left) * (side_x - left)};
    const float along[] = {below * below, 0, (side_y - below) * (side_y - below)};
    float least = 1;
    for (int k = 0; k < 9; ++k) {
      const float squared = across[k % 3] + along[k / 3];
      least = (value >> k & 1) != 0 && squared < least ? squared : least;
    }
    return sqrtf(least);
  }
};

/// Owns the cells of a DistanceView.
class DistanceField {
 public:
  /// The sides are those of a cell, in units of the shorter.
  DistanceField(BitGrid blocked, double side_x, double side_y, const CpuExecutor& executor);

  const DistanceView& view() const { return view_; }
  const BitGrid& blocked() const { return blocked_; }
  /// The exact distance at a point. The time taken grows with the square of that distance.
  double exactly_at(double x, double y) const;

 private:
  /// Whether the cell is blocked or lies off the map.
  bool is_solid(int x, int y) const {
    return !blocked_.extent().contains({x, y}) || blocked_.test({x, y});
  }
  void mark_near_cells(int y);
  void measure_row(int y, const std::uint16_t* rows_away);

  BitGrid blocked_;
  HostBuffer<std::uint16_t> cells_;
  DistanceView view_;
};

}  // namespace prm
