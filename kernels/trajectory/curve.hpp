#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

// The curves below are points at most `step_m` apart. These lie closer in a tight bend, so that the
// direction changes by only a few degrees at each. The line through them is legal.

/// Rounds each corner of a legal line with a parabola, as wide as stays legal.
Polyline as_curve(const Polyline& line, const FreeSpace& space, double step_m);

struct RoundedLine {
  Polyline points;
  /// For each step between two points, the segment of the first line that it follows.
  std::vector<std::size_t> segments;
};

/// The same, but passing within `near_m` of each corner, and otherwise keeping to the line.
RoundedLine with_round_corners(const Polyline& line, const FreeSpace& space, double step_m,
                               double near_m);

/// Bends the end of one curve and the start of the next, which meet, to a common direction. It
/// gives up none of the `spare_m` beyond the robot's radius that they keep there.
void round_joint(Polyline& before, Polyline& after, const FreeSpace& space, double step_m,
                 double spare_m);

}  // namespace prm
