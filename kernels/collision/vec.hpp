#pragma once

#include <cmath>

#include "kernels/base/host_device.hpp"
#include "kernels/model/geometry.hpp"

namespace prm {

/// A place or a direction along the map's own axes, from the outer corner of cell (0, 0, 0).
/// A Point lies in the world instead.
struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  PRM_HD double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  PRM_HD double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  PRM_HD friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  PRM_HD friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  PRM_HD friend Vec operator*(double k, Vec a) { return {k * a.x, k * a.y, k * a.z}; }
  /// Axis by axis.
  PRM_HD friend Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  PRM_HD friend Vec operator/(Vec a, Vec b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  friend bool operator==(Vec, Vec) = default;

  PRM_HD friend double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  PRM_HD friend double norm(Vec a) { return sqrt(dot(a, a)); }
  PRM_HD friend Vec cross(Vec a, Vec b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  PRM_HD friend Vec magnitudes(Vec a) { return {fabs(a.x), fabs(a.y), fabs(a.z)}; }
  /// The zero vector stays as it is.
  PRM_HD friend Vec unit(Vec a) {
    const double length = norm(a);
    return length > 0 ? (1 / length) * a : a;
  }
  PRM_HD friend Vec between(Vec a, Vec b, double share) { return a + share * (b - a); }
};

/// These two keep the numbers, for arithmetic on points. They do not change the frame.
inline Vec as_vec(Point point) {
  return {point.x, point.y, point.z};
}
inline Point as_point(Vec place) {
  return {place.x, place.y, place.z};
}

}  // namespace prm
