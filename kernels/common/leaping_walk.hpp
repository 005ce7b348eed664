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
  // Without short cuts: branches here cost more than the arithmetic.
  return (int{near(d.x, d.y, c.x, c.y)} & int{near(d.x, d.z, c.x, c.z)} &
          int{near(d.y, d.z, c.y, c.z)} & int{within(d.x, c.x)} & int{within(d.y, c.y)} &
          int{within(d.z, c.z)}) != 0;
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

/// Too small to change any other length, it lets one of 0 be divided by.
inline constexpr float kStill = 1e-20F;

/// The segment's course along one axis, mirrored to run forwards, in bricks from its first brick.
/// Time runs from 0 to 1.
class Course {
 public:
  Course() = default;
  PRM_HD Course(float start, float length)
      : start_(start),
        length_(length),
        pace_(divide(1, length + kStill)),
        lag_(multiply_add(-start, pace_, kOvershoot)) {}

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
  Shadow() = default;
  PRM_HD explicit Shadow(Cell d) {
    const float slant = divide(static_cast<float>((d.x >> 31 | 1) * d.y),
                               static_cast<float>(abs(d.x) + abs(d.y)) + kStill);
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

}  // namespace walk

/// A segment on its way through the field, brick by brick. It leaps through empty boxes; in a brick
/// with obstacles, those near its line get the exact test.
class Walker {
 public:
  Walker() = default;

  /// Both cells must lie in the map.
  PRM_HD Walker(Extent bricks, Cell a, Cell b) {
    // Walking upwards halves the field and leaves the ground behind.
    const int way = a.z <= b.z ? 1 : -1;
    d_ = {way * (b.x - a.x), way * (b.y - a.y), way * (b.z - a.z)};
    const Cell from{(a.x + b.x - d_.x) >> 1, (a.y + b.y - d_.y) >> 1, (a.z + b.z - d_.z) >> 1};
    const Axis x = mirror(from.x, d_.x, bricks.nx);
    const Axis y = mirror(from.y, d_.y, bricks.ny);

    along_x_ = x.course;
    along_y_ = y.course;
    along_z_ = {0.5F, static_cast<float>(d_.z)};
    shadow_ = walk::Shadow(d_);
    const std::uint32_t quadrant = int{d_.x < 0} + 2 * int{d_.y < 0};
    first_box_ = ((quadrant * bricks.nz + from.z) * bricks.ny + y.mirrored_brick) * bricks.nx +
                 x.mirrored_brick;
    first_brick_ = (from.z * bricks.ny + y.brick) * bricks.nx + x.brick;
    first_corner_x_ = x.brick * kBrickPitch - from.x;
    first_corner_y_ = y.brick * kBrickPitch - from.y;
    at_ = {};
  }

  PRM_HD EmptyBox box(const LeapFieldView& field) const {
    return field.boxes[first_box_ + (at_.z * field.bricks.ny + at_.y) * field.bricks.nx + at_.x];
  }

  /// The blocked cells of this brick that lie near the segment's line.
  PRM_HD std::uint64_t suspects(const LeapFieldView& field) const {
    const Cell way = unmirrored();
    return field.blocked[first_brick_ + (way.z * field.bricks.ny + way.y) * field.bricks.nx +
                         way.x] &
           field.lines[shadow_.line_through(corner())];
  }

  /// The exact test for the lowest of these cells of the brick. There must be one.
  PRM_HD bool touches_first(std::uint64_t cells) const {
    const int bit = lowest_bit(cells);
    return segment_touches(d_, corner() + Cell{bit & 7, bit >> 3, 0});
  }

  /// Moves to the brick where the segment leaves the box. False if it ends in the box; the walker
  /// is then spent.
  PRM_HD bool leap(EmptyBox box) {
    const auto earlier = [](float s, float t) { return s < t ? s : t; };
    const float time = earlier(
        earlier(along_x_.time_to_enter(at_.x + box.side), along_y_.time_to_enter(at_.y + box.side)),
        along_z_.time_to_enter(at_.z + box.layers()));
    at_ = {along_x_.brick_at(time), along_y_.brick_at(time), along_z_.brick_at(time)};
    return time < 1 - walk::kOvershoot;
  }

 private:
  struct Axis {
    int brick;
    int mirrored_brick;
    walk::Course course;
  };

  /// Arithmetic in place of choices, which a CPU would mispredict.
  PRM_HD static int sign_of(int length) { return length >> 31 | 1; }

  PRM_HD static Axis mirror(int start, int length, int bricks) {
    const int backwards = length >> 31;
    const std::uint32_t cell = (backwards & bricks * kBrickPitch) + sign_of(length) * start;
    const auto brick = static_cast<int>(cell / kBrickPitch);
    const auto in_bricks = [](int cells) {
      return static_cast<float>(cells) * (1.0F / kBrickPitch);
    };
    return {(backwards & (bricks - 1)) + sign_of(length) * brick,
            brick,
            {in_bricks(cell % kBrickPitch), in_bricks(abs(length))}};
  }

  PRM_HD Cell unmirrored() const { return {at_.x * sign_of(d_.x), at_.y * sign_of(d_.y), at_.z}; }
  /// This brick's first cell, from the segment's start.
  PRM_HD Cell corner() const {
    const Cell way = unmirrored();
    return {first_corner_x_ + way.x * kBrickPitch, first_corner_y_ + way.y * kBrickPitch, way.z};
  }

  Cell at_;  ///< In bricks from the first, mirrored.
  std::uint32_t first_box_;
  walk::Course along_x_;
  walk::Course along_y_;
  walk::Course along_z_;
  Cell d_;
  int first_brick_;
  int first_corner_x_;
  int first_corner_y_;
  walk::Shadow shadow_;
};

/// Whether the segment between the centres of two cells of the map meets a blocked cell's closed
/// box.
PRM_HD inline bool segment_collides(const LeapFieldView& field, Cell a, Cell b) {
  for (Walker walker(field.bricks, a, b);;) {
    const EmptyBox box = walker.box(field);
    if (box.holds_obstacle()) {
      for (std::uint64_t cells = walker.suspects(field); cells != 0; cells &= cells - 1) {
        if (walker.touches_first(cells)) return true;
      }
    }
    if (!walker.leap(box)) return false;
  }
}

/// The same, as a value that stages take.
struct LeapingWalk {
  LeapFieldView field;

  PRM_HD bool operator()(Cell a, Cell b) const { return segment_collides(field, a, b); }
};

}  // namespace prm
