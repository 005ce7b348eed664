#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

std::shared_ptr<const Properties> properties_of_placemark(pugi::xml_node placemark) {
  auto properties = std::make_shared<Properties>();
  properties->add("name", text_in(child_named(placemark, "name")));
  for (const pugi::xml_node data : descendants_named(placemark, {"Data", "SimpleData"})) {
    properties->add(data.attribute("name").value(),
                    text_in(local_name(data) == "Data" ? child_named(data, "value") : data));
  }
  return properties;
}

/// KML clamps a point to the ground by default. Yet converters leave the mode out where they mean
/// the altitude, and Google Earth writes the ground's own there, so a stated altitude counts.
void apply_altitude_mode(pugi::xml_node geometry, GivenPoint& point) {
  const std::string mode = text_in(child_named(geometry, "altitudeMode"));
  const bool is_clamped = mode.starts_with("clamp") || (mode.empty() && point.z.value_or(0) == 0);
  if (is_clamped || mode.starts_with("relative")) point.datum = Datum::kGround;
  if (is_clamped || (!point.z && point.datum == Datum::kGround)) point.z = 0;
}

/// Tuples stand between spaces. People also type spaces beside the commas within one.
std::vector<GivenPoint> coordinates_of(pugi::xml_node geometry, const ShapeFacts& facts) {
  std::string text;
  for (const char c : text_in(child_named(geometry, "coordinates"))) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (c == ',' && text.ends_with(' ')) text.pop_back();
    if (!is_space || !(text.ends_with(' ') || text.ends_with(','))) text += is_space ? ' ' : c;
  }
  std::vector<GivenPoint> points;
  for (const std::string_view tuple : split_words(text)) {
    std::optional<GivenPoint> point =
        parse_given_point(split_fields(tuple, ',').value_or(std::vector<std::string>()));
    if (!point || point->unit != Unit::kUnstated) {
      facts.refuse(fmt::format("has the coordinates {}; each must be longitude,latitude[,altitude]",
                               excerpt(tuple)));
    }
    apply_altitude_mode(geometry, points.emplace_back(*point));
  }
  return points;
}

Shape shape_of_geometry(pugi::xml_node geometry, const ShapeFacts& facts) {
  const std::string_view name = local_name(geometry);
  Shape shape{facts, name == "Point"        ? Shape::kPoint
                     : name == "LineString" ? Shape::kLine
                                            : Shape::kArea};
  if (name != "Polygon") {
    shape.rings = {coordinates_of(geometry, facts)};
    return shape;
  }
  for (const std::string_view side : {"outerBoundaryIs", "innerBoundaryIs"}) {
    for (const pugi::xml_node boundary : descendants_named(geometry, {side})) {
      for (const pugi::xml_node ring : descendants_named(boundary, {"LinearRing"}))
        shape.rings.push_back(coordinates_of(ring, facts));
    }
    if (side == "outerBoundaryIs" && shape.rings.size() != 1)
      facts.refuse("has a Polygon without one outer LinearRing; draw it again");
  }
  return shape;
}

}  // namespace

ShapeFile read_kml(pugi::xml_node root, const Monitor& monitor) {
  for (const pugi::xml_node other : descendants_named(root, {"NetworkLink", "Model", "Track"})) {
    throw Error(Failure::kInput,
                fmt::format("it has a {}, whose places prm cannot read; save them as placemarks "
                            "with points or polygons, or remove it",
                            local_name(other)));
  }
  ShapeFile file{.format = "KML"};
  std::int64_t placemarks = 0;
  std::int64_t without_shape = 0;
  std::size_t rings = 0;
  for (const pugi::xml_node placemark : descendants_named(root, {"Placemark"})) {
    monitor.check();
    const ShapeFacts facts{"placemark", ++placemarks, properties_of_placemark(placemark)};
    const auto geometries =
        descendants_named(placemark, {"Point", "LineString", "LinearRing", "Polygon"});
    without_shape += geometries.empty();
    for (const pugi::xml_node geometry : geometries) {
      file.add(shape_of_geometry(geometry, facts));
      rings += file.shapes.back().rings.size();
    }
  }
  const auto lists = std::ranges::count(descendants_named(root, {"coordinates", "GroundOverlay"}),
                                        std::string_view("coordinates"), local_name);
  if (std::cmp_not_equal(lists, rings)) {
    throw Error(Failure::kInput,
                fmt::format("only {} of its {} lists of coordinates belong to a placemark's point, "
                            "line or polygon; open it in Google Earth or QGIS, and save it again",
                            rings, lists));
  }
  if (without_shape > 0) {
    monitor.warn(fmt::format("{} of its {} placemarks have no coordinates, and are left out",
                             without_shape, placemarks));
  }
  return file;
}

}  // namespace prm
