#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/export/formats.hpp"
#include "io/export/layout.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "io/text/fields.hpp"
#include "io/text/json.hpp"
#include "kernels/roadmap/given_edges.hpp"

namespace prm {
namespace {

using Json = nlohmann::json;

/// Nav2 will not find the nodes where the roadmap has them.
void warn_of_misplaced_nodes(const ExportSource& source) {
  const Geometry& geometry = source.roadmap().map.geometry;
  if (geometry.yaw() != 0) {
    source.monitor().warn(fmt::format(
        "the map has a yaw of {} rad, which Nav2's costmap and AMCL ignore, so these nodes will "
        "miss Nav2's map; build from a YAML whose origin has a yaw of 0",
        geometry.yaw()));
  }
  double worst_m = 0;
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    const Point at = source.position(node);
    worst_m = std::max(
        worst_m, std::hypot(at.x - static_cast<float>(at.x), at.y - static_cast<float>(at.y)));
  }
  if (worst_m > std::min({0.01, geometry.resolution().x / 10, geometry.resolution().y / 10})) {
    source.monitor().warn(fmt::format(
        "Nav2 holds coordinates as float32, which moves these nodes by up to {:.3g} m; give the "
        "map an origin near 0, 0, here and in Nav2",
        worst_m));
  }
}

/// The first waypoint on the node, and lists of all where there are several.
Json metadata_of(const RoadmapData& roadmap, std::int32_t node) {
  Json numbers;
  Json names;
  for (std::size_t waypoint = 0; waypoint < roadmap.routes.nodes.size(); ++waypoint) {
    if (roadmap.routes.nodes[waypoint] != node) continue;
    numbers.push_back(waypoint + 1);
    names.push_back(roadmap.map.waypoints[waypoint].name);
  }
  Json metadata{{"waypoint", numbers[0]}, {"name", names[0]}};
  const Waypoint& first = roadmap.map.waypoints[numbers[0].get<std::size_t>() - 1];
  for (const auto& [key, member] : kGivenColumns) {
    if (const std::optional<double> value = first.*member) metadata[key] = *value;
  }
  if (numbers.size() > 1) metadata.update({{"waypoints", numbers}, {"names", names}});
  return metadata;
}

/// A cost that the metadata does not state already goes there. It is always written as a float,
/// since Nav2 throws if it finds a whole number in its place.
void put_cost(Json& properties, const char* key, float value) {
  const Json& stated = member(member(properties, "metadata"), key);
  if ((stated.is_number() ? stated.get<float>() : 0) == value) return;
  // The float's own digits, and not those of the double that equals it.
  properties["metadata"][key] = *parse_number(fmt::format("{}", value));
}

class Nav2Writer {
 public:
  Nav2Writer(const ExportSource& source, OutputFile& out, Json of_file)
      : source_(source), out_(out) {
    of_file["type"] = "FeatureCollection";
    const std::string members = of_file.dump();
    out_.append(members.substr(0, members.size() - 1) + R"(,"features":[)");
  }

  void add_node(std::int32_t node, Json properties) {
    // Nav2 would start a route at the nearest node, even at one without edges.
    if (source_.roadmap().is_disabled(node)) return;
    ++nodes_;
    if (source_.waypoint_at(node) >= 0) {
      Json metadata = metadata_of(source_.roadmap(), node);
      if (member(properties, "metadata").is_object()) metadata.update(properties["metadata"]);
      properties["metadata"] = std::move(metadata);
    }
    add_feature(source_.id_of(node), "Point", place(node), std::move(properties));
  }

  void add_edge(std::int64_t id, NodePair ends, float speed_limit, float penalty, Json properties) {
    put_cost(properties, "speed_limit", speed_limit);
    put_cost(properties, "penalty", penalty);
    properties["startid"] = source_.id_of(ends.a);
    properties["endid"] = source_.id_of(ends.b);
    add_feature(id, "LineString", Json::array({place(ends.a), place(ends.b)}),
                std::move(properties));
  }

