#include "io/text/units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "io/text/titles.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// For a point in degrees. A map of 100 km lies within a degree of its middle.
bool is_near_map(const GivenPoint& point, const Map& map) {
  constexpr double kNearDeg = 1;
  const Place place{point.y, point.x};
  return is_on_earth(place) && degrees_from(map, place) <= kNearDeg;
}

std::size_t count_near(std::span<const GivenPoint> points, Reading reading, const Map& map) {
  return std::ranges::count_if(
      points, [&](const GivenPoint& point) { return is_near_map(read_as(point, reading), map); });
}

bool lies_on_map_in_metres(const GivenPoint& point, const Map& map) {
  const bool has_z = point.z && point.datum == Datum::kMap && map.extent().nz > 1;
  return map.locate({point.x, point.y, has_z ? *point.z : middle_of(map).z}).has_value();
}

/// Heights do not count, since a wrong one makes degrees no less likely. Nor does a point that is
/// the same in both readings, as 0,0 is with an anchor at 0,0.
bool lies_on_map_in_degrees(const GivenPoint& bare, Reading reading, const Map& map) {
  const GivenPoint point = read_as(bare, reading);
  if (!is_near_map(point, map)) return false;
  const Point at = to_world(point.y, point.x, map);
  return column_under(map, at) && distance(at, {bare.x, bare.y}) > kDegreesRoundingM;
}

Reading choose_reading(const GivenPoint& example, const LiesOnMap& lies_on_map,
                       std::string_view way_out, Reading order) {
  for (const Reading degrees :
       {order, order == Reading::kLatLon ? Reading::kLonLat : Reading::kLatLon}) {
    if (!lies_on_map(degrees)) continue;
    if (!lies_on_map(Reading::kMetres)) return degrees;
    throw Error(Failure::kInput,
                fmt::format("{}, {} lies on the map both as metres and as degrees; {}", example.x,
                            example.y, way_out));
  }
  return Reading::kMetres;
}

/// WGS 84, and the frames that keep within 2 m of it: ETRS89, NAD83, GDA94, GDA2020, NZGD2000,
/// JGD2000, JGD2011, SIRGAS 2000, CGCS2000, RGF93 and SWEREF99.
bool names_degrees_crs(std::string_view name) {
  return among({"crs84", "crs84h", "crs83", "4326", "4979", "4258", "4937", "4269", "4617", "6318",
                "4283", "7844", "4167", "4612", "6668", "4674", "4490", "4171", "4619"},
               name.substr(name.find_last_of(":/") + 1));
}

}  // namespace

GivenPoint read_as(GivenPoint point, Reading reading) {
  if (point.unit != Unit::kUnstated || reading == Reading::kMetres) return point;
  if (reading == Reading::kLatLon) std::swap(point.x, point.y);
  point.unit = Unit::kDegrees;
  return point;
}

bool any_on_map(std::span<const GivenPoint> points, Reading reading, const Map& map) {
  return std::ranges::any_of(points, [&](const GivenPoint& point) {
    if (point.unit != Unit::kUnstated) return false;
    return reading == Reading::kMetres ? lies_on_map_in_metres(point, map)
                                       : lies_on_map_in_degrees(point, reading, map);
  });
}

Reading reading_of(std::span<const GivenPoint> points, const Map& map, std::string_view way_out,
                   Reading order) {
  if (!map.georeference || points.empty()) return Reading::kMetres;
  const auto lies_on_map = [&](Reading reading) {
    // In a table of metres, one row may well have the numbers of the map's own place.
    if (reading != Reading::kMetres && 2 * count_near(points, reading, map) < points.size())
      return false;
    return any_on_map(points, reading, map);
  };
  return choose_reading(points.front(), lies_on_map, way_out, order);
}

Reading reading_of(std::span<const GivenPoint> corners, const LiesOnMap& lies_on_map,
                   const Map& map, std::string_view way_out) {
  if (!map.georeference || corners.front().unit != Unit::kUnstated) return Reading::kMetres;
  const auto fits = [&](Reading reading) {
    return (reading == Reading::kMetres || count_near(corners, reading, map) == corners.size()) &&
           lies_on_map(reading);
  };
  return choose_reading(corners.front(), fits, way_out, Reading::kLatLon);
}

Unit unit_of_geojson(std::string_view crs, bool could_be_degrees, const Map& map) {
  const std::string name = lower_case(crs);
  if (name == "map") return Unit::kMetres;
  // Drawing programs state some crs whatever the frame, so on its own it proves nothing.
  if (!map.georeference) return Unit::kUnstated;
  if (name.empty() || names_degrees_crs(name))
    return could_be_degrees ? Unit::kDegrees : Unit::kUnstated;
  if (map.georeference.crs && parse_crs(name) == map.georeference.crs) return Unit::kMetres;
  throw Error(Failure::kInput,
              fmt::format("its crs is {}, and the map is placed by {}; convert it with `ogr2ogr "
                          R"(-t_srs EPSG:4326 OUT.geojson IN`, or set "crs": "map" if it is in )"
                          "the map's metres",
                          excerpt(crs), as_flag(map.georeference)));
}

void check_degrees_are_meant(std::string_view crs, const LiesOnMap& lies_on_map) {
  if (lies_on_map(Reading::kLonLat)) return;
  if (crs.empty() && lies_on_map(Reading::kMetres)) {
    throw Error(Failure::kInput,
                fmt::format("as degrees it lies away from the map, and as metres on it; {}",
                            kSettleInGeoJson));
  }
  if (lies_on_map(Reading::kLatLon)) {
    throw Error(Failure::kInput,
                "it lies on the map only if its latitudes and longitudes are swapped; put the two "
                "in the order of its format");
  }
}

void check_metres_are_meant(std::span<const Point> points, double least_m, const Map& map,
                            std::string_view way_to_say_metres) {
  if (points.empty()) return;
  const Point first = points.front();
  double span_m = 0;
  for (const Point at : points)
    span_m = std::max(span_m, distance({at.x, at.y}, {first.x, first.y}));
  const bool could_be_degrees = is_on_earth({first.x, first.y}) || is_on_earth({first.y, first.x});
  if (!could_be_degrees || span_m == 0 ||
      span_m >= std::min(least_m, 2 * map.geometry.resolution().x))
    return;
  throw Error(
      Failure::kInput,
      fmt::format("the numbers around {}, {} would span {:.2g} m, so they look like degrees, "
                  "but {}; for metres, {}",
                  first.x, first.y, span_m,
                  map.georeference ? "as such they do not lie on the map" : kPlaceTheMap,
                  way_to_say_metres));
}

Positions::Positions(std::span<const Point> given, const Map& map) : given_(given) {
  if (!map.georeference) return;
  std::vector<GivenPoint> judged;
  for (const auto [x, y, z] : given.first(std::min(given.size(), kRowsJudged))) {
    judged.push_back({x, y, z});
  }
  const Reading reading = reading_of(judged, map, kSettleInArray);
  if (reading == Reading::kMetres) return;
  for (const auto [x, y, z] : given)
    converted_.push_back(*read_as({x, y, z}, reading).place_on(map));
}

Point position_of(Point given, const Map& map) {
  return Positions({&given, 1}, map).points().front();
}

}  // namespace prm
