#include "io/text/given_point.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

std::optional<double> parse_finite(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// A number without a sign, followed by the letter of a hemisphere.
std::optional<double> parse_degrees(std::string_view text, char positive, char negative) {
  if (!text.ends_with(positive) && !text.ends_with(negative)) return std::nullopt;
  const std::optional<double> value = parse_finite(trim(text.substr(0, text.size() - 1)));
  if (!value || std::signbit(*value)) return std::nullopt;
  return text.ends_with(positive) ? *value : -*value;
}

}  // namespace

std::optional<Point> GivenPoint::on(const Map& map) const {
  const bool is_flat = map.extent().nz == 1;
  if (in_degrees && !map.georeference) {
    throw Error(Failure::kInput,
                fmt::format("latitude and longitude are given, but {}", kPlaceTheMap));
  }
  if (!z && !is_flat) return std::nullopt;
  const double middle_z = map.geometry.centre({}).z;
  if (!in_degrees) return Point{x, y, z.value_or(middle_z)};
  if (!is_flat) return to_world({y, x, *z}, map);
  const Point at = to_world(y, x, map);
  return Point{at.x, at.y, middle_z};
}

std::optional<GivenPoint> parse_given_point(std::span<const std::string> fields) {
  if (fields.size() < 2 || fields.size() > 3) return std::nullopt;
  const std::optional<double> z = fields.size() == 3 ? parse_finite(fields[2]) : std::nullopt;
  if (fields.size() == 3 && !z) return std::nullopt;
  if (const auto x = parse_finite(fields[0]), y = parse_finite(fields[1]); x && y)
    return GivenPoint{*x, *y, z};
  const auto lat = parse_degrees(fields[0], 'N', 'S');
  const auto lon = parse_degrees(fields[1], 'E', 'W');
  if (lat && lon) return GivenPoint{*lon, *lat, z, true};
  return std::nullopt;
}

bool settle_unit(GivenPoint& point, const Map& map) {
  constexpr double kNearDeg = 0.2;
  const Place place{point.x, point.y};
  if (!map.georeference || point.in_degrees || !is_on_earth(place)) return false;
  if (!(degrees_from(map, place) < kNearDeg)) return false;
  if (map.locate({point.x, point.y, point.z.value_or(middle_of(map).z)})) return true;
  point = {place.lon_deg, place.lat_deg, point.z, true};
  return false;
}

Point place_row(const GivenPoint& point, const Map& map, std::int64_t line) {
  std::optional<Point> placed;
  try {
    placed = point.on(map);
  } catch (const Error& error) {
    reject_line(line, error.what());
  }
  if (placed) return *placed;
  reject_line(line, point.in_degrees ? "the map is 3D, so give alt as well: the height in the "
                                       "map's own datum, not above ground"
                                     : "the map is 3D, so give z as well");
}

}  // namespace prm
