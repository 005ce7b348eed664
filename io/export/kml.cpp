#include <fmt/core.h>

#include "io/earth/projection.hpp"
#include "io/export/formats.hpp"
#include "io/export/mission.hpp"
#include "io/export/names.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

/// KML's colours are alpha, blue, green, red.
constexpr std::string_view kKmlOpening = R"(<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<Style id="tour"><LineStyle><color>ff00a5ff</color><width>3</width></LineStyle></Style>
<Style id="out"><LineStyle><color>ff0000ff</color></LineStyle><PolyStyle><color>500000ff</color></PolyStyle></Style>
<Style id="in"><LineStyle><color>ff00ff00</color></LineStyle><PolyStyle><fill>0</fill></PolyStyle></Style>
)";

std::string kml_coordinates(std::span<const Point> points, const Map& map) {
  std::string text;
  for (const Point point : points) {
    const Place at = to_place(point, map.georeference);
    text += fmt::format("{}{:.9f},{:.9f},{:.4f}", text.empty() ? "" : "\n", at.lon_deg, at.lat_deg,
                        at.alt_m);
  }
  return fmt::format("<coordinates>{}</coordinates>", text);
}

/// At the points' own heights, if the map has any.
std::string kml_shape(std::string_view kind, std::span<const Point> points, const Map& map) {
  return fmt::format("<{0}><altitudeMode>{1}</altitudeMode>{2}</{0}>", kind,
                     map.extent().nz > 1 ? "absolute" : "clampToGround",
                     kml_coordinates(points, map));
}

/// Drawn on the ground.
std::string kml_polygon(const Zone& zone, const Map& map) {
  std::string text;
  for (std::vector<Point> ring : zone.rings) {
    if (zone.radius_m > 0) ring = ring_of_circle(zone);
    if (ring.back() != ring.front()) ring.push_back(ring.front());
    text += fmt::format("<{0}BoundaryIs><LinearRing>{1}</LinearRing></{0}BoundaryIs>",
                        text.empty() ? "outer" : "inner", kml_coordinates(ring, map));
  }
  return fmt::format("<Polygon>{}</Polygon>", text);
}

void append_placemark(OutputFile& out, std::string_view name, std::string_view style,
                      std::string_view shape) {
  out.append(fmt::format("<Placemark><name>{}</name>{}{}</Placemark>\n", xml_text(name),
                         style.empty() ? "" : fmt::format("<styleUrl>#{}</styleUrl>", style),
                         shape));
}

}  // namespace

ExportReport export_kml(const ExportSource& source, const ExportOptions& /*options*/,
                        OutputFile& out) {
  const Map& map = source.roadmap().map;
  const Flight flight = flight_of(source);
  std::vector<Point> line;
  if (flight.takes_off) line.push_back(flight.home);
  for (const Flight::Turn& turn : flight.turns) line.push_back(turn.position);
  if (flight.takes_off) line.push_back(flight.home);

  out.append(kKmlOpening);
  if (line.size() > 1) append_placemark(out, "tour", "tour", kml_shape("LineString", line, map));
  for (const auto& [position, waypoint] : flight.turns) {
    if (waypoint < 0) continue;
    const Waypoint& stop = map.waypoints[waypoint];
    const Point given[] = {{position.x, position.y, stop.ground_z.value_or(position.z)}};
    append_placemark(out, stop.name.empty() ? std::to_string(waypoint + 1) : stop.name, "",
                     kml_shape("Point", given, map));
  }
  for (const Zone& zone : map.zones) {
    source.monitor().check();
    append_placemark(out, zone.keep_in ? "keep in" : "keep out", zone.keep_in ? "in" : "out",
                     kml_polygon(zone, map));
  }
  out.append("</Document>\n</kml>\n");
  return {.format = "KML"};
}

}  // namespace prm
