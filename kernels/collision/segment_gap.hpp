#pragma once

#include <algorithm>

#include "kernels/collision/vec.hpp"

// Squared distances to a segment, for comparisons that need no square root.

namespace prm {

/// The square of the distance from a point to the segment from `a` to `b`.
inline double squared_gap(Vec point, Vec a, Vec b) {
  const Vec way = b - a;
  const double along = dot(point - a, way);
  const double share = along > 0 ? std::min(along / dot(way, way), 1.0) : 0;
  const Vec off = point - a - share * way;
  return dot(off, off);
}

/// Whether the segment from `a` to `b` and that from `c` to `d` come nearer than `reach`.
inline bool come_within(double reach, Vec a, Vec b, Vec c, Vec d) {
  const auto is_near = [&](Vec point, Vec from, Vec to) {
    return squared_gap(point, from, to) < reach * reach;
  };
  const Vec normal = cross(b - a, d - c);
  const double share = dot(cross(c - a, d - c), normal) / dot(normal, normal);
  // Parallel segments give NaN, and are nearest at an end.
  return (share > 0 && share < 1 && is_near(between(a, b, share), c, d)) || is_near(a, c, d) ||
         is_near(b, c, d) || is_near(c, a, b) || is_near(d, a, b);
}

}  // namespace prm
