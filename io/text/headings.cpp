#include "io/text/headings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "io/text/points.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// None for an empty field. The bounds hold once it is multiplied by its unit.
std::optional<double> number_within(const std::string& field, double unit, double low, double high,
                                    std::string_view what, const RowFacts& row) {
  if (field.empty() || lower_case(field) == "nan") return std::nullopt;
  const double value = parse_number(field).value_or(NAN);
  if (value * unit >= low && value * unit <= high) return value;
  row.reject(fmt::format("{} is no {}; give a number from {:.6g} to {:.6g}, or leave it empty",
                         excerpt(field), what, low / unit, high / unit));
}

/// From 0 up to 360. The rounding makes 1.5708 rad a right angle, and the same on every machine.
double tidy_heading(double degrees) {
  const double hundredths = std::fmod(std::round(degrees * 100), 36'000);
  return (hundredths + (hundredths < 0 ? 36'000 : 0)) / 100;
}

/// How far true east is turned from the world's x axis towards its y axis.
double east_deg(const Map& map) {
  const Place middle = to_place(middle_of(map), map.georeference);
  const Point east = east_at(middle.lat_deg, middle.lon_deg, map);
  return std::atan2(east.y, east.x) * kDegreesPerRadian;
}

/// Whether the angle is clockwise from north, whatever its unit.
bool is_by_compass(const TableRow& row, const Map& map) {
  const HeadingStyle::Word word = row.heading_style.word;
  return word == HeadingStyle::kBearing || (word == HeadingStyle::kHeading && map.georeference);
}

double degrees_per_unit(const TableRow& row, bool exceeds_a_turn, const Map& map) {
  if (row.heading_style.unit_deg) return *row.heading_style.unit_deg;
  if (is_by_compass(row, map) || exceeds_a_turn) return 1;
  if (row.unit == Unit::kDegrees && !row.heading_style.is_from_ros) {
    row.reject(
        "beside lat and lon, a yaw could be degrees from north or radians from east; title it "
        "heading for the first, or yaw (rad) for the second");
  }
  return kDegreesPerRadian;
}

void set_heading(Waypoint& waypoint, const TableRow& row, double unit_deg, const Map& map) {
  constexpr double kLargestDeg = 360.5;  // 6.29 rad is a full turn as people round it.
  const double given =
      *number_within(row.heading, unit_deg, -kLargestDeg, kLargestDeg, "heading", row);
  const double degrees = given * unit_deg;
  const bool is_placed_in_degrees = row.unit == Unit::kDegrees;
  const bool is_in_radians = unit_deg == kDegreesPerRadian;
  if (is_by_compass(row, map) || (is_placed_in_degrees && !is_in_radians)) {
    if (map.georeference) {
      waypoint.heading_deg = unit_deg == 1 ? degrees : tidy_heading(degrees);
    } else {
      waypoint.yaw_rad = (90 - degrees) / kDegreesPerRadian;
    }
  } else if (is_placed_in_degrees) {
    waypoint.heading_deg = tidy_heading(90 - degrees);
  } else {
    waypoint.yaw_rad = is_in_radians ? given : degrees / kDegreesPerRadian;
    if (map.georeference) waypoint.heading_deg = tidy_heading(90 - degrees + east_deg(map));
  }
}

bool has_heading(const TableRow& row) {
  return !row.heading.empty() && lower_case(row.heading) != "nan";
}

}  // namespace

double yaw_in_row(const TableRow& row, const Map& map) {
  if (!has_heading(row)) return NAN;
  const double unit_deg = degrees_per_unit(row, false, map);
  if (unit_deg == kDegreesPerRadian &&
      std::abs(parse_number(row.heading).value_or(0)) > limits::kYawRad) {
    row.reject(fmt::format(
        "the yaw {} is more than a full turn; give it in radians, or title its column yaw_deg",
        excerpt(row.heading)));
  }
  Waypoint given;
  set_heading(given, row, unit_deg, map);
  const double yaw = given.yaw_rad ? *given.yaw_rad
                                   : (90 - *given.heading_deg + east_deg(map)) / kDegreesPerRadian;
  return std::abs(yaw) > limits::kYawRad ? std::remainder(yaw, 2 * std::numbers::pi) : yaw;
}

void set_headings(std::span<Waypoint> waypoints, std::span<const TableRow> rows, const Map& map,
                  const Monitor& monitor) {
  const auto beyond_a_turn = std::ranges::find_if(rows, [](const TableRow& row) {
    return std::abs(parse_number(row.heading).value_or(0)) > 2 * std::numbers::pi + 0.02;
  });
  const bool exceeds_a_turn = beyond_a_turn != rows.end();
  if (exceeds_a_turn && !beyond_a_turn->heading_style.unit_deg &&
      !is_by_compass(*beyond_a_turn, map)) {
    monitor.note(fmt::format("{} is more than a turn in radians, so the angles are degrees",
                             excerpt(beyond_a_turn->heading)));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!has_heading(rows[i])) continue;
    set_heading(waypoints[i], rows[i], degrees_per_unit(rows[i], exceeds_a_turn, map), map);
  }
}

void set_holds(std::span<Waypoint> waypoints, std::span<const TableRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double unit_s = rows[i].hold_unit_s;
    const auto hold = number_within(rows[i].hold, unit_s, 0, kLongestHoldS, "hold", rows[i]);
    if (hold) waypoints[i].hold_s = *hold * unit_s;
  }
}

}  // namespace prm
