#pragma once

#include "kernels/motion/pose.hpp"

// Steering functions: the local paths between two poses, ignoring obstacles. A `side` is 1 for the
// left and -1 for the right, and a `gear` is 1 forwards and -1 in reverse.

namespace prm::steering {

/// A length in cells or an angle in radians below this is taken for a rounding error.
inline constexpr double kRounding = 1e-7;

/// The arc that turns by `angle`, or by that and a full turn, to one side and in one gear.
PRM_HD inline Bend arc(double angle, int side, int gear, double radius) {
  const double amount = wrapped(side * gear * angle, -kRounding);
  return {gear * amount * radius, side * gear * amount};
}

/// The arc that turns by `angle` to one side, in whichever gear makes it shorter.
PRM_HD inline Bend short_arc(double angle, int side, double radius) {
  return {side * wrapped(angle) * radius, wrapped(angle)};
}

/// The common tangent that leads from a turning circle of one pose to a turning circle of the
/// other.
struct Tangent {
  PRM_HD Tangent(const Pose& a, int side_a, const Pose& b, int side_b, double radius, int gear) {
    const Pose from = a.moved(0, side_a * radius);
    const Pose to = b.moved(0, side_b * radius);
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double across = (side_b - side_a) * radius;
    const double squared = dx * dx + dy * dy - across * across;
    exists = squared > -kRounding * radius;
    if (across == 0 && squared < kRounding * kRounding) {
      yaw = a.yaw;
    } else if (exists) {
      length = gear * sqrt(fmax(squared, 0.0));
      yaw = angle_of(length * dx + across * dy, length * dy - across * dx);
    }
  }

  bool exists = true;
  double length = 0;
  double yaw = 0;
};

/// Turns on the spot towards the goal, drives there, and turns on the spot again.
PRM_HD inline Motion turn_drive_turn(const Pose& a, const Pose& b, int gear) {
  const Tangent line(a, 1, b, 1, 0, gear);
  return {{short_arc(line.yaw - a.yaw, 1, 0), {line.length, 0}, short_arc(b.yaw - line.yaw, 1, 0)}};
}

/// Replaces `best` by three forward arcs, the outer two to that side, if those are shorter.
PRM_HD inline void try_three_arcs(const Pose& a, const Pose& b, int side, double radius,
                                  Motion& best) {
  const Pose from = a.moved(0, side * radius);
  const Pose to = b.moved(0, side * radius);
  const double dx = (to.x - from.x) / 2;
  const double dy = (to.y - from.y) / 2;
  const double squared = dx * dx + dy * dy;
  if (squared >= 4 * radius * radius || squared < kRounding * kRounding) return;
  // The middle circle lies at (dx, dy) + (out_x, out_y) from the first.
  const double out = side * sqrt(4 * radius * radius / squared - 1);
  const double out_x = -out * dy;
  const double out_y = out * dx;
  const double first = angle_of(-side * (dy + out_y), side * (dx + out_x));
  const double second = angle_of(side * (dy - out_y), -side * (dx - out_x));
  const Motion motion{{arc(first - a.yaw, side, 1, radius), arc(second - first, -side, 1, radius),
                       arc(b.yaw - second, side, 1, radius)}};
  if (motion.length() < best.length()) best = motion;
}

/// The shortest path that only drives forwards (Dubins, 1957). Ties go to the path that is tried
/// first.
PRM_HD inline Motion forwards(const Pose& a, const Pose& b, double radius) {
  if (radius == 0) return turn_drive_turn(a, b, 1);
  Motion best{{Bend{HUGE_VAL, 0}}};
  for (int word = 0; word < 4; ++word) {
    const int side_a = word < 2 ? 1 : -1;
    const int side_b = word % 2 == 0 ? 1 : -1;
    const Tangent line(a, side_a, b, side_b, radius, 1);
    const Motion motion{{arc(line.yaw - a.yaw, side_a, 1, radius),
                         {line.length, 0},
                         arc(b.yaw - line.yaw, side_b, 1, radius)}};
    if (line.exists && motion.length() < best.length()) best = motion;
  }
  try_three_arcs(a, b, 1, radius, best);
  try_three_arcs(a, b, -1, radius, best);
  return best;
}

}  // namespace prm::steering
