#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

// Rounds the corners of a polyline into a smooth curve. A curve is a list of points at most
// `step_m` apart. They lie closer in a tight bend, so that the direction changes by only a few
// degrees at each. The line through them is legal (see FreeSpace).

/// Rounds each corner of a legal line with a parabola, as wide as stays legal.
Polyline as_curve(const Polyline& line, const FreeSpace& space, double step_m);

struct RoundedLine {
  Polyline points;
  /// For each step between two points, the segment of the original line that it follows.
  std::vector<std::size_t> segments;
};

/// Like as_curve(), but the curve passes within `near_m` of each corner, and otherwise keeps to the
/// line.
RoundedLine with_round_corners(const Polyline& line, const FreeSpace& space, double step_m,
                               double near_m);

/// Bends the end of one curve and the start of the next, which meet, to a common direction. It
/// gives up none of the `spare_m` beyond the robot's radius that they keep there.
void round_joint(Polyline& before, Polyline& after, const FreeSpace& space, double step_m,
                 double spare_m);

}  // namespace prm
