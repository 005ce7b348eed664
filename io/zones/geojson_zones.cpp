#include <fmt/core.h>

#include "io/text/fields.hpp"
#include "io/zones/degrees.hpp"
#include "io/zones/json_formats.hpp"
#include "kernels/base/limits.hpp"

namespace prm {
namespace {

/// Beyond this, a double no longer holds a place to the millimetre.
constexpr double kFarthestM = 1e12;

class ZoneCollector {
 public:
  /// `heights` has those of the feature around the object.
  void add(const Json& object, Zone heights, int depth) {
    if (depth > limits::kNesting) refuse("is nested too deeply; save it as one FeatureCollection");
    const Json& type = member(object, "type");
    if (type == "FeatureCollection" || type == "GeometryCollection") {
      for (const Json& part :
           list(object, type == "FeatureCollection" ? "features" : "geometries")) {
        add(part, heights, depth + 1);
      }
    } else if (type == "Feature") {
      ++features_;
      // Fields that went through a shapefile come back in capitals.
      for (const char* key : {"MIN_Z", "min_z"}) read_height(object, key, heights.min_z);
      for (const char* key : {"MAX_Z", "max_z"}) read_height(object, key, heights.max_z);
      if (heights.min_z > heights.max_z) refuse("has a min_z above its max_z; swap them");
      const Json& geometry = member(object, "geometry");
      if (!geometry.is_null()) add(geometry, heights, depth + 1);
    } else if (type == "Polygon") {
      add_polygon(list(object, "coordinates"), heights);
    } else if (type == "MultiPolygon") {
      for (const Json& rings : list(object, "coordinates")) add_polygon(rings, heights);
    } else if (type.is_string()) {
      refuse(fmt::format("is of the type {}; draw each zone as a Polygon, and remove the rest",
                         excerpt(type.get<std::string>())));
    } else {
      refuse("has no \"type\"; give GeoJSON with a Polygon for each zone");
    }
  }

  std::vector<Zone> zones;

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Error(Failure::kInput, features_ > 0 ? fmt::format("feature {} {}", features_, why)
                                               : fmt::format("it {}", why));
  }

  const Json& list(const Json& object, const char* key) const {
    const Json& items = member(object, key);
    if (!items.is_array()) refuse(fmt::format("lacks the list \"{}\"; save it as GeoJSON", key));
    return items;
  }

  void read_height(const Json& feature, const char* key, double& height) const {
    const Json& value = member(member(feature, "properties"), key);
    if (value.is_null()) return;
    if (!value.is_number()) {
      refuse(fmt::format("has a {} that is no number; give metres, without quotation marks", key));
    }
    height = value.get<double>();
  }

  double coordinate(const Json& position, std::size_t axis) const {
    if (!position.is_array() || position.size() <= axis || !position[axis].is_number()) {
      refuse("has a corner that is not [x, y]; a Polygon is [[[x, y], [x, y], ...]]");
    }
    if (std::abs(position[axis].get<double>()) > kFarthestM)
      refuse(fmt::format("has a corner past the limit of {:g} m; check its unit", kFarthestM));
    return position[axis].get<double>();
  }

  void add_polygon(const Json& rings, Zone zone) {
    for (const Json& corners : rings) {
      std::vector<Point>& ring = zone.rings.emplace_back();
      for (const Json& at : corners) ring.push_back({coordinate(at, 0), coordinate(at, 1)});
      if (ring.size() < 3) refuse("has a ring of fewer than three corners; give it an area");
    }
    if (!zone.rings.empty()) zones.push_back(std::move(zone));
  }

  std::int64_t features_ = 0;
};

/// Of the `crs` member that GeoJSON had before RFC 7946, and that QGIS still writes.
std::string crs_name(const Json& root) {
  const Json& crs = member(root, "crs");
  const Json& name = crs.is_string() ? crs : member(member(crs, "properties"), "name");
  return name.is_string() ? name.get<std::string>() : "";
}

}  // namespace

std::vector<Zone> geojson_zones(const Json& root, const Map& map, const Monitor& monitor) {
  ZoneCollector collector;
  collector.add(root, {}, 0);
  if (are_in_degrees(collector.zones, crs_name(root), map, monitor)) {
    bring_into_world(collector.zones, map, monitor);
  }
  return std::move(collector.zones);
}

}  // namespace prm
