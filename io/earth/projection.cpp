#include "io/earth/projection.hpp"

#include <GeographicLib/LocalCartesian.hpp>
#include <GeographicLib/TransverseMercator.hpp>
#include <fmt/core.h>

#include <cmath>

#include "kernels/base/error.hpp"

namespace prm {
namespace {

using GeographicLib::LocalCartesian;
using GeographicLib::Math;
using GeographicLib::TransverseMercator;

/// Both projections are sound well beyond this, but fold over on the far side of the Earth.
constexpr double kFarthestDeg = 20;

/// Unlike GeographicLib's UTMUPS, this goes on past the zone's edges and the equator.
struct UtmZone {
  explicit UtmZone(std::int32_t crs)
      : meridian_deg(6 * (crs % 100) - 183), false_northing_m(crs > 32700 ? 1e7 : 0) {}

  /// Returns the scale.
  double reverse(Point world, Place& place) const {
    double convergence_deg = 0;
    double scale = 1;
    TransverseMercator::UTM().Reverse(meridian_deg, world.x - kFalseEastingM,
                                      world.y - false_northing_m, place.lat_deg, place.lon_deg,
                                      convergence_deg, scale);
    place.alt_m = world.z;
    return scale;
  }

  Point forward(Place place) const {
    Point at;
    TransverseMercator::UTM().Forward(meridian_deg, place.lat_deg, place.lon_deg, at.x, at.y);
    return {at.x + kFalseEastingM, at.y + false_northing_m, place.alt_m};
  }

  static constexpr double kFalseEastingM = 5e5;
  double meridian_deg;
  double false_northing_m;
};

LocalCartesian frame_at(Place anchor) {
  return {anchor.lat_deg, anchor.lon_deg, anchor.alt_m};
}

/// Adding 0 turns -0 into 0.
double rounded(double value, double steps_per_unit) {
  return std::round(value * steps_per_unit) / steps_per_unit + 0.0;
}

}  // namespace

bool is_on_earth(Place place) {
  return std::abs(place.lat_deg) <= 90 && std::abs(place.lon_deg) <= 180;
}

Point middle_of(const Map& map) {
  const auto [nx, ny, nz] = map.extent();
  return map.geometry.to_world({nx / 2.0, ny / 2.0, nz / 2.0});
}

Point to_world(Place place, const Map& map) {
  constexpr double kHighestM = 1e9;
  if (!is_on_earth(place) || !(degrees_from(map, place) <= kFarthestDeg) ||
      !(std::abs(place.alt_m) <= kHighestM)) {
    const Place middle = to_place(middle_of(map), map.georeference);
    throw Error(Failure::kInput,
                fmt::format("latitude {}, longitude {} is nowhere near the map, at {:.5f}, {:.5f}; "
                            "see that the two are not swapped, and check their signs",
                            place.lat_deg, place.lon_deg, middle.lat_deg, middle.lon_deg));
  }
  Point at;
  if (const auto anchor = map.georeference.anchor) {
    frame_at(*anchor).Forward(place.lat_deg, place.lon_deg, place.alt_m, at.x, at.y, at.z);
  } else {
    at = UtmZone(*map.georeference.crs).forward(place);
  }
  return {rounded(at.x, 1e3), rounded(at.y, 1e3), rounded(at.z, 1e3)};
}

Point to_world(double lat_deg, double lon_deg, const Map& map) {
  const double level_m = map.georeference.anchor.value_or(Place{}).alt_m;
  const Point at = to_world({lat_deg, lon_deg, level_m}, map);
  return {at.x, at.y, 0};
}

Place to_place(Point world, const Georeference& georeference) {
  Place place;
  if (const auto anchor = georeference.anchor) {
    frame_at(*anchor).Reverse(world.x, world.y, world.z, place.lat_deg, place.lon_deg, place.alt_m);
  } else {
    UtmZone(*georeference.crs).reverse(world, place);
  }
  return {rounded(place.lat_deg, 1e9), rounded(place.lon_deg, 1e9), rounded(place.alt_m, 1e4)};
}

Point east_at(double lat_deg, double lon_deg, const Map& map) {
  constexpr double kStepDeg = 0.01;
  const Point west = to_world(lat_deg, std::remainder(lon_deg - kStepDeg, 360), map);
  const Point east = to_world(lat_deg, std::remainder(lon_deg + kStepDeg, 360), map);
  const double length_m = distance(west, east);
  if (length_m == 0) return {1, 0};  // A pole has no east.
  return {(east.x - west.x) / length_m, (east.y - west.y) / length_m};
}

double degrees_from(const Map& map, Place place) {
  const Place middle = to_place(middle_of(map), map.georeference);
  return std::hypot(place.lat_deg - middle.lat_deg,
                    Math::AngDiff(middle.lon_deg, place.lon_deg) * Math::cosd(middle.lat_deg));
}

double scale_at(Point world, const Georeference& georeference) {
  Place unused;
  return georeference.crs ? rounded(UtmZone(*georeference.crs).reverse(world, unused), 1e8) : 1;
}

}  // namespace prm
