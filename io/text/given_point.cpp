#include "io/text/given_point.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// A finite number that ends with the suffix, which may be empty.
std::optional<double> parse_suffixed(std::string_view text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return std::nullopt;
  const std::optional<double> value =
      parse_number(trim(text.substr(0, text.size() - suffix.size())));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// A number without a sign, followed by the letter of a hemisphere.
std::optional<double> parse_degrees(std::string_view text, std::string_view positive,
                                    std::string_view negative) {
  const bool is_negative = text.ends_with(negative);
  const std::optional<double> value = parse_suffixed(text, is_negative ? negative : positive);
  if (!value || std::signbit(*value)) return std::nullopt;
  return is_negative ? -*value : *value;
}

double ground_below(Point at, const Map& map) {
  if (const std::optional<double> z = ground_under(map, at)) return *z;
  throw Error(Failure::kInput,
              fmt::format("a height counts from the ground at {}, {}, which the map does not have; "
                          "give heights in the map's own datum, as z or alt",
                          at.x, at.y));
}

Point above_ground(const GivenPoint& point, const Map& map, std::optional<Point> home) {
  const bool is_from_home = point.datum == Datum::kHome && home;
  const auto lifted = [&](Point at) {
    // A point beside the map is outside it at any height.
    const bool has_ground = is_from_home || column_under(map, at);
    const double base_z = has_ground ? ground_below(is_from_home ? *home : at, map) : 0;
    return Point{at.x, at.y, base_z + *point.z};
  };
  if (point.unit != Unit::kDegrees) return lifted({point.x, point.y});
  // Away from an anchor the vertical leans, so x and y depend a little on the height.
  const double alt_m = to_place(lifted(to_world(point.y, point.x, map)), map.georeference).alt_m;
  return lifted(to_world({point.y, point.x, alt_m}, map));
}

}  // namespace

std::optional<Point> GivenPoint::on(const Map& map, std::optional<Point> home) const {
  const bool is_flat = map.extent().nz == 1;
  if (unit == Unit::kDegrees && !map.georeference) {
    throw Error(Failure::kInput,
                fmt::format("latitude and longitude are given, but {}", kPlaceTheMap));
  }
  if (!z && !is_flat) return std::nullopt;
  if (datum != Datum::kMap && !is_flat) return above_ground(*this, map, home);
  const double middle_z = map.geometry.centre({}).z;
  if (unit != Unit::kDegrees) return Point{x, y, z && datum == Datum::kMap ? *z : middle_z};
  if (!is_flat) return to_world({y, x, *z}, map);
  const Point at = to_world(y, x, map);
  return Point{at.x, at.y, middle_z};
}

std::optional<Point> GivenPoint::place_on(const Map& map) const {
  std::optional<Point> place = on(map);
  if (place && map.has_poses) place->z = z.value_or(NAN);
  return place;
}

std::optional<GivenPoint> parse_given_point(std::span<const std::string> fields) {
  if (fields.size() < 2 || fields.size() > 3) return std::nullopt;
  std::optional<double> z;
  if (fields.size() == 3) {
    z = parse_suffixed(fields[2], fields[2].ends_with('m') ? "m" : "");
    if (!z) return std::nullopt;
  }
  for (const auto& [suffix, unit] :
       {std::pair{"", Unit::kUnstated}, std::pair{"m", Unit::kMetres}}) {
    const auto x = parse_suffixed(fields[0], suffix);
    const auto y = parse_suffixed(fields[1], suffix);
    if (x && y) return GivenPoint{*x, *y, z, unit};
  }
  const auto lat = parse_degrees(fields[0], "N", "S");
  const auto lon = parse_degrees(fields[1], "E", "W");
  if (lat && lon) return GivenPoint{*lon, *lat, z, Unit::kDegrees};
  return std::nullopt;
}

bool leaves_layer(double z, const Map& map) {
  const Point middle = map.geometry.centre({});
  return map.extent().nz == 1 && !map.locate({middle.x, middle.y, z});
}

}  // namespace prm
