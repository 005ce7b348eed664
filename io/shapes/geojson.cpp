#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/titles.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

using Json = nlohmann::json;

/// The keys of a zone's heights in one of the two European standards for drone zones.
struct LimitKeys {
  const char* unit;
  const char* lower;
  const char* lower_reference;
  const char* upper;
  const char* upper_reference;
};
constexpr LimitKeys kEd269{"uomDimensions", "lowerLimit", "lowerVerticalReference", "upperLimit",
                           "upperVerticalReference"};
constexpr LimitKeys kEd318{"uom", "lower", "lowerReference", "upper", "upperReference"};

std::string lower_text(const Json& value) {
  return value.is_string() ? lower_case(trim(value.get_ref<const std::string&>())) : "";
}

/// A limit over the ellipsoid is left open, since the map's heights may be 100 m off it.
void read_limits(const Json& layer, const LimitKeys& keys, ShapeFacts& facts) {
  if (layer.is_null()) return;
  const auto limit = [&](const char* key, const char* reference_key) {
    const Json& height = member(layer, key);
    const std::string reference = lower_text(member(layer, reference_key));
    const std::string unit = lower_text(member(layer, keys.unit));
    if (!height.is_number() || !among({"agl", "amsl"}, reference))
      return std::optional<ShapeFacts::Limit>();
    if (!among({"", "m", "ft"}, unit))
      facts.refuse(fmt::format("has heights in {}; give them in m or ft", excerpt(unit)));
    return std::optional(ShapeFacts::Limit{height.get<double>() * (unit == "ft" ? 0.3048 : 1),
                                           reference == "agl" ? Datum::kGround : Datum::kMap});
  };
  facts.lower = limit(keys.lower, keys.lower_reference);
  facts.upper = limit(keys.upper, keys.upper_reference);
  if (facts.lower && facts.lower->height_m <= 0) facts.lower.reset();  // It stands on the ground.
}

/// A list or an object stands as a text that is no number, so that asking for one is refused.
std::shared_ptr<const Properties> properties_in(const Json& object) {
  auto properties = std::make_shared<Properties>();
  if (!object.is_object()) return properties;
  for (const auto& [key, value] : object.items()) {
    if (value.is_null()) continue;
    properties->add(key, value.is_string()       ? value.get<std::string>()
                         : value.is_structured() ? "..."
                                                 : value.dump());
  }
  return properties;
}

/// Of the `crs` member that GeoJSON had before RFC 7946, and that QGIS still writes.
std::string crs_name(const Json& object) {
  const Json& crs = member(object, "crs");
  const Json& name = crs.is_string() ? crs : member(member(crs, "properties"), "name");
  const Json& code = member(member(crs, "properties"), "code");
  return name.is_string() ? name.get<std::string>() : code.is_number() ? "EPSG:" + code.dump() : "";
}

class GeoJsonReader {
 public:
  explicit GeoJsonReader(const Monitor& monitor) : monitor_(monitor) {}

  ShapeFile read(const Json& root) {
    // ED-269 has a list of zones at its top or under one of these keys, and no type.
    const Json& zones = root.is_array()                ? root
                        : root.contains("UASZoneList") ? root["UASZoneList"]
                                                       : member(root, "features");
    if (!root.contains("type") && zones.is_array()) {
      for (const Json& zone : zones) add(zone, {}, 1);
    } else {
      add(root, {}, 0);
    }
    if (without_shape_ > 0) {
      monitor_.warn(fmt::format("{} of its {} features have no coordinates, and are left out",
                                without_shape_, features_));
    }
    return std::move(file_);
  }

 private:
  /// `facts` are those of the feature around the object.
  void add(const Json& object, ShapeFacts facts, int depth) {
    monitor_.check();
    if (depth > limits::kNesting)
      facts.refuse("is nested too deeply; save it as one FeatureCollection");
    take_crs(object, facts);
    read_limits(member(object, "layer"), kEd318, facts);
    const Json& type = member(object, "type");
    if (member(object, "geometry").is_array()) {
      add_ed269_zone(object, depth);
    } else if (type == "FeatureCollection" || type == "GeometryCollection") {
      for (const Json& part :
           list(member(object, type == "FeatureCollection" ? "features" : "geometries"), facts)) {
        add(part, facts, depth + 1);
      }
    } else if (type == "Feature") {
      const std::size_t before = file_.shapes.size();
      facts = {.number = ++features_, .properties = properties_in(member(object, "properties"))};
      const Json& geometry = member(object, "geometry");
      if (!geometry.is_null()) add(geometry, facts, depth + 1);
      without_shape_ += file_.shapes.size() == before;
    } else if (type.is_string()) {
      add_geometry(object, type.get<std::string>(), facts);
    } else {
      facts.refuse("has no \"type\"; save it as GeoJSON");
    }
  }

