#pragma once

#include <array>

#include "kernels/motion/pose.hpp"

namespace prm {

/// A steady motion from a pose, in floats. It may slide sideways, which no vehicle does, but a
/// route that is being checked may.
struct Glide {
  struct Place {
    float x;
    float y;
  };

  PRM_HD static Glide of(const Pose& from, Bend bend, double sideways = 0) {
    const auto single = [](double value) { return static_cast<float>(value); };
    return {single(from.x),      single(from.y),   single(from.cos), single(from.sin),
            single(bend.length), single(sideways), single(bend.turn)};
  }

  PRM_HD bool moves() const { return ahead != 0 || left != 0 || turn != 0; }
  /// The velocity of a point of the body, in the body's frame. Its length is the distance that the
  /// point travels in the whole motion.
  PRM_HD Place velocity(Place point) const {
    return {ahead - turn * point.y, left + turn * point.x};
  }
  PRM_HD float speed(Place point) const {
    const Place way = velocity(point);
    return sqrtf(way.x * way.x + way.y * way.y);
  }
  /// Where a point of the body is once that share of the motion is done. It has moved along the
  /// chord of its own arc.
  PRM_HD Place place(Place point, float share) const {
    Place way = velocity(point);
    if (turn != 0) {
      const HalfAngle<float> half(share * turn);
      way = {half.cos * way.x - half.sin * way.y, half.sin * way.x + half.cos * way.y};
      share *= half.chord;
    }
    const Place moved{point.x + share * way.x, point.y + share * way.y};
    return {x + (cos * moved.x - sin * moved.y), y + (sin * moved.x + cos * moved.y)};
  }

  /// The pose at the start.
  float x, y, cos, sin;
  /// The movement in the body's frame.
  float ahead, left, turn;
};

/// The three bends of a local path.
using Glides = std::array<Glide, 3>;

PRM_HD inline Glides glides_of(const Pose& from, const Motion& motion) {
  const Pose second = from.after(motion.bends[0]);
  return {Glide::of(from, motion.bends[0]), Glide::of(second, motion.bends[1]),
          Glide::of(second.after(motion.bends[1]), motion.bends[2])};
}

}  // namespace prm
