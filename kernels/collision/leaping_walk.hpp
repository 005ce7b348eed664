#pragma once

#include <cstdlib>

#include "kernels/base/bits.hpp"
#include "kernels/collision/leap_field.hpp"
#include "kernels/collision/rough_math.hpp"
#include "kernels/collision/vec.hpp"

// The exact collision test for a segment between two cell centres, which both back ends share. It
// skips empty space with the help of leap_field.hpp, and decides every hit in integers.

namespace prm {

/// The collision rule itself: whether the segment from the centre of cell 0 to that of cell `d`
/// meets the closed box of cell `c`. Separating axes, in integers. The cell must lie within a few
/// bricks of the segment: then the cross products are small, even where their terms wrap around.
PRM_HD inline bool segment_touches(Cell d, Cell c) {
  const auto within = [](int end, int at) -> int { return abs(2 * at - end) <= abs(end); };
  const auto near = [](int du, int dv, std::uint32_t u, std::uint32_t v) -> int {
    const std::uint32_t reach = (abs(du) + abs(dv)) >> 1;
    return u * dv - v * du + reach <= 2 * reach;
  };
  // Without short cuts: branches here cost more than the arithmetic.
  return (near(d.x, d.y, c.x, c.y) & near(d.x, d.z, c.x, c.z) & near(d.y, d.z, c.y, c.z) &
          within(d.x, c.x) & within(d.y, c.y) & within(d.z, c.z)) != 0;
}

/// Looks at the cells at every `kStep`-th eighth of the segment, from the `kFirst`. That settles
/// most pairs where obstacles are thick, at a fraction of a walk's cost; false says nothing.
template <int kFirst = 1, int kStep = 1>
PRM_HD bool probes_hit(const LeapFieldView& field, Cell a, Cell b) {
  const Cell d = b - a;
  std::uint32_t hits = 0;
  for (int eighths = kFirst; eighths < 8; eighths += kStep) {
    const auto along = [=](int from, int length) { return (8 * from + 4 + eighths * length) >> 3; };
    hits |= field.cell_bits({along(a.x, d.x), along(a.y, d.y), along(a.z, d.z)});
  }
  return (hits & 1) != 0;
}

/// A segment on its way through the field, brick by brick. It leaps through empty boxes; in a brick
/// with obstacles, those near its line get the exact test.
class Walker {
 public:
  /// Each leap lands this share of the segment past the face that it leaves by. That is more than
  /// rounding can lose (under 1.5e-6), so the walk always advances, and at most an eighth of a cell
  /// on the longest segment allowed, so what it skips lies within the bricks' rim.
  static constexpr float kOvershoot = 0x1p-19F;

  Walker() = default;

  /// Both cells must lie in the map.
  PRM_HD Walker(Extent bricks, Cell a, Cell b) {
    // Walking upwards halves the field and leaves the ground behind.
    const int way = sign_of(b.z - a.z);
    d_ = {way * (b.x - a.x), way * (b.y - a.y), way * (b.z - a.z)};
    const Cell from{(a.x + b.x - d_.x) >> 1, (a.y + b.y - d_.y) >> 1, (a.z + b.z - d_.z) >> 1};
    const Start x = start_of(from.x, d_.x, bricks.nx);
    const Start y = start_of(from.y, d_.y, bricks.ny);

    at_ = {};
    along_x_ = x.ray;
    along_y_ = y.ray;
    along_z_ = {0.5F, static_cast<float>(d_.z)};
    const std::uint32_t quadrant = int{d_.x < 0} + 2 * int{d_.y < 0};
    first_box_ = rough::in_register(static_cast<int>(
        ((quadrant * bricks.nz + from.z) * bricks.ny + y.mirrored_brick) * bricks.nx +
        x.mirrored_brick));
    first_brick_ = rough::in_register((from.z * bricks.ny + y.brick) * bricks.nx + x.brick);
    corner_x_ = x.brick * kBrickPitch - from.x;
    corner_y_ = y.brick * kBrickPitch - from.y;
    sign_x_ = rough::in_register(sign_of(d_.x));
    sign_y_ = rough::in_register(sign_of(d_.y));
    line_ = ProjectedLine(d_, corner_x_, corner_y_);
  }