  ExportReport finish(std::int64_t edges, double stretch) {
    out_.append("\n]}\n");
    if (largest_id_ >= kNav2Ids) {
      source_.monitor().warn(fmt::format(
          "the ids reach {}, and Nav2's messages hold none above {}; give the graph lower ones",
          largest_id_, kNav2Ids - 1));
    }
    return {.format = "Nav2 GeoJSON", .nodes = nodes_, .edges = edges, .stretch = stretch};
  }

 private:
  Json place(std::int32_t node) const {
    const Point at = source_.position(node);
    return Json::array({at.x, at.y});
  }

  void add_feature(std::int64_t id, const char* type, Json coordinates, Json properties) {
    source_.monitor().check();
    out_.append(std::exchange(separator_, ",\n"));
    properties["id"] = id;
    largest_id_ = std::max(largest_id_, id);
    const Json feature{{"type", "Feature"},
                       {"properties", std::move(properties)},
                       {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}}};
    out_.append(feature.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  const ExportSource& source_;
  OutputFile& out_;
  const char* separator_ = "\n";
  std::int32_t nodes_ = 0;
  std::int64_t largest_id_ = 0;
};

ExportReport write_own_graph(const ExportSource& source, const std::string& frame,
                             OutputFile& out) {
  const Layout layout = layout_of(source, "Nav2");
  Nav2Writer writer(source, out, {{"name", "graph"}});
  for (std::int32_t node = 0; node < source.node_count(); ++node)
    writer.add_node(node, {{"frame", frame}});
  for (const Layout::Edge& edge : layout.edges)
    writer.add_edge(edge.id, edge.ends, edge.speed_limit, 0, Json::object());
  return writer.finish(layout.pairs, layout.stretch);
}

ExportReport write_given_graph(const ExportSource& source, std::string frame, OutputFile& out) {
  const RoadmapData& roadmap = source.roadmap();
  const GivenGraph& graph = *roadmap.given;
  if (roadmap.edge_count == 0) {
    source.refuse(Failure::kInput,
                  "all its edges are closed, and Nav2 loads no graph without; check the robot's "
                  "radius and the map");
  }
  const auto parsed = [&](const std::string& text) {
    Json object = text.empty() ? Json::object() : parse_json(text);
    const Json& metadata = member(object, "metadata");
    if (!object.is_object() || !(metadata.is_object() || metadata.is_null()))
      source.refuse(Failure::kInput, "/graph/given/properties is damaged; build it again");
    return object;
  };
  // All nodes have one frame. It stays unless another is asked for, and Nav2's default is "map".
  const Json given_frame = member(parsed(graph.nodes.front().properties), "frame");
  if (frame == "map" && given_frame.is_string()) frame = given_frame.get<std::string>();

  Json of_file = parsed(graph.properties);
  if (!of_file.contains("name")) of_file["name"] = "graph";
  Nav2Writer writer(source, out, std::move(of_file));
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    Json properties = parsed(graph.nodes[node].properties);
    if (frame != "map") properties["frame"] = frame;
    writer.add_node(node, std::move(properties));
  }
  for (const GivenGraph::Edge& edge : graph.edges) {
    if (is_closed(edge, roadmap)) continue;
    writer.add_edge(edge.id, edge.ends, speed_limit_of(edge, roadmap), edge.penalty,
                    parsed(edge.properties));
  }
  return writer.finish(roadmap.edge_count, 1);
}

}  // namespace

ExportReport export_geojson(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out) {
  require_flat_map(source, "Nav2");
  const ExportReport report = source.roadmap().given ? write_given_graph(source, options.frame, out)
                                                     : write_own_graph(source, options.frame, out);
  warn_of_misplaced_nodes(source);
  source.warn_of_unmarked_waypoints();
  return report;
}

}  // namespace prm
