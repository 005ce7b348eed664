#pragma once

#include <cmath>
#include <cstdlib>

#include "kernels/common/bits.hpp"
#include "kernels/common/leap_field.hpp"

namespace prm {

/// The collision rule itself: whether the segment from the centre of cell 0 to that of cell `d`
/// meets the closed box of cell `c`. Separating axes, in integers.
PRM_HD inline bool segment_touches(Cell d, Cell c) {
  const auto within = [](int end, int at) { return abs(2 * at - end) <= abs(end); };
  const auto near = [](int du, int dv, int u, int v) {
    const std::int64_t cross = std::int64_t{u} * dv - std::int64_t{v} * du;
    const std::int64_t reach = (abs(du) + abs(dv)) >> 1;
    return static_cast<std::uint64_t>(cross + reach) <= static_cast<std::uint64_t>(2 * reach);
  };
  return near(d.x, d.y, c.x, c.y) && near(d.x, d.z, c.x, c.z) && near(d.y, d.z, c.y, c.z) &&
         within(d.x, c.x) && within(d.y, c.y) && within(d.z, c.z);
}

namespace walk {

// Floating point only decides where to look, so each machine may round it its own fastest way.

PRM_HD inline float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __fmaf_rn(a, b, c);
#else
  return a * b + c;
#endif
}

PRM_HD inline float divide(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fdividef(a, b);
#else
  return a / b;
#endif
}

/// For values from 0 to 2^23. A GPU adds eight times as fast as it converts.
PRM_HD inline int round_down(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_int(__fadd_rd(value, 0x1p23F)) - __float_as_int(0x1p23F);
#else
  return static_cast<int>(value);
#endif
}

/// Each leap lands this share of the segment past the face that it leaves by. That is more than
/// rounding can lose (under 1.5e-6), so the walk always advances, and at most an eighth of a cell
/// on the longest segment allowed, so what it skips lies within the bricks' rim.
inline constexpr float kOvershoot = 0x1p-19F;

/// The segment's course along one axis, mirrored to run forwards, in bricks from its first brick.
/// Time runs from 0 to 1.
class Course {
 public:
  PRM_HD Course(float start, float length)
      : start_(start),
        length_(length),
        pace_(length > 0 ? divide(1, length) : 0),
        lag_(length > 0 ? multiply_add(-start, pace_, kOvershoot) : 1) {}

  PRM_HD int brick_at(float time) const { return round_down(multiply_add(time, length_, start_)); }
  PRM_HD float time_to_enter(int brick) const {
    return multiply_add(static_cast<float>(brick), pace_, lag_);
  }

 private:
  float start_;
  float length_;
  float pace_;
  float lag_;
};

/// The segment seen from above, as the line x * slant - y * (1 - |slant|) = 0 through its start.
class Shadow {
 public:
  PRM_HD explicit Shadow(Cell d) {
    const int span = abs(d.x) + abs(d.y);
    const float slant =
        span > 0 ? divide(static_cast<float>(d.x < 0 ? -d.y : d.y), static_cast<float>(span)) : 0;
    per_x_ = -slant * kOffsetsPerCell;
    per_y_ = (1 - fabsf(slant)) * kOffsetsPerCell;
    at_start_ = multiply_add(per_x_ + per_y_, kBrickPitch / 2.0F, kOffsets / 2.0F);
    first_line_ = round_down(multiply_add(slant, (kSlants - 1) / 2.0F, kSlants / 2.0F)) * kOffsets;
  }

  /// The entry of `LeapFieldView::lines` for a brick on the walk whose first cell is `corner`.
  PRM_HD int line_through(Cell corner) const {
    const float offset = multiply_add(static_cast<float>(corner.x), per_x_, at_start_);
    return first_line_ + round_down(multiply_add(static_cast<float>(corner.y), per_y_, offset));
  }

 private:
  float per_x_;
  float per_y_;
  float at_start_;
  int first_line_;
};

/// Whether the segment from 0 to `d` touches one of `cells` in the brick that starts at `corner`.
PRM_HD inline bool touches_any(Cell d, Cell corner, std::uint64_t cells) {
  for (; cells != 0; cells &= cells - 1) {
    const int bit = lowest_bit(cells);
    if (segment_touches(d, corner + Cell{bit & 7, bit >> 3, 0})) return true;
  }
  return false;
}

}  // namespace walk

/// Whether the segment between the centres of two cells of the map meets a blocked cell's closed
/// box. It leaps through empty boxes; in a brick with obstacles, those near its line get the exact
/// test.
PRM_HD inline bool segment_collides(const LeapFieldView& field, Cell a, Cell b) {
  // Walking upwards halves the field and leaves the ground behind.
  const Cell from = a.z <= b.z ? a : b;
  const Cell d = (a.z <= b.z ? b : a) - from;
  const int nx = field.bricks.nx;
  const int ny = field.bricks.ny;

  const std::uint32_t mirrored_x = d.x < 0 ? nx * kBrickPitch - from.x : from.x;
  const std::uint32_t mirrored_y = d.y < 0 ? ny * kBrickPitch - from.y : from.y;
  const auto in_bricks = [](int cells) { return static_cast<float>(cells) * (1.0F / kBrickPitch); };
  const walk::Course along_x(in_bricks(mirrored_x % kBrickPitch), in_bricks(abs(d.x)));
  const walk::Course along_y(in_bricks(mirrored_y % kBrickPitch), in_bricks(abs(d.y)));
  const walk::Course along_z(0.5F, static_cast<float>(d.z));
  const walk::Shadow shadow(d);

  const int first_x = mirrored_x / kBrickPitch;
  const int first_y = mirrored_y / kBrickPitch;
  const std::uint32_t quadrant = int{d.x < 0} + 2 * int{d.y < 0};
  const std::uint32_t first_box =
      ((quadrant * field.bricks.nz + from.z) * ny + first_y) * nx + first_x;
  const Cell first_brick{d.x < 0 ? nx - 1 - first_x : first_x, d.y < 0 ? ny - 1 - first_y : first_y,
                         from.z};
  const int sign_x = d.x < 0 ? -1 : 1;
  const int sign_y = d.y < 0 ? -1 : 1;

  for (Cell at;;) {
    EmptyBox box = field.boxes[first_box + (at.z * ny + at.y) * nx + at.x];
    if (box.side == 0) {
      const Cell brick = first_brick + Cell{at.x * sign_x, at.y * sign_y, at.z};
      const Cell corner = Cell{brick.x * kBrickPitch, brick.y * kBrickPitch, brick.z} - from;
      const std::uint64_t suspects = field.blocked[(brick.z * ny + brick.y) * nx + brick.x] &
                                     field.lines[shadow.line_through(corner)];
      if (walk::touches_any(d, corner, suspects)) return true;
      box.side = 1;
    }
    const auto earlier = [](float s, float t) { return s < t ? s : t; };
    const float time = earlier(
        earlier(along_x.time_to_enter(at.x + box.side), along_y.time_to_enter(at.y + box.side)),
        along_z.time_to_enter(at.z + box.height));
    if (time >= 1 - walk::kOvershoot) return false;
    at = {along_x.brick_at(time), along_y.brick_at(time), along_z.brick_at(time)};
  }
}

/// The same, as a value that stages take.
struct LeapingWalk {
  LeapFieldView field;

  PRM_HD bool operator()(Cell a, Cell b) const { return segment_collides(field, a, b); }
};

}  // namespace prm
