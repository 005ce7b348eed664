#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/collision/vec.hpp"
#include "kernels/model/cell_box.hpp"

// Axis-aligned boxes, and their distances to points and segments.

namespace prm {

/// A closed box.
struct Bounds {
  Vec low;
  Vec high;

  Vec nearest_to(Vec p) const {
    return {std::min(std::max(p.x, low.x), high.x), std::min(std::max(p.y, low.y), high.y),
            std::min(std::max(p.z, low.z), high.z)};
  }
  double distance_squared(Vec p) const {
    const Vec gap = p - nearest_to(p);
    return dot(gap, gap);
  }
  /// The largest `dot(direction, p)` over the points p of the box.
  double support(Vec direction) const {
    const Vec a = direction * low;
    const Vec b = direction * high;
    return std::max(a.x, b.x) + std::max(a.y, b.y) + std::max(a.z, b.z);
  }
};

/// A CellBox stored in half the bytes and indexed by axis. Both ends are included.
struct CellRange {
  std::uint16_t first[3];
  std::uint16_t last[3];

  static CellRange of(const CellBox& box) {
    const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
    return {{narrow(box.low.x), narrow(box.low.y), narrow(box.low.z)},
            {narrow(box.high.x), narrow(box.high.y), narrow(box.high.z)}};
  }
  CellBox cells() const { return {{first[0], first[1], first[2]}, {last[0], last[1], last[2]}}; }
  Bounds bounds(Vec cell) const {
    return {cell * Vec{1.0 * first[0], 1.0 * first[1], 1.0 * first[2]},
            cell * Vec{last[0] + 1.0, last[1] + 1.0, last[2] + 1.0}};
  }
};

/// Returns the least squared distance from the segment between `from` and `from + way` to the box.
/// The squared distance is convex along the segment, and its slope is linear between the planes of
/// the box's sides.
inline double segment_distance_squared(Vec from, Vec way, const Bounds& box) {
  const auto slope_at = [&](double t) {
    const Vec p = from + t * way;
    return dot(p - box.nearest_to(p), way);
  };
  double before = 0;
  double after = 1;
  double falling = slope_at(before);
  if (falling >= 0) return box.distance_squared(from);
  double rising = slope_at(after);
  if (rising <= 0) return box.distance_squared(from + way);
  const auto narrow = [&](double offset, double length) {
    if (length == 0) return;
    const double t = offset / length;
    if (t <= before || t >= after) return;
    const double slope = slope_at(t);
    (slope < 0 ? before : after) = t;
    (slope < 0 ? falling : rising) = slope;
  };
  for (int side = 0; side < 2; ++side) {
    const Vec offset = (side == 0 ? box.low : box.high) - from;
    narrow(offset.x, way.x);
    narrow(offset.y, way.y);
    narrow(offset.z, way.z);
  }
  return box.distance_squared(from +
                              (before + (after - before) * falling / (falling - rising)) * way);
}

/// The points that are closer than `radius` to a segment: the space that a moving ball sweeps.
class Capsule {
 public:
  Capsule(Vec a, Vec b, double radius)
      : from_(a),
        way_(b - a),
        middle_(a + b),
        size_(magnitudes(way_)),
        radius_squared_(radius * radius) {}

  /// A quick test by separating axes. False means that the capsule misses the box; true decides
  /// nothing.
  bool may_meet(const Bounds& box) const {
    // Every length is doubled, which spares the halving.
    const Vec offset = box.low + box.high - middle_;
    const Vec size = box.high - box.low;
    const Vec apart = magnitudes(offset) - size - size_;
    const Vec gap = apart + magnitudes(apart);
    if (dot(gap, gap) >= 16 * radius_squared_) return false;
    const auto beside = [&](int u, int v) {
      const double reach = fabs(offset[u] * way_[v] - offset[v] * way_[u]) -
                           (size[u] * size_[v] + size[v] * size_[u]);
      return reach * fabs(reach) > 4 * radius_squared_ * (way_[u] * way_[u] + way_[v] * way_[v]);
    };
    return !beside(0, 1) && (way_.z == 0 || !(beside(0, 2) || beside(1, 2)));
  }
  double distance_squared(const Bounds& box) const {
    return segment_distance_squared(from_, way_, box);
  }
  bool meets(const Bounds& box) const {
    return may_meet(box) && (crosses(box) || distance_squared(box) < radius_squared_);
  }

 private:
  /// Whether the segment itself meets the box, which is much cheaper to test than a distance. Its
  /// rounding error is far below the radius of even a point robot.
  bool crosses(const Bounds& box) const {
    const Vec offset = box.low + box.high - middle_;
    const Vec size = box.high - box.low;
    const Vec apart = magnitudes(offset) - size - size_;
    const auto passes = [&](int u, int v) {
      return fabs(offset[u] * way_[v] - offset[v] * way_[u]) <=
             size[u] * size_[v] + size[v] * size_[u];
    };
    return std::max({apart.x, apart.y, apart.z}) <= 0 && passes(0, 1) && passes(0, 2) &&
           passes(1, 2);
  }

  Vec from_;
  Vec way_;
  Vec middle_;
  Vec size_;
  double radius_squared_;
};

}  // namespace prm
