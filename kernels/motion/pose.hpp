#pragma once

#include <array>

#include "kernels/base/angles.hpp"

// A vehicle's poses, and the motions between them. Both lie in the map's own frame: from the corner
// of its first cell, along its axes, and in units of a cell's shorter side.

namespace prm {

/// A stretch along which the vehicle steers in one way: a straight, an arc or a turn on the spot.
struct Bend {
  double length = 0;  ///< The distance that the pivot travels; negative in reverse.
  double turn = 0;    ///< In radians, anticlockwise, and at most a full turn.

  /// 1 forwards, -1 in reverse, and 0 on the spot.
  PRM_HD int gear() const { return int{length > kNothing} - int{length < -kNothing}; }
  PRM_HD Bend share(double part) const { return {part * length, part * turn}; }

  /// A bend no longer than this is a rounding error, and counts as no movement.
  static constexpr double kNothing = 1e-4;
};

/// The position of a vehicle's pivot and its yaw, with the yaw's cosine and sine cached.
struct Pose {
  double x = 0;
  double y = 0;
  double yaw = 0;
  double cos = 1;
  double sin = 0;

  PRM_HD static Pose at(double x, double y, double yaw) {
    const HalfAngle<double> half(wrapped(yaw));
    return {x, y, wrapped(yaw), half.whole_cos(), half.whole_sin()};
  }

  /// This pose moved by `ahead` and `left` in its own frame, with the same yaw.
  PRM_HD Pose moved(double ahead, double left) const {
    return {x + (cos * ahead - sin * left), y + (sin * ahead + cos * left), yaw, cos, sin};
  }
  PRM_HD Pose after(Bend bend) const {
    if (bend.turn == 0) return moved(bend.length, 0);
    const HalfAngle<double> half(bend.turn);
    const Pose end =
        moved(bend.length * half.chord * half.cos, bend.length * half.chord * half.sin);
    return {end.x, end.y, wrapped(yaw + bend.turn), cos * half.whole_cos() - sin * half.whole_sin(),
            sin * half.whole_cos() + cos * half.whole_sin()};
  }
  PRM_HD double distance_to(const Pose& other) const {
    return sqrt((other.x - x) * (other.x - x) + (other.y - y) * (other.y - y));
  }
};

/// A local path between two poses.
struct Motion {
  std::array<Bend, 3> bends{};

  PRM_HD double length() const {
    return fabs(bends[0].length) + fabs(bends[1].length) + fabs(bends[2].length);
  }
  /// The same path, from its end to its start.
  Motion reversed() const { return {{bends[2].share(-1), bends[1].share(-1), bends[0].share(-1)}}; }
  Pose end_from(const Pose& start) const {
    return start.after(bends[0]).after(bends[1]).after(bends[2]);
  }
};

}  // namespace prm
