#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/model/map.hpp"

namespace prm {

enum class Unit { kUnstated, kMetres, kDegrees };

/// What a height counts from: the map's own zero, the ground below the point, or the ground at
/// home.
enum class Datum { kMap, kGround, kHome };

/// A position as the user wrote it. In degrees, x is the longitude, y the latitude and z the
/// altitude.
struct GivenPoint {
  double x = 0;
  double y = 0;
  std::optional<double> z;
  Unit unit = Unit::kUnstated;  ///< units.hpp settles it; until then it counts as metres.
  Datum datum = Datum::kMap;

  /// Without z, the point lies at the middle height of a 2D map; on a 3D map there is none. Without
  /// `home`, the point is home itself. Throws kInput for degrees that the map cannot take, and for
  /// a height above a ground that is not known.
  std::optional<Point> on(const Map& map, std::optional<Point> home = {}) const;
  /// The same, but that on a vehicle's map z is a yaw and stays one, or is NaN for any.
  std::optional<Point> place_on(const Map& map) const;
};

/// Two or three finite numbers: bare, in metres as in "1.5m", "2m", or in degrees with their
/// hemispheres, as in "47.39N", "8.54E".
std::optional<GivenPoint> parse_given_point(std::span<const std::string> fields);

/// Whether `z` lies above or below a 2D map.
bool leaves_layer(double z, const Map& map);

}  // namespace prm
