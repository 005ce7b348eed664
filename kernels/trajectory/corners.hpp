#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/collision/free_space.hpp"

namespace prm {

/// The convex corners of a 2D map's obstacles, sorted into buckets.
class Corners {
 public:
  struct Corner {
    std::uint16_t x;
    std::uint16_t y;
    /// The direction out of the obstacle, 1 or -1 on each axis.
    std::int8_t out_x;
    std::int8_t out_y;
  };

  explicit Corners(BitGridView blocked, const Monitor& monitor = {});

  /// Calls `visit(corner)` for at least the corners within `reach` of a segment on each axis, in
  /// cells.
  template <class Visit>
  void for_each_near(Vec a, Vec b, Vec reach, Visit visit) const {
    if (a.y > b.y) std::swap(a, b);
    const auto bucket = [](double at, int side, int count) {
      return static_cast<int>(std::clamp(at / side, 0.0, count - 1.0));
    };
    const double per_y = 1 / std::max(b.y - a.y, 1e-9);
    const auto x_at = [&](double y) {
      return a.x + (b.x - a.x) * std::clamp((y - a.y) * per_y, 0.0, 1.0);
    };
    const int last_row = bucket(b.y + reach.y, kHeight, rows_);
    for (int row = bucket(a.y - reach.y, kHeight, rows_); row <= last_row; ++row) {
      const double enter = x_at(row * kHeight - reach.y);
      const double leave = x_at((row + 1) * kHeight + reach.y);
      const std::uint32_t* starts = &starts_[row * columns_];
      const std::uint32_t end =
          starts[bucket(std::max(enter, leave) + reach.x, kWidth, columns_) + 1];
      for (std::uint32_t i = starts[bucket(std::min(enter, leave) - reach.x, kWidth, columns_)];
           i < end; ++i) {
        visit(corners_[i]);
      }
    }
  }

 private:
  static constexpr int kWidth = 8;
  static constexpr int kHeight = 16;

  int columns_;
  int rows_;
  std::vector<std::uint32_t> starts_;
  std::vector<Corner> corners_;
};

}  // namespace prm
