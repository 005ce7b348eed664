#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/collision/vec.hpp"

/// When robots that move in straight lines meet. All times are in seconds.
namespace prm::fleet {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

/// A span of time, which is empty at first.
struct Period {
  double begin = kForever;
  double end = -kForever;

  bool is_empty() const { return begin > end; }
  void include(double time) { *this = {std::min(begin, time), std::max(end, time)}; }
  Period widened(double by) const { return {begin - by, end + by}; }
};

/// A place of the world that a robot passes, and when. It moves evenly from one to the next.
struct Milestone {
  Vec place;
  double time = 0;
};
using Timeline = std::vector<Milestone>;

/// A straight motion at one speed, or a stay, in the space in which robots are balls.
struct Move {
  Vec from;
  Vec to;
  double begin = 0;
  double end = 0;  ///< Later than `begin`. Only a stay may last forever.
  /// Others keep clear of each of its places for so long before and after it is there.
  double headway = 0;

  bool is_stay() const { return from == to; }
  Vec velocity() const { return is_stay() ? Vec{} : (1 / (end - begin)) * (to - from); }
  Move part(double first, double last) const {
    return {from + (first - begin) * velocity(), from + (last - begin) * velocity(), first, last};
  }
};

/// What all robots of a fleet have in common.
struct Chassis {
  double radius_m = 0;
  /// Heights are multiplied by this, which makes a ball of a flat or tall robot.
  double z_scale = 1;
  double speed_m_s = 1;

  /// Centres that are nearer than this overlap. Robots may touch, whatever the rounding.
  double reach_m() const { return 2 * radius_m * (1 - 1e-7); }
  Vec in_ball_space(Vec place) const { return {place.x, place.y, place.z * z_scale}; }
  /// The least headway, which is that at full speed.
  double headway() const { return radius_m / speed_m_s / 2; }
  /// Its headway is the time that it takes for half a radius. That slack is what lets a schedule be
  /// put as an order of short stretches (precedence.hpp).
  Move move(Milestone from, Milestone to) const;
};

/// A quick test by their boxes, which is true of most moves that never come within `reach_m`.
inline bool lie_apart(const Move& a, const Move& b, double reach_m) {
  const Vec apart = magnitudes(a.from + a.to - b.from - b.to) - magnitudes(a.to - a.from) -
                    magnitudes(b.to - b.from);
  return std::max({apart.x, apart.y, apart.z}) >= 2 * reach_m;
}

/// When the move is within `reach_m` of the point.
Period when_near(const Move& move, Vec point, double reach_m);

/// The times at which `own`, which is no stay, must not begin, since it would then come within
/// `reach_m` of the other. Headways are left to the caller.
Period colliding_departures(const Move& own, const Move& other, double reach_m);

}  // namespace prm::fleet
