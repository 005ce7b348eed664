#pragma once

#include <span>

#include "kernels/model/geometry.hpp"

// Polygons seen from above: no z counts here. The last corner joins the first.

namespace prm {

/// Positive if `c` lies to the left of the line from `a` to `b`, and 0 if it lies on that line.
double leftness(Point a, Point b, Point c);
/// Twice the area, which is positive if the corners run anticlockwise.
double twice_the_area(std::span<const Point> polygon);
/// Whether the polygon has an area, and its sides meet only at their common corners.
bool is_simple_polygon(std::span<const Point> polygon);
/// Whether a ray from the point crosses an odd number of sides. On a side, either answer may come.
bool encloses(std::span<const Point> polygon, Point point);

}  // namespace prm
