#pragma once

#include <algorithm>

#include "kernels/collision/vec.hpp"

namespace prm {

/// The square of the distance from a point to the segment from `a` to `b`.
inline double squared_gap(Vec point, Vec a, Vec b) {
  const Vec way = b - a;
  const double along = dot(point - a, way);
  const double share = along > 0 ? std::min(along / dot(way, way), 1.0) : 0;
  const Vec off = point - a - share * way;
  return dot(off, off);
}

/// The square of the least distance between the segment from `a` to `b` and that from `c` to `d`.
inline double squared_gap(Vec a, Vec b, Vec c, Vec d) {
  const double at_an_end = std::min(
      {squared_gap(a, c, d), squared_gap(b, c, d), squared_gap(c, a, b), squared_gap(d, a, b)});
  const Vec normal = cross(b - a, d - c);
  const double share = dot(cross(c - a, d - c), normal) / dot(normal, normal);
  // Parallel segments give NaN, and are nearest at an end.
  return share > 0 && share < 1 ? std::min(at_an_end, squared_gap(between(a, b, share), c, d))
                                : at_an_end;
}

}  // namespace prm