  PRM_HD EmptyBox box(const LeapFieldView& field) const {
    return field.boxes[static_cast<std::uint32_t>(first_box_) + field.offset(at_)];
  }

  PRM_HD std::uint32_t brick(const LeapFieldView& field) const {
    return first_brick_ + field.offset(unmirrored());
  }

  /// The blocked cells of this brick that lie near the segment, seen from above.
  PRM_HD std::uint64_t suspects(const LeapFieldView& field) const {
    return field.blocked[brick(field)] & field.lines[line_.line_through(unmirrored())];
  }

  /// The cells of this brick around the part of the segment that lies in its layer. It
  /// spares a steep segment the exact test of suspects that it passes above or below.
  PRM_HD std::uint64_t cells_in_reach() const {
    const float enter = -rough::min(-along_z_.time_to_enter(at_.z), 0);
    const float leave = rough::min(along_z_.time_to_enter(at_.z + 1), 1);
    const float middle = (enter + leave) * 0.5F;
    const float half = (leave - enter) * 0.5F;
    const auto span = [&](int length, int first) {
      const float centre =
          rough::multiply_add(middle, static_cast<float>(length), static_cast<float>(1 - first));
      const float reach = rough::multiply_add(half, fabsf(static_cast<float>(length)), 0.7F);
      const auto bit = [](float at) {
        return 1U << rough::round_down(rough::min(-rough::min(-at, 0), 8));
      };
      return bit(centre + reach) - bit(centre - reach);
    };
    const Cell first = corner();
    const std::uint32_t columns = span(d_.x, first.x);
    const std::uint32_t rows = span(d_.y, first.y);
    const auto spread = [&](std::uint32_t four) {
      return (four * 0x204081U & 0x01010101U) * columns;
    };
    return std::uint64_t{spread(rows >> 4)} << 32 | spread(rows & 15);
  }

  /// The exact test for the lowest of these cells of the brick. There must be one.
  PRM_HD bool touches_first(std::uint64_t cells) const {
    const int bit = lowest_bit(cells);
    return segment_touches(d_, corner() + Cell{bit & 7, bit >> 3, 0});
  }
  PRM_HD bool touches_any(std::uint64_t cells) const {
    while (cells != 0 && !touches_first(cells)) cells &= cells - 1;
    return cells != 0;
  }

  /// Moves to the brick where the segment leaves the box. False if it ends in the box; the walker
  /// is then spent.
  PRM_HD bool leap(EmptyBox box) {
    const float time = rough::min(rough::min(along_x_.time_to_enter(at_.x + box.side),
                                             along_y_.time_to_enter(at_.y + box.side)),
                                  along_z_.time_to_enter(at_.z + box.layers()));
    at_ = {along_x_.brick_at(time), along_y_.brick_at(time), along_z_.brick_at(time)};
    return time < 1 - kOvershoot;
  }

 private:
  /// The segment along one axis, mirrored to run forwards, in bricks from its first brick.
  /// Time runs from 0 to 1.
  class AxisRay {
   public:
    AxisRay() = default;
    PRM_HD AxisRay(float start, float length)
        : start_(rough::in_register(start)),
          length_(rough::in_register(length)),
          pace_(rough::reciprocal(length)),
          lag_(rough::in_register(rough::multiply_add(-start, pace_, kOvershoot))) {}

    PRM_HD int brick_at(float time) const {
      return rough::round_down(rough::multiply_add(time, length_, start_));
    }
    PRM_HD float time_to_enter(int brick) const {
      return rough::multiply_add(static_cast<float>(brick), pace_, lag_);
    }

   private:
    float start_;
    float length_;
    float pace_;
    float lag_;
  };

  /// The segment seen from above, as the line x * slant - y * (1 - |slant|) = 0 through its start.
  class ProjectedLine {
   public:
    ProjectedLine() = default;
    /// The corner is the first brick's first cell, from the segment's start.
    PRM_HD ProjectedLine(Cell d, int corner_x, int corner_y) {
      const float slant = static_cast<float>(sign_of(d.x) * d.y) *
                          rough::reciprocal(static_cast<float>(abs(d.x) + abs(d.y)));
      constexpr float kScale = kOffsetsPerCell * kBrickPitch;
      per_x_ = rough::in_register(-slant * kScale);
      per_y_ = rough::in_register(rough::multiply_add(fabsf(slant), -kScale, kScale));
      const auto middle = [](int corner) {
        return rough::multiply_add(static_cast<float>(corner), 1.0F / kBrickPitch, 0.5F);
      };
      first_offset_ = rough::in_register(
          rough::multiply_add(middle(corner_x), per_x_,
                              rough::multiply_add(middle(corner_y), per_y_, kOffsets / 2.0F)));
      first_line_ =
          rough::in_register(kOffsets * rough::round_down(rough::multiply_add(
                                            slant, (kSlants - 1) / 2.0F, kSlants / 2.0F)));
    }

