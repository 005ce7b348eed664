#include <fmt/core.h>

#include "io/export/formats.hpp"
#include "io/export/names.hpp"
#include "io/maps/waypoint_columns.hpp"

namespace prm {
namespace {

constexpr std::string_view kOpening = R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="x" for="node" attr.name="x" attr.type="double"/>
<key id="y" for="node" attr.name="y" attr.type="double"/>
<key id="z" for="node" attr.name="z" attr.type="double"/>
<key id="waypoint" for="node" attr.name="waypoint" attr.type="int"/>
<key id="name" for="node" attr.name="name" attr.type="string"/>
<key id="w" for="edge" attr.name="weight" attr.type="double"/>
)";

template <class Value>
std::string data(std::string_view key, const Value& value) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, value);
}

}  // namespace

ExportReport export_graphml(const ExportSource& source, const ExportOptions& /*options*/,
                            OutputFile& out) {
  source.warn_of_unmarked_waypoints();
  out.append(kOpening);
  const std::vector<Waypoint>& waypoints = source.roadmap().map.waypoints;
  for (const WaypointColumn& column : kGivenColumns) {
    if (column.gather(waypoints).empty()) continue;
    out.append(fmt::format(
        "<key id=\"{0}\" for=\"node\" attr.name=\"{0}\" attr.type=\"double\"/>\n", column.name));
  }
  out.append("<graph id=\"roadmap\" edgedefault=\"undirected\">\n");
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    source.monitor().check();
    const Point at = source.position(node);
    std::string content = data("x", at.x) + data("y", at.y) + data("z", at.z);
    if (const std::int32_t waypoint = source.waypoint_at(node); waypoint >= 0) {
      const std::string& name = waypoints[waypoint].name;
      content += data("waypoint", waypoint + 1);
      if (!name.empty()) content += data("name", xml_text(name));
      for (const auto& [key, member] : kGivenColumns) {
        if (const std::optional<double> value = waypoints[waypoint].*member)
          content += data(key, *value);
      }
    }
    out.append(fmt::format("<node id=\"{}\">{}</node>\n", node, content));
  }
  source.for_each_edge([&](std::int32_t a, std::int32_t b) {
    out.append(fmt::format("<edge source=\"{}\" target=\"{}\">{}</edge>\n", a, b,
                           data("w", source.length_m(a, b))));
  });
  out.append("</graph>\n</graphml>\n");
  return {.format = "GraphML", .nodes = source.node_count(), .edges = source.roadmap().edge_count};
}

}  // namespace prm
