#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

Vec nearest_on_segment(Vec p, Vec a, Vec b);
/// The level direction to the left of a way; for one straight up or down, the x axis.
Vec level_normal(Vec way);

double length_of(std::span<const Vec> line);
double length_of(std::span<const Point> points);

// The next three keep a line's ends, and make no segment that is not legal.

/// Without the turns whose neighbours see each other.
Polyline without_needless_turns(const Polyline& line, const FreeSpace& space);

/// Without the points that lie within `tolerance_m` of what is left (Douglas and Peucker).
Polyline simplified(const Polyline& line, const FreeSpace& space, double tolerance_m);

/// Shorter, by moving each turn along each axis, as the obstacles' edges run. Any map will do,
/// but the result is only near the shortest line of its kind.
Polyline tightened(Polyline line, const FreeSpace& space);

}  // namespace prm
