#pragma once

#include "kernels/backend/pose_job.hpp"

// steering::forwards for a GPU, whose doubles may be 64 times slower than its floats. Floats rule
// out the words that certainly are not the shortest, which mostly leaves one for the doubles. The
// path has the same bits as on a CPU.

namespace prm::cuda {

/// Bounds on the lengths of the forward words between two poses.
class RoughWords {
 public:
  __device__ RoughWords(const Pose& a, const Pose& b, double turning_radius) {
    const auto single = [](double value) { return static_cast<float>(value); };
    const float radius = single(turning_radius);
    const float apart_x = single(b.x - a.x);
    const float apart_y = single(b.y - a.y);
    const float size = radius + fabsf(apart_x) + fabsf(apart_y);
    // The circles of three arcs lie within four radii, and each pose one radius from its own.
    may_be_three_arcs_ = hypotf(apart_x, apart_y) < 6.01F * radius;
#pragma unroll
    for (int k = 0; k < steering::Word::kForwards; ++k) {
      const auto first = single(steering::Word::number(k).first_side);
      const auto last = single(steering::Word::number(k).last_side);
      const float dx = apart_x + radius * (first * single(a.sin) - last * single(b.sin));
      const float dy = apart_y + radius * (last * single(b.cos) - first * single(a.cos));
      const float across = (last - first) * radius;
      const float squared = dx * dx + dy * dy - across * across;
      // Where the straight is next to nothing, floats cannot tell its direction.
      if (const float doubt = kDoubt * size * size + kDoubt; squared < doubt) {
        least_[k] = squared < -doubt ? INFINITY : 0;
        continue;
      }
      const float straight = sqrtf(squared);
      const float yaw = atan2f(straight * dy - across * dx, straight * dx + across * dy);
      const auto arcs = [&](float error) {
        return turn_of(first * (yaw - single(a.yaw)) + error) +
               turn_of(last * (single(b.yaw) - yaw) + error);
      };
      // An arc that is within the error of none at all may also be a full turn.
      least_[k] = straight + radius * arcs(kDoubt) - 4 * kDoubt * size;
      most_ = fminf(most_, straight + radius * arcs(-kDoubt) + 4 * kDoubt * size);
    }
  }

  /// A bit for each word that may be the shortest.
  __device__ unsigned candidates() const {
    unsigned words = 0;
    for (int k = 0; k < steering::Word::kForwards; ++k) words |= unsigned{least_[k] <= most_} << k;
    return words;
  }
  __device__ bool may_be_three_arcs() const { return may_be_three_arcs_; }

 private:
  /// A safe bound on the floats' error: relative for lengths, and in radians for angles.
  static constexpr float kDoubt = 1e-3F;
  static constexpr auto kTurn = static_cast<float>(kFullTurn);

  __device__ static float turn_of(float angle) { return angle - kTurn * floorf(angle / kTurn); }

  float least_[steering::Word::kForwards];
  float most_ = INFINITY;
  bool may_be_three_arcs_;
};

__device__ inline Motion forwards(const Pose& a, const Pose& b, double radius) {
  if (radius == 0) return steering::turn_drive_turn(a, b, 1);
  const RoughWords rough(a, b, radius);
  Motion best{{Bend{HUGE_VAL, 0}}};
  for (unsigned words = rough.candidates(); words != 0; words &= words - 1) {
    const steering::Word word = steering::Word::number(__ffs(static_cast<int>(words)) - 1);
    const Motion motion =
        steering::steady(a, b, word, steering::Tangent::of(a, b, word, radius), radius);
    if (motion.length() < best.length()) best = motion;
  }
  if (!rough.may_be_three_arcs()) return best;
  steering::try_three_arcs(a, b, 1, radius, best);
  steering::try_three_arcs(a, b, -1, radius, best);
  return best;
}

/// PosePaths::path.
__device__ inline Motion path_of(const PosePaths& paths, std::int32_t from, std::int32_t to) {
  return from == to ? Motion{} : forwards(paths.poses[from], paths.poses[to], paths.turning_radius);
}

}  // namespace prm::cuda
