#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/collision/vec.hpp"

/// The geometry of robots that move in straight lines, and when they collide. Times are in seconds.
namespace prm::fleet {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

/// An interval of time. The default one is empty.
struct Period {
  double begin = kForever;
  double end = -kForever;

  bool is_empty() const { return begin > end; }
  void include(double time) { *this = {std::min(begin, time), std::max(end, time)}; }
  Period widened(double by) const { return {begin - by, end + by}; }
};

/// A position in the world, and the time at which a robot is there. The robot moves at constant
/// speed from one milestone to the next.
struct Milestone {
  Vec place;
  double time = 0;
};
using Timeline = std::vector<Milestone>;

/// A straight motion at constant speed, or a stay in one place. Its positions are in ball space:
/// the world with heights scaled so that robots are balls (Chassis::in_ball_space).
struct Move {
  Vec from;
  Vec to;
  double begin = 0;
  double end = 0;  ///< Later than `begin`. Only a stay may last forever.
  /// A safety margin in time: other robots keep clear of each position of the move for this long
  /// before and after the robot is there.
  double headway = 0;

  bool is_stay() const { return from == to; }
  Vec velocity() const { return is_stay() ? Vec{} : (1 / (end - begin)) * (to - from); }
  /// The part of the move between two times, without a headway.
  Move part(double first, double last) const {
    return {from + (first - begin) * velocity(), from + (last - begin) * velocity(), first, last};
  }
};

/// The size and top speed that all robots of a fleet have in common.
struct Chassis {
  double radius_m = 0;
  /// Heights are multiplied by this, which turns a flat or tall robot into a ball. It is 0 in 2D.
  double z_scale = 1;
  double speed_m_s = 1;

  /// Two robots overlap if their centres are nearer than this. It is a little less than two radii,
  /// so that robots that only touch never count as overlapping.
  double reach_m() const { return 2 * radius_m * (1 - 1e-7); }
  Vec in_ball_space(Vec place) const { return {place.x, place.y, place.z * z_scale}; }
  /// The least headway, which is that at full speed.
  double headway() const { return radius_m / speed_m_s / 2; }
  /// Returns the move between two milestones. Its headway is the time in which the robot covers
  /// half a radius. That slack lets precedence.hpp turn a schedule into an order of short
  /// stretches.
  Move move(Milestone from, Milestone to) const;
};

/// A quick test by bounding boxes. If it is true, the moves never come within `reach_m` of each
/// other; if it is false, they may.
inline bool lie_apart(const Move& a, const Move& b, double reach_m) {
  const Vec apart = magnitudes(a.from + a.to - b.from - b.to) - magnitudes(a.to - a.from) -
                    magnitudes(b.to - b.from);
  return std::max({apart.x, apart.y, apart.z}) >= 2 * reach_m;
}

/// Returns the period during which the moving robot is within `reach_m` of the point.
Period when_near(const Move& move, Vec point, double reach_m);

/// Returns the departure times at which `own` would come within `reach_m` of `other`. `own` must
/// not be a stay. The caller adds the headways.
Period colliding_departures(const Move& own, const Move& other, double reach_m);

}  // namespace prm::fleet
