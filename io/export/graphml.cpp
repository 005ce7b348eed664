#include <fmt/core.h>

#include "io/export/formats.hpp"
#include "io/export/names.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "kernels/roadmap/given_edges.hpp"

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

constexpr std::string_view kCostKeys =
    R"(<key id="l" for="edge" attr.name="length" attr.type="double"/>
<key id="s" for="edge" attr.name="speed_limit" attr.type="double"/>
<key id="p" for="edge" attr.name="penalty" attr.type="double"/>
)";

constexpr std::string_view kGivenKeys =
    R"(<key id="np" for="node" attr.name="properties" attr.type="string"/>
<key id="ep" for="edge" attr.name="properties" attr.type="string"/>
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
  const RoadmapData& roadmap = source.roadmap();
  const bool has_costs = roadmap.graph.has_costs();
  if (has_costs) out.append(kCostKeys);
  if (roadmap.given) out.append(kGivenKeys);
  out.append(fmt::format("<graph id=\"roadmap\" edgedefault=\"{}directed\">\n",
                         roadmap.given ? "" : "un"));
  const auto properties = [](const char* key, const std::string& text) {
    return text.empty() ? "" : data(key, xml_text(text));
  };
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
    if (roadmap.given) content += properties("np", roadmap.given->nodes[node].properties);
    out.append(fmt::format("<node id=\"{}\">{}</node>\n", source.id_of(node), content));
  }
  const auto append_edge = [&](const ListedEdge& edge, const GivenGraph::Edge* given) {
    const std::string content = !has_costs
                                    ? data("w", edge.length_m)
                                    : data("w", edge.cost()) + data("l", edge.length_m) +
                                          data("s", edge.speed_limit) + data("p", edge.penalty);
    out.append(fmt::format("<edge{} source=\"{}\" target=\"{}\">{}{}</edge>\n",
                           given != nullptr ? fmt::format(" id=\"{}\"", given->id) : "",
                           source.id_of(edge.from), source.id_of(edge.to), content,
                           given != nullptr ? properties("ep", given->properties) : ""));
  };
  if (roadmap.given) {
    const Graph& graph = roadmap.graph;
    for (std::int64_t entry = 0; const GivenGraph::Edge* edge : open_edges(roadmap)) {
      append_edge({edge->ends.a, edge->ends.b, graph.lengths_m[entry], true,
                   graph.speed_limit(entry), graph.penalty(entry)},
                  edge);
      ++entry;
    }
  } else {
    source.for_each_listed_edge([&](const ListedEdge& edge) { append_edge(edge, nullptr); });
  }
  out.append("</graph>\n</graphml>\n");
  return {.format = "GraphML", .nodes = source.node_count(), .edges = source.roadmap().edge_count};
}

}  // namespace prm
