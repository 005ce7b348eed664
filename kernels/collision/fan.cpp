#include "kernels/collision/fan.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/wide.hpp"
#include "kernels/model/limits.hpp"

namespace prm {

/// A box as seen from the fan's start: its middle, half of its sides, and those with the reach.
struct Fan::Sight {
  float x, y;
  float size_x, size_y;
  float grown_x, grown_y;

  /// How far the box lies beside the line along this way, times the way's length.
  float gap(float way_x, float way_y) const {
    return std::abs(x * way_y - y * way_x) - (size_x * std::abs(way_y) + size_y * std::abs(way_x));
  }
  /// Whether the grown box overlaps a rectangle that has this middle and these half sides.
  std::uint32_t overlaps(float at_x, float at_y, float half_x, float half_y) const {
    return std::uint32_t{std::abs(x - at_x) <= grown_x + std::abs(half_x)} &
           std::uint32_t{std::abs(y - at_y) <= grown_y + std::abs(half_y)};
  }
};

PRM_WIDE void Fan::aim(std::span<const Cell> to, float radius_x, float radius_y, float rounding) {
  CellBox ends{from_, from_};
  for (std::size_t i = 0; i < to.size(); ++i) {
    half_x_[i] = static_cast<float>(to[i].x - from_.x);
    half_y_[i] = static_cast<float>(to[i].y - from_.y);
    ends.include({to[i].x, to[i].y});
  }
  const Cell reach{static_cast<int>(reach_x_) / 2 + 1, static_cast<int>(reach_y_) / 2 + 1};
  around_ = {ends.low - reach, ends.high + reach};
  for (int i = 0; i < kSize; ++i) {
    const float x = half_x_[i] * radius_y;
    const float y = half_y_[i] * radius_x;
    const float width = std::sqrt(x * x + y * y);
    const float doubt = rounding * (std::abs(half_x_[i]) + std::abs(half_y_[i]));
    least_width_[i] = width - doubt;
    most_width_[i] = width + doubt;
  }
}

Fan::Fan(Cell from, std::span<const Cell> to, const Ball& ball, Extent extent) : from_(from) {
  const auto radius_along = [&](double cell) { return static_cast<float>(2 * ball.radius / cell); };
  const float radius_x = radius_along(ball.cell.x);
  const float radius_y = radius_along(ball.cell.y);
  const auto beyond = [](float radius) {
    return std::floor(std::min(radius, 4.0F * limits::kCellsPerAxis) + 1.5F);
  };
  reach_x_ = beyond(radius_x);
  reach_y_ = beyond(radius_y);
  // Each of the few operations behind a gap or a width loses at most 2^-24 of its result.
  const float longest =
      2 * static_cast<float>(std::max(extent.nx, extent.ny)) + radius_x + radius_y;
  aim(to, radius_x, radius_y, 0x1p-20F * longest);
}

inline Fan::Sight Fan::sight_of(const CellRange& box) const {
  const auto size_x = static_cast<float>(box.last[0] - box.first[0] + 1);
  const auto size_y = static_cast<float>(box.last[1] - box.first[1] + 1);
  return {static_cast<float>(box.first[0] + box.last[0] - 2 * from_.x),
          static_cast<float>(box.first[1] + box.last[1] - 2 * from_.y),
          size_x,
          size_y,
          size_x + reach_x_,
          size_y + reach_y_};
}

PRM_WIDE std::uint32_t Fan::pass_near(const CellRange& box) const {
  const Sight sight = sight_of(box);
  std::uint32_t bits = 0;
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i) {
    const float x = half_x_[i];
    const float y = half_y_[i];
    bits |= (std::uint32_t{sight.gap(x, y) <= most_width_[i]} & sight.overlaps(x, y, x, y)) << i;
  }
  return bits;
}

/// A segment that meets the grown box and has no end in it holds all of its line that is near.
PRM_WIDE std::uint32_t Fan::surely_meet(const CellRange& box) const {
  const Sight sight = sight_of(box);
  if (sight.overlaps(0, 0, 0, 0) != 0) return 0;
  std::uint32_t bits = 0;
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i) {
    const float x = half_x_[i];
    const float y = half_y_[i];
    bits |= (std::uint32_t{sight.gap(x, y) < least_width_[i]} & sight.overlaps(x, y, x, y) &
             ~sight.overlaps(2 * x, 2 * y, 0, 0))
            << i;
  }
  return bits;
}

}  // namespace prm
