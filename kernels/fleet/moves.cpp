#include "kernels/fleet/moves.hpp"

#include <cmath>

namespace prm::fleet {
namespace {

/// The times from `first` to `last` at which `offset + time * velocity` is shorter than the reach.
Period chord(Vec offset, Vec velocity, double reach_m, double first, double last) {
  const double speed2 = dot(velocity, velocity);
  if (speed2 == 0) return dot(offset, offset) < reach_m * reach_m ? Period{first, last} : Period{};
  const double nearest = -dot(offset, velocity) / speed2;
  const Vec miss = offset + nearest * velocity;
  const double inside = reach_m * reach_m - dot(miss, miss);
  if (inside <= 0) return {};
  const double half = std::sqrt(inside / speed2);
  const Period within{std::max(nearest - half, first), std::min(nearest + half, last)};
  return within.is_empty() ? Period{} : within;
}

}  // namespace

Move Chassis::move(Milestone from, Milestone to) const {
  const double length_m = norm(to.place - from.place);
  const double own = length_m > 0 ? radius_m / 2 * (to.time - from.time) / length_m : 0;
  return {in_ball_space(from.place), in_ball_space(to.place), from.time, to.time,
          std::max(own, headway())};
}

Period when_near(const Move& move, Vec point, double reach_m) {
  const Period since = chord(move.from - point, move.velocity(), reach_m, 0, move.end - move.begin);
  return {move.begin + since.begin, move.begin + since.end};
}

// Let s and r be the times since each move began. The pairs (s, r) at which the two are too near
// fill an ellipse, which is cut to the rectangle of their durations. A departure at r - s after the
// other's collides, so the extremes of r - s are wanted: on the rectangle's sides, or at a tangent.
Period colliding_departures(const Move& own, const Move& other, double reach_m) {
  if (lie_apart(own, other, reach_m)) return {};
  const double own_s = own.end - own.begin;
  const double other_s = other.end - other.begin;
  const Vec u = own.velocity();
  const Vec w = other.velocity();
  const Vec offset = own.from - other.from;
  if (other.is_stay()) {
    const Period s = chord(offset, u, reach_m, 0, own_s);
    return s.is_empty() ? s : Period{other.begin - s.end, other.end - s.begin};
  }

  Period lags;
  const auto include = [&](Period side, double sign, double shift) {
    if (side.is_empty()) return;
    lags.include(shift + sign * side.begin);
    lags.include(shift + sign * side.end);
  };
  include(chord(offset, u, reach_m, 0, own_s), -1, 0);
  include(chord(own.from - other.to, u, reach_m, 0, own_s), -1, other_s);
  include(chord(other.from - own.from, w, reach_m, 0, other_s), 1, 0);
  include(chord(other.from - own.to, w, reach_m, 0, other_s), 1, -own_s);
  if (const Vec v = u - w; dot(v, v) > 0) {
    const auto across = [&](Vec a) { return a - (dot(a, v) / dot(v, v)) * v; };
    const Period tangents = chord(-1 * across(offset), across(w), reach_m, -own_s, other_s);
    for (const double lag : {tangents.begin, tangents.end}) {
      const double s = -dot(offset - lag * w, v) / dot(v, v);
      if (!tangents.is_empty() && s >= 0 && s <= own_s && s + lag >= 0 && s + lag <= other_s)
        lags.include(lag);
    }
  }
  return {other.begin + lags.begin, other.begin + lags.end};
}

}  // namespace prm::fleet