    /// The entry of `LeapFieldView::lines` for the brick of the walk that lies `way` from the
    /// first.
    PRM_HD std::uint32_t line_through(Cell way) const {
      const float offset = rough::multiply_add(static_cast<float>(way.x), per_x_, first_offset_);
      return first_line_ +
             rough::round_down(rough::multiply_add(static_cast<float>(way.y), per_y_, offset));
    }

   private:
    float per_x_;
    float per_y_;
    float first_offset_;
    int first_line_;
  };

  struct Start {
    int brick;
    int mirrored_brick;
    AxisRay ray;
  };

  /// Returns 1 or -1 by arithmetic, since a CPU would mispredict a branch.
  PRM_HD static int sign_of(int length) { return length >> 31 | 1; }

  PRM_HD static Start start_of(int cell, int length, int bricks) {
    const int backwards = length >> 31;
    const std::uint32_t mirrored = (backwards & bricks * kBrickPitch) + sign_of(length) * cell;
    const auto brick = static_cast<int>(mirrored / kBrickPitch);
    const auto in_bricks = [](int cells) {
      return static_cast<float>(cells) * (1.0F / kBrickPitch);
    };
    return {(backwards & (bricks - 1)) + sign_of(length) * brick,
            brick,
            {in_bricks(mirrored % kBrickPitch), in_bricks(abs(length))}};
  }

  PRM_HD Cell unmirrored() const { return {at_.x * sign_x_, at_.y * sign_y_, at_.z}; }
  /// This brick's first cell, from the segment's start.
  PRM_HD Cell corner() const {
    const Cell way = unmirrored();
    return {corner_x_ + way.x * kBrickPitch, corner_y_ + way.y * kBrickPitch, way.z};
  }

  Cell at_;  ///< In bricks from the first, mirrored.
  int first_box_;
  AxisRay along_x_;
  AxisRay along_y_;
  AxisRay along_z_;
  Cell d_;
  int first_brick_;
  int corner_x_;
  int corner_y_;
  int sign_x_;
  int sign_y_;
  ProjectedLine line_;
};

/// Whether the segment between the centres of two cells of the map meets a blocked cell's closed
/// box in `walk.field`, and the walk confirms that as a hit.
template <class Walk>
PRM_HD bool walk_collides(const Walk& walk, Cell a, Cell b) {
  for (Walker walker(walk.field.bricks, a, b);;) {
    const EmptyBox box = walker.box(walk.field);
    if (box.holds_obstacle() && walker.touches_any(walker.suspects(walk.field)) &&
        walk.confirms(walker, a, b)) {
      return true;
    }
    if (!walker.leap(box)) return false;
  }
}

/// The segment test on whole cells, as a value that stages take.
struct LeapingWalk {
  /// A segment between any two points touches whatever lies within this many cells, since rounding
  /// could hide a contact.
  static constexpr double kTouching = 1e-6;

  LeapFieldView field;

  /// The cells of a brick that no segment may touch.
  PRM_HD std::uint64_t solid_cells(std::uint32_t brick) const { return field.blocked[brick]; }
  PRM_HD static bool confirms(const Walker& /*walker*/, Cell /*a*/, Cell /*b*/) { return true; }
  PRM_HD static bool confirms(std::uint32_t /*brick*/, std::uint64_t /*cells*/, Vec /*a*/,
                              Vec /*b*/) {
    return true;
  }
  PRM_HD bool operator()(Cell a, Cell b) const { return walk_collides(*this, a, b); }
};

PRM_HD inline bool segment_collides(const LeapFieldView& field, Cell a, Cell b) {
  return LeapingWalk{field}(a, b);
}

}  // namespace prm
