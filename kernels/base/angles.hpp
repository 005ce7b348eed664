#pragma once

#include <cmath>

#include "kernels/base/host_device.hpp"

// Trigonometry that gives the same bits on every machine. The C library's functions differ between
// machines in the last bit, so these use series of their own.

namespace prm {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kFullTurn = 2 * kPi;

/// Wraps an angle into the range from `lowest` up to a full turn more.
PRM_HD inline double wrapped(double angle, double lowest = -kPi) {
  return angle - kFullTurn * floor((angle - lowest) * (1 / kFullTurn));
}

/// Like atan2(y, x), to 1e-14. It has no branch, so a loop over it can use vector instructions.
PRM_HD inline double angle_of(double x, double y) {
  const bool is_steep = fabs(y) > fabs(x);
  const double low = is_steep ? fabs(x) : fabs(y);
  const double high = is_steep ? fabs(y) : x == 0 ? 1 : fabs(x);
  // The series runs on what is left after the nearest sixteenth of a turn.
  const double sixteenths = (low > 0.2 * high ? 1.0 : 0.0) + (low > 0.67 * high ? 1.0 : 0.0);
  const double known = sixteenths == 1 ? 0.41421356237309505 : sixteenths / 2;
  const double t = (low - known * high) / (high + known * low);
  const double s = t * t;
  const double tail = 1.0 / 9 - s * (1.0 / 11 - s * (1.0 / 13 - s * (1.0 / 15 - s * (1.0 / 17))));
  double angle =
      sixteenths * (kPi / 8) + t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * tail))));
  angle = is_steep ? kPi / 2 - angle : angle;
  angle = x < 0 ? kPi - angle : angle;
  return y < 0 ? -angle : angle;
}

/// Taylor's series of the cosine for `kFirst` = 1, and of sin(x) / x for 2, in the square of x.
template <int kFirst, int kTerms, class Real>
PRM_HD Real taylor_series(Real squared) {
  if constexpr (kTerms == 0) {
    return 1;
  } else {
    constexpr Real kFactor = Real{1} / (kFirst * (kFirst + 1));
    return 1 - kFactor * squared * taylor_series<kFirst + 2, kTerms - 1>(squared);
  }
}

/// The sine and cosine of half an angle, and the chord of an arc that turns by the whole angle.
/// They are all that it takes to move along that arc.
template <class Real>
struct HalfAngle {
  static constexpr int kTerms = sizeof(Real) == 4 ? 5 : 10;

  /// The angle may be up to a full turn either way.
  PRM_HD explicit HalfAngle(Real angle) {
    const Real quarter = angle / 4;
    const Real quarter_cos = taylor_series<1, kTerms>(quarter * quarter);
    chord = taylor_series<2, kTerms>(quarter * quarter) * quarter_cos;
    cos = 2 * quarter_cos * quarter_cos - 1;
    sin = chord * 2 * quarter;
  }

  PRM_HD Real whole_cos() const { return cos * cos - sin * sin; }
  PRM_HD Real whole_sin() const { return 2 * cos * sin; }

  Real cos;
  Real sin;
  Real chord;  ///< The chord's length if the arc's is 1.
};

}  // namespace prm
