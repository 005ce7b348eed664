#pragma once

#include <algorithm>

#include "kernels/motion/pose.hpp"

// Steering functions: the local paths between two poses, ignoring obstacles. A `side` is 1 for the
// left and -1 for the right, and a `gear` is 1 forwards and -1 in reverse.

namespace prm::steering {

/// A length in cells or an angle in radians below this is taken for a rounding error.
inline constexpr double kRounding = 1e-7;

/// The arc that turns by `angle`, or by that and a full turn, to one side and in one gear.
PRM_HD inline Bend arc(double angle, double side, double gear, double radius) {
  const double amount = wrapped(side * gear * angle, -kRounding);
  return {gear * amount * radius, side * gear * amount};
}

/// The arc that turns by `angle` to one side, in whichever gear makes it shorter.
PRM_HD inline Bend short_arc(double angle, double side, double radius) {
  return {side * wrapped(angle) * radius, wrapped(angle)};
}

/// One kind of path that consists of an arc, a straight and an arc.
struct Word {
  /// The first four words drive forwards, and the next four in reverse.
  static constexpr int kForwards = 4;
  static constexpr int kAll = 8;

  PRM_HD static Word number(int k) {
    return {1.0 - (k & 2), 1.0 - 2 * (k & 1), 1.0 - 0.5 * (k & 4)};
  }

  double first_side = 1;
  double last_side = 1;
  double gear = 1;
};

/// A word's straight: the common tangent that leads from a turning circle of one pose to a turning
/// circle of the other. Its length is infinite if there is none. It is found without a branch, so
/// a loop over words can use vector instructions.
struct Tangent {
  PRM_HD static Tangent of(const Pose& a, const Pose& b, Word word, double radius) {
    const Pose from = a.moved(0, word.first_side * radius);
    const Pose to = b.moved(0, word.last_side * radius);
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double across = (word.last_side - word.first_side) * radius;
    const double squared = dx * dx + dy * dy - across * across;
    const bool is_one_circle = fabs(across) + fabs(squared) < kRounding * kRounding;
    const double length = word.gear * sqrt(squared < kRounding * kRounding ? 0 : squared);
    const double yaw = angle_of(length * dx + across * dy, length * dy - across * dx);
    return {squared < -kRounding * radius ? HUGE_VAL : length, is_one_circle ? a.yaw : yaw};
  }

  double length;
  double yaw;
};

/// The path that drives all three parts of a word in its gear.
PRM_HD inline Motion steady(const Pose& a, const Pose& b, Word word, Tangent line, double radius) {
  return {{arc(line.yaw - a.yaw, word.first_side, word.gear, radius),
           {line.length, 0},
           arc(b.yaw - line.yaw, word.last_side, word.gear, radius)}};
}

/// The path that drives each arc of a word in whichever gear makes it shorter.
PRM_HD inline Motion shunting(const Pose& a, const Pose& b, Word word, Tangent line,
                              double radius) {
  return {{short_arc(line.yaw - a.yaw, word.first_side, radius),
           {line.length, 0},
           short_arc(b.yaw - line.yaw, word.last_side, radius)}};
}

/// Turns on the spot towards the goal, drives there, and turns on the spot again.
PRM_HD inline Motion turn_drive_turn(const Pose& a, const Pose& b, double gear) {
  const Word word{1, 1, gear};
  return shunting(a, b, word, Tangent::of(a, b, word, 0), 0);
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
  double yaws[Word::kForwards];
  double straights[Word::kForwards];
  double lengths[Word::kForwards];
  for (int k = 0; k < Word::kForwards; ++k) {
    const Tangent line = Tangent::of(a, b, Word::number(k), radius);
    yaws[k] = line.yaw;
    straights[k] = line.length;
    lengths[k] = steady(a, b, Word::number(k), line, radius).length();
  }
  const auto shortest =
      static_cast<int>(std::min_element(lengths, lengths + Word::kForwards) - lengths);
  Motion best = steady(a, b, Word::number(shortest), {straights[shortest], yaws[shortest]}, radius);
  try_three_arcs(a, b, 1, radius, best);
  try_three_arcs(a, b, -1, radius, best);
  return best;
}

}  // namespace prm::steering
