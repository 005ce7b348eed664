#include "io/zones/areas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/units.hpp"
#include "io/zones/degrees.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

/// mark_zone keeps 24 bytes wherever a side of one polygon crosses the middle of a row of cells.
constexpr double kMostCrossings = 16'000'000;

/// Drawing programs save a circle as a point with a radius among its properties.
double radius_of_point(const Shape& shape) {
  if (shape.radius_m > 0) return shape.radius_m;
  const std::optional<double> radius_m = shape.metres_of("radius");
  if (!radius_m) {
    shape.refuse(
        "is a Point, which has no area; give it the property radius in metres, or remove it");
  }
  if (*radius_m <= 0 || *radius_m > kLargestRadiusM)
    shape.refuse("has a circle without a radius from 0 to 1,000 km; give it in metres");
  return *radius_m;
}

/// With the file's own numbers.
Area area_of(const Shape& shape) {
  if (shape.kind == Shape::kLine)
    shape.refuse("is a LineString, which has no area; draw it as a Polygon, or remove it");
  Area area{{.keep_in = shape.keep_in}, shape};
  if (shape.kind == Shape::kPoint) area.zone.radius_m = radius_of_point(shape);
  for (const std::vector<GivenPoint>& ring : shape.rings) {
    std::vector<Point>& corners = area.zone.rings.emplace_back();
    for (const GivenPoint& at : ring) corners.push_back({at.x, at.y});
  }
  return area;
}

/// A zone with the map in its hole counts too, since a fence can keep in that hole.
std::vector<Area> near_in_degrees(std::span<const Area> given, Reading order, const Map& map,
                                  const Monitor& monitor, std::size_t& passed_over) {
  std::vector<Area> near;
  ZoneProjector projector(map, monitor);
  for (Area area : given) {
    monitor.check();
    for (std::vector<Point>& ring : area.zone.rings) {
      for (Point& at : ring) at = order == Reading::kLatLon ? Point{at.y, at.x} : at;
    }
    const std::size_t before = near.size();
    for (Zone& zone : projector.in_world(area.zone)) {
      const Zone outline{.rings = {zone.rings[0]}, .radius_m = zone.radius_m};
      if (comes_within(kNearMapM, outline, map)) near.push_back({std::move(zone), area.facts});
    }
    if (near.size() > before) continue;
    if (area.zone.keep_in)
      area.facts.refuse("keeps in an area far from the map; give the fence of this site");
    ++passed_over;
  }
  return near;
}

bool any_within(double distance_m, std::span<const Area> areas, const Map& map) {
  return std::ranges::any_of(
      areas, [&](const Area& area) { return comes_within(distance_m, area.zone, map); });
}

/// For a file that does not say that it is in the map's metres.
void check_areas_in_metres(std::span<const Area> areas, const Map& map) {
  constexpr double kSmallestZoneM = 0.1;
  constexpr double kOtherFrameM = 200'000;
  for (const Area& area : areas) {
    check_metres_are_meant(area.zone.rings[0], kSmallestZoneM, map, R"(add "crs": "map")");
  }
  if (!map.georeference || areas.empty() || any_within(kOtherFrameM, areas, map)) return;
  throw Error(Failure::kInput,
              "its numbers are no degrees, and as metres they lie nowhere near the map; convert it "
              "with `ogr2ogr -s_srs ITS_CRS -t_srs EPSG:4326 OUT.geojson IN`, or if they are the "
              R"(map's metres, add "crs": "map")");
}

std::vector<Area> areas_in_degrees(std::span<const Area> given, const ShapeFile& file,
                                   const Map& map, const Monitor& monitor) {
  std::size_t passed_over = 0;
  std::vector<Area> near = near_in_degrees(given, Reading::kLonLat, map, monitor, passed_over);
  check_degrees_are_meant(file.crs.value_or(std::string(kCrs84)), [&](Reading reading) {
    if (reading == Reading::kLonLat) return any_within(kNearMapM, near, map);
    if (reading == Reading::kMetres) return any_within(0, given, map);
    std::size_t unused = 0;
    return passed_over == given.size() &&
           any_within(0, near_in_degrees(given, reading, map, monitor, unused), map);
  });
  if (passed_over > 0) {
    const std::string message = fmt::format(
        "{} of its {} zones lie far from the map, and are passed over", passed_over, given.size());
    near.empty() ? monitor.warn(message) : monitor.note(message);
  }
  return near;
}

}  // namespace

std::vector<Area> parse_areas(std::string_view text, const Map& map, const Monitor& monitor) {
  const std::optional<ShapeFile> file = parse_shapes(text, Wanted::kZones, monitor);
  if (!file || file->format == "GPX") {
    throw Error(
        Failure::kInput,
        fmt::format("it is {}; give a mask such as a ROS YAML, or GeoJSON, KML, ED-269, or "
                    "the fence of QGroundControl or Mission Planner",
                    file ? "GPX, which has no areas" : "neither a map nor a file of zones"));
  }
  const Unit unit = file->unit_on(map);
  std::vector<Area> areas;
  for (const Shape& shape : file->shapes) areas.push_back(area_of(shape));
  if (areas.empty()) monitor.warn("it holds no polygon or circle, so it changes nothing");
  if (unit == Unit::kDegrees) return areas_in_degrees(areas, *file, map, monitor);
  if (unit == Unit::kUnstated) check_areas_in_metres(areas, map);
  return areas;
}

void check_crossings(const Zone& zone, const Map& map) {
  const auto rows_below = [&](Point at) {
    return std::round(std::clamp<double>(map.geometry.to_cells(at).y, 0, map.extent().ny));
  };
  double crossings = 0;
  for (const std::vector<Point>& ring : zone.rings) {
    for (Point from = ring.back(); const Point to : ring) {
      crossings += std::abs(rows_below(to) - rows_below(from));
      from = to;
    }
  }
  if (crossings <= kMostCrossings) return;
  throw Error(
      Failure::kLimit,
      fmt::format("a polygon's sides cross the map's rows {:.0f} times, past the limit of {:.0f}; "
                  "simplify it, or split it into several",
                  crossings, kMostCrossings));
}

bool comes_within(double distance_m, const Zone& zone, const Map& map) {
  const Point side = map.geometry.resolution();
  const Point size{map.extent().nx * side.x + 2 * distance_m,
                   map.extent().ny * side.y + 2 * distance_m, 1};
  const Point corner = map.geometry.to_world({-distance_m / side.x, -distance_m / side.y, 0});
  Zone from_above = zone;
  from_above.min_z = -HUGE_VAL;
  from_above.max_z = HUGE_VAL;
  BitGrid one_cell({1, 1, 1});
  return mark_zone(from_above, Geometry(size, corner, map.geometry.yaw()), one_cell);
}

}  // namespace prm
