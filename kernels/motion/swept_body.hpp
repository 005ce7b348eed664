#pragma once

#include "kernels/motion/body.hpp"
#include "kernels/motion/distance_field.hpp"
#include "kernels/motion/glide.hpp"

// The continuous collision test for a vehicle's body along a motion.
//
// An obstacle can enter the body only through a part of its outline that moves outwards. Each line
// of the outline sweeps a surface, which is cut into patches. A patch that may reach an obstacle is
// halved, until it is so small that the obstacle counts as touched. What becomes of a patch depends
// on no other, so a back end may take them in any order, and many at once.

namespace prm {

/// The precision of the test, in cells. A motion that comes within `margin` of an obstacle always
/// collides, and one that stays `margin + finest` away never does.
struct SweepTolerance {
  /// The margin absorbs the rounding of floats, and the gap between an arc and the straight line
  /// that joins two points of a route.
  float margin = 0.05F;
  float finest = 0.25F;
};

/// A part of the surface that one line sweeps in one glide, given by the middle of a range along
/// the line and of one along the glide. The ranges come from halving, so the lowest set bit of a
/// middle is half the size of its range.
struct SweptPatch {
  static constexpr int kBits = 30;
  static constexpr std::int32_t kMiddle = 1 << (kBits - 1);
  static constexpr float kUnit = 1.0F / (1 << kBits);
  /// No patch comes from more halvings than this.
  static constexpr int kDepth = 2 * kBits;

  PRM_HD static std::int32_t half_of(std::int32_t middle) { return middle & -middle; }

  /// The two middles, as fractions in units of kUnit.
  std::int32_t along;
  std::int32_t done;
};

/// What a look at a patch shows.
struct Finding {
  bool is_hit = false;
  /// The offset of the patch's two halves from it, on either side. It is 0 if they need no test.
  SweptPatch to_halves{};

  PRM_HD bool has_halves() const { return (to_halves.along | to_halves.done) != 0; }
};

/// Tests the motions of one body against the distance field of one map.
struct SweptBody {
  DistanceView field;
  BodyView body;
  SweepTolerance tolerance;

  PRM_HD Finding look_at(SweptPatch patch, const BodyLine& line, const Glide& glide) const {
    const auto share = [](std::int32_t units) {
      return static_cast<float>(units) * SweptPatch::kUnit;
    };
    const Glide::Place point{line.x + share(patch.along) * line.dx,
                             line.y + share(patch.along) * line.dy};
    const float half_along = share(SweptPatch::half_of(patch.along));
    const float half_done = share(SweptPatch::half_of(patch.done));
    const float width = half_along * line.length;
    const float travel = half_done * glide.speed(point);
    const Glide::Place way = glide.velocity(point);
    const float most_outwards =
        way.x * line.dy - way.y * line.dx + fabsf(glide.turn) * width * line.length;
    if (travel > 0 && most_outwards <= 0) return {};

    const Glide::Place middle = glide.place(point, share(patch.done));
    const float room = field.at(middle.x, middle.y) - tolerance.margin;
    // The patch is a parallelogram, skewed a little further by the glide's turn.
    const float skew = half_done * (half_along * fabsf(way.x * line.dx + way.y * line.dy) +
                                    width * travel * fabsf(glide.turn));
    const float squared = width * width + travel * travel + 2 * fminf(skew, width * travel);
    if (room > 0 && room * room > squared) return {};
    if (room <= 0 || width + travel <= tolerance.finest) return {true};
    if (width > travel) return {false, {SweptPatch::half_of(patch.along) / 2, 0}};
    return {false, {0, SweptPatch::half_of(patch.done) / 2}};
  }

  /// With less room than this in the field, the body's core certainly overlaps an obstacle. Probing
  /// for that settles most motions quickly, and changes no verdict.
  PRM_HD float least_room_of_core() const {
    return fmaxf(body.core_radius - field.slack, fminf(body.core_radius, 1) - tolerance.margin);
  }
};

}  // namespace prm