  void take_crs(const Json& object, const ShapeFacts& facts) {
    const std::string name = crs_name(object);
    if (name.empty() || !file_.crs || name == *file_.crs) return;
    if (!file_.crs->empty() || !file_.shapes.empty())
      facts.refuse("has a crs of its own; give one for the whole file");
    file_.crs = name;
  }

  void add_ed269_zone(const Json& zone, int depth) {
    file_.format = "ED-269";
    file_.crs.reset();
    const std::size_t before = file_.shapes.size();
    ShapeFacts facts{.number = ++features_, .properties = properties_in(zone)};
    for (const Json& volume : zone["geometry"]) {
      read_limits(volume, kEd269, facts);
      add(member(volume, "horizontalProjection"), facts, depth + 1);
    }
    without_shape_ += file_.shapes.size() == before;
  }

  void add_geometry(const Json& object, std::string_view type, const ShapeFacts& facts) {
    const bool is_multiple = type.starts_with("Multi");
    const std::string_view single = type.substr(is_multiple ? 5 : 0);
    if (!among({"Point", "Circle", "LineString", "Polygon"}, single))
      facts.refuse(fmt::format("is of the type {}; save it as plain GeoJSON", excerpt(type)));
    const auto add_one = [&](const Json& coordinates) {
      Shape shape{facts};
      if (single == "Polygon") {
        shape.kind = Shape::kArea;
        for (const Json& ring : list(coordinates, facts)) shape.rings.push_back(line(ring, facts));
      } else if (single == "LineString") {
        shape.kind = Shape::kLine;
        shape.rings = {line(coordinates, facts)};
      } else {
        shape.rings = {{position(coordinates, facts)}};
        shape.radius_m = radius_of(object);
      }
      if (!shape.rings.empty()) file_.add(std::move(shape));
    };
    const Json& coordinates = member(object, object.contains("center") ? "center" : "coordinates");
    if (!is_multiple) return add_one(coordinates);
    for (const Json& part : list(coordinates, facts)) add_one(part);
  }

  /// Readers of ED-269 differ on whether a zone in feet has its radius in feet. Metres keep out
  /// more.
  static double radius_of(const Json& geometry) {
    const Json& radius =
        member(geometry.contains("extent") ? geometry["extent"] : geometry, "radius");
    return radius.is_number() ? radius.get<double>() : 0;
  }

  static const Json& list(const Json&& items, const ShapeFacts& facts) = delete;
  static const Json& list(const Json& items, const ShapeFacts& facts) {
    if (!items.is_array()) facts.refuse("lacks a list of its parts; save it as GeoJSON");
    return items;
  }

  static GivenPoint position(const Json& at, const ShapeFacts& facts) {
    if (!at.is_array() || at.size() < 2 || !at[0].is_number() || !at[1].is_number())
      facts.refuse("has a corner that is not [x, y]; a Polygon is [[[x, y], [x, y], ...]]");
    GivenPoint point{at[0].get<double>(), at[1].get<double>()};
    if (at.size() > 2 && at[2].is_number()) point.z = at[2].get<double>();
    return point;
  }

  static std::vector<GivenPoint> line(const Json& positions, const ShapeFacts& facts) {
    std::vector<GivenPoint> points;
    for (const Json& at : list(positions, facts)) points.push_back(position(at, facts));
    return points;
  }

  const Monitor& monitor_;
  ShapeFile file_{.format = "GeoJSON", .crs = ""};
  std::int64_t features_ = 0;
  std::int64_t without_shape_ = 0;
};

}  // namespace

ShapeFile read_geojson(const Json& root, const Monitor& monitor) {
  return GeoJsonReader(monitor).read(root);
}

}  // namespace prm
