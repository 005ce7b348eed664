#pragma once

#include "kernels/motion/body.hpp"
#include "kernels/motion/distance_field.hpp"
#include "kernels/motion/pose.hpp"

// The continuous collision test for a vehicle's body along a motion, which both back ends share.
//
// An obstacle can enter the body only through a part of its outline that moves outwards. Each line
// of the outline sweeps a surface, which is covered with discs: a disc that reaches an obstacle is
// split, until it is so small that the obstacle counts as touched.

namespace prm {

/// The precision of the test, in cells. A motion that comes within `margin` of an obstacle always
/// collides, and one that stays `margin + finest` away never does.
struct SweepTolerance {
  /// The margin absorbs the rounding of floats, and the gap between an arc and the straight line
  /// that joins two points of a route.
  float margin = 0.05F;
  float finest = 0.25F;
};

/// A steady motion from a pose, in floats. It may slide sideways, which no vehicle does, but a
/// route that is being checked may.
class Glide {
 public:
  struct Place {
    float x;
    float y;
  };

  PRM_HD Glide(const Pose& from, Bend bend, double sideways = 0)
      : x_(static_cast<float>(from.x)),
        y_(static_cast<float>(from.y)),
        cos_(static_cast<float>(from.cos)),
        sin_(static_cast<float>(from.sin)),
        ahead_(static_cast<float>(bend.length)),
        left_(static_cast<float>(sideways)),
        turn_(static_cast<float>(bend.turn)) {}

  /// Where a point of the body is once that share of the motion is done.
  PRM_HD Place place(float x, float y, float share) const {
    float ahead = x + share * ahead_;
    float left = y + share * left_;
    if (turn_ != 0) {
      // A point moves along the chord of its own arc.
      const HalfAngle<float> half(share * turn_);
      const Place way = velocity(x, y);
      ahead = x + share * half.chord * (half.cos * way.x - half.sin * way.y);
      left = y + share * half.chord * (half.sin * way.x + half.cos * way.y);
    }
    return {x_ + (cos_ * ahead - sin_ * left), y_ + (sin_ * ahead + cos_ * left)};
  }
  /// The velocity of a point of the body, in the body's frame. Its length is the distance that the
  /// point travels in the whole motion.
  PRM_HD Place velocity(float x, float y) const { return {ahead_ - turn_ * y, left_ + turn_ * x}; }
  PRM_HD float speed(float x, float y) const {
    const Place way = velocity(x, y);
    return sqrtf(way.x * way.x + way.y * way.y);
  }

 private:
  float x_, y_, cos_, sin_, ahead_, left_, turn_;
};

/// Tests the motions of one body against the distance field of one map.
struct SweptBody {
  DistanceView field;
  BodyView body;
  SweepTolerance tolerance;

  /// Whether the motion may collide. The body must be free where it starts.
  PRM_HD bool hits(const Pose& from, const Motion& motion) const {
    const Pose second = from.after(motion.bends[0]);
    const Glide glides[] = {{second, motion.bends[1]},
                            {from, motion.bends[0]},
                            {second.after(motion.bends[1]), motion.bends[2]}};
    float rooms[3];
    for (int k = 0; k < 3; ++k) {
      rooms[k] = room_of_core(glides[k]);
      if (rooms[k] < 0) return true;
    }
    for (int k = 0; k < 3; ++k) {
      if (rooms[k] == 0 && outline_hits(glides[k])) return true;
    }
    return false;
  }

  PRM_HD bool outline_hits(const Glide& glide) const {
    for (int k = 0; k < body.lines; ++k) {
      BodyLine line = body.outline[k];
      if (clip_to_leading_part(line, glide) && line_hits(line, glide)) return true;
    }
    return false;
  }

  /// Whether the surface that this line sweeps may touch an obstacle.
  PRM_HD bool line_hits(const BodyLine& line, const Glide& glide) const {
    /// The middle and half the size of a part of that surface, as shares of the line and the
    /// motion.
    struct Piece {
      float along;
      float half_along;
      float done;
      float half_done;
    };
    // Each split halves a side, and the limits allow no side of more than 2^23 times `finest`.
    Piece waiting[48];
    int count = 0;
    const float dx = line.to_x - line.from_x;
    const float dy = line.to_y - line.from_y;
    const float length = sqrtf(dx * dx + dy * dy);
    for (Piece patch{0.5F, 0.5F, 0.5F, 0.5F};;) {
      const float x = line.from_x + patch.along * dx;
      const float y = line.from_y + patch.along * dy;
      const float width = patch.half_along * length;
      const float travel = patch.half_done * glide.speed(x, y);
      const Glide::Place middle = glide.place(x, y, patch.done);
      const float room = field.at(middle.x, middle.y) - tolerance.margin;
      if (room > width + travel) {
        if (count == 0) return false;
        patch = waiting[--count];
      } else if (room <= 0 || width + travel <= tolerance.finest) {
        return true;
      } else if (width > travel) {
        patch.half_along /= 2;
        waiting[count++] = {patch.along + patch.half_along, patch.half_along, patch.done,
                            patch.half_done};
        patch.along -= patch.half_along;
      } else {
        patch.half_done /= 2;
        waiting[count++] = {patch.along, patch.half_along, patch.done + patch.half_done,
                            patch.half_done};
        patch.done -= patch.half_done;
      }
    }
  }

 private:
  /// Follows the core in long strides, which settles most motions: -1 if it certainly collides, 1
  /// if no obstacle comes near the body, and otherwise 0.
  PRM_HD float room_of_core(const Glide& glide) const {
    const float speed = glide.speed(body.core_x, body.core_y);
    const float all = body.reach + fabsf(body.core_x) + fabsf(body.core_y) + tolerance.margin;
    const float shortest_stride = fmaxf(body.core_radius, 1);
    bool is_open = true;
    for (float done = 0;;) {
      const Glide::Place core =
          glide.place(body.core_x, body.core_y, done < speed ? done / speed : 1);
      const float room = field.at(core.x, core.y);
      if (room == 0 || room + field.slack < body.core_radius) return -1;
      is_open = is_open && room - all >= shortest_stride;
      if (done >= speed) return is_open ? 1 : 0;
      done += fmaxf(room - (is_open ? all : 0), shortest_stride);
    }
  }

  /// Cuts a line of the outline down to the part that moves outwards, and returns whether there is
  /// one.
  PRM_HD static bool clip_to_leading_part(BodyLine& line, const Glide& glide) {
    const float dx = line.to_x - line.from_x;
    const float dy = line.to_y - line.from_y;
    const Glide::Place first = glide.velocity(line.from_x, line.from_y);
    const Glide::Place last = glide.velocity(line.to_x, line.to_y);
    const float out_first = first.x * dy - first.y * dx;
    const float out_last = last.x * dy - last.y * dx;
    if (out_first <= 0 && out_last <= 0) return false;
    if (out_first >= 0 && out_last >= 0) return true;
    const float share = out_first / (out_first - out_last);
    const float x = line.from_x + share * dx;
    const float y = line.from_y + share * dy;
    line = out_first > 0 ? BodyLine{line.from_x, line.from_y, x, y}
                         : BodyLine{x, y, line.to_x, line.to_y};
    return true;
  }
};

}  // namespace prm
