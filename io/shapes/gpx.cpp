#include <fmt/core.h>

#include <set>

#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

Shape shape_of_gpx_point(pugi::xml_node element, std::string_view counted, std::int64_t number) {
  auto properties = std::make_shared<Properties>();
  properties->add("name", text_in(child_named(element, "name")));
  Shape shape{{counted, number, properties}};
  std::vector<std::string> fields{std::string(trim(element.attribute("lon").value())),
                                  std::string(trim(element.attribute("lat").value())),
                                  text_in(child_named(element, "ele"))};
  if (fields.back().empty()) fields.pop_back();
  const std::optional<GivenPoint> point = parse_given_point(fields);
  if (!point || point->unit != Unit::kUnstated)
    shape.refuse("has a lat, lon or ele that is no number; mend or remove it");
  shape.rings = {{*point}};
  return shape;
}

}  // namespace

ShapeFile read_gpx(pugi::xml_node root, const Monitor& monitor) {
  const auto points_named = [&](std::string_view name) {
    std::vector<Shape> points;
    for (const pugi::xml_node element : descendants_named(root, {name})) {
      monitor.check();
      points.push_back(shape_of_gpx_point(element, name, std::ssize(points) + 1));
    }
    return points;
  };
  const auto place_of = [](const Shape& point) {
    return std::pair(point.rings[0][0].x, point.rings[0][0].y);
  };
  const std::vector<Shape> route = points_named("rtept");
  const std::vector<Shape> track = points_named("trkpt");
  std::set<std::pair<double, double>> on_route;
  for (const Shape& point : route) on_route.insert(place_of(point));

  // Programs repeat a route's points as waypoints, and only the route has their order.
  ShapeFile file{.format = "GPX"};
  for (const Shape& point : points_named("wpt")) {
    if (!on_route.contains(place_of(point))) file.add(point);
  }
  for (const Shape& point : route) file.add(point);
  if (file.shapes.empty()) {
    for (const Shape& point : track) file.add(point);
  } else if (!track.empty()) {
    monitor.warn(fmt::format("the {} points of its tracks are left out, since it has waypoints",
                             track.size()));
  }
  return file;
}

}  // namespace prm
