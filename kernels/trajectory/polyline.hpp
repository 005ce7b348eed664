#pragma once

#include "kernels/collision/free_space.hpp"

// Measures, simplifies and shortens polylines.

namespace prm {

Vec nearest_on_segment(Vec p, Vec a, Vec b);
/// The horizontal unit vector to the left of `way`, or the x axis if `way` is vertical.
Vec level_normal(Vec way);

double length_of(std::span<const Vec> line);
double length_of(std::span<const Point> points);

// The next three keep a line's ends, and make no segment that is not legal.

/// Removes each turn whose neighbours see each other.
Polyline without_needless_turns(const Polyline& line, const FreeSpace& space);

/// Removes the points that lie within `tolerance_m` of what is left (Douglas and Peucker).
Polyline simplified(const Polyline& line, const FreeSpace& space, double tolerance_m);

/// Shortens a line by moving each turn along each axis, as the obstacles' edges run. It works in 2D
/// and 3D, but the result is only near the shortest line that passes the obstacles in the same way.
Polyline tightened(Polyline line, const FreeSpace& space);

}  // namespace prm
