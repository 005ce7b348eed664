#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/model/map.hpp"

namespace prm {

/// A position as the user wrote it.
struct GivenPoint {
  double x = 0;
  double y = 0;
  std::optional<double> z;
  bool in_degrees = false;  ///< x is the longitude, y the latitude and z the altitude.

  /// Without z, the point lies at the middle height of a 2D map; on a 3D map there is none.
  /// Throws kInput for degrees that the map cannot take.
  std::optional<Point> on(const Map& map) const;
};

/// Two or three finite numbers: metres, or degrees with their hemispheres, as in "47.39N", "8.54E".
std::optional<GivenPoint> parse_given_point(std::span<const std::string> fields);

/// For numbers that nothing names. They are metres, unless that puts them outside the map while as
/// latitude and longitude they are near it. Returns true if they stay metres but could be either.
bool settle_unit(GivenPoint& point, const Map& map);

/// What to warn of then.
inline constexpr std::string_view kReadAsMetres =
    "is read as metres, but looks like degrees; for those, give a table the header lat,lon,alt, "
    "and write a point as 47.39N,8.54E,ALT";

/// `on`, for a row of a file. Throws kInput naming the line.
Point place_row(const GivenPoint& point, const Map& map, std::int64_t line);

}  // namespace prm
