#pragma once

#include <algorithm>

#include "kernels/collision/vec.hpp"
#include "kernels/model/geometry.hpp"

namespace prm {

/// The shape of a round robot at its true size. Space is stretched so that an ellipsoid becomes a
/// ball: a place is legal when, stretched, it lies at least `radius` from every blocked box.
struct Ball {
  /// A distance below this many cells counts as touching, so even a point robot has this size.
  static constexpr double kTouching = 1e-8;
  /// No half-axis counts as less than this share of the other, or rounding would drown it.
  static constexpr double kFlattest = 1e-4;
  /// A distance that falls short of the radius by no more than this share counts as the radius.
  static constexpr double kTolerance = 1e-9;

  Vec stretch;  ///< The scale per axis: at most 1, and 1 along the robot's shortest axis.
  Vec cell;     ///< A cell's sides, stretched.
  double radius = 0;

  static Ball of(double radius_m, double vertical_radius_m, Vec cell_m) {
    const double thinnest = std::max(kTouching * std::min(cell_m.x, cell_m.y),
                                     kFlattest * std::max(radius_m, vertical_radius_m));
    const double flat = std::max(radius_m, thinnest);
    const double tall = std::max(vertical_radius_m, thinnest);
    const double least = std::min(flat, tall);
    const Vec stretch{least / flat, least / flat, least / tall};
    return {stretch, stretch * cell_m, least * (1 - kTolerance)};
  }
};

}  // namespace prm
