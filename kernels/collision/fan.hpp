#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/collision/ball.hpp"
#include "kernels/collision/box_distance.hpp"

namespace prm {

/// Up to 32 segments that start at one cell's centre on a 2D map, and are tested against a box
/// together, in floats. In each answer, bit i stands for the segment to cell i.
class Fan {
 public:
  static constexpr int kSize = 32;

  /// `to` has at most kSize cells.
  Fan(Cell from, std::span<const Cell> to, const Ball& ball, Extent extent);

  /// Includes every segment along which the ball meets the box.
  std::uint32_t may_meet(const CellRange& box) const {
    const bool is_apart = ((around_.high.x - box.first[0]) | (box.last[0] - around_.low.x) |
                           (around_.high.y - box.first[1]) | (box.last[1] - around_.low.y)) < 0;
    return is_apart ? 0 : pass_near(box);
  }
  /// The segments along which the ball certainly meets the box. One that starts or ends near the
  /// box is never among them.
  std::uint32_t surely_meet(const CellRange& box) const;

 private:
  using Values = std::array<float, kSize>;
  struct Sight;

  void aim(std::span<const Cell> to, float radius_x, float radius_y, float rounding);
  Sight sight_of(const CellRange& box) const;
  std::uint32_t pass_near(const CellRange& box) const;

  Cell from_;
  CellBox around_;  ///< The cells that come within reach of the rectangle around all segments.
  // These lengths are in half cells, which makes all but the widths whole numbers.
  float reach_x_;  ///< More than the ball's radius along each axis.
  float reach_y_;
  Values half_x_{};  ///< From each segment's start to its middle.
  Values half_y_{};
  /// Bounds on the ball's radius across each segment, times half of that segment's length.
  Values least_width_;
  Values most_width_;
};

}  // namespace prm
