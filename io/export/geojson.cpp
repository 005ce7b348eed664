#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/export/formats.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {
namespace {

using Json = nlohmann::json;

/// Nav2's messages hold ids in 16 bits. Each node takes one, and each edge one per direction.
constexpr std::int64_t kIds = 1 << 16;

Spanner edges_for_nav2(const ExportSource& source) {
  if (const std::int32_t layers = source.roadmap().map.extent().nz; layers > 1) {
    source.refuse(Failure::kInput,
                  fmt::format("Nav2 graphs are 2D, and this map has {} layers; export a .graphml "
                              "or build from a 2D map",
                              layers));
  }
  if (source.roadmap().edge_count == 0) {
    source.refuse(Failure::kInput,
                  "the roadmap has no edge, and Nav2 loads no graph without; build it with more "
                  "--nodes");
  }
  std::optional<Spanner> spanner = thin_to_spanner(
      source.roadmap(), [&](const EdgeRowVisitor& visit) { source.for_each_row(visit); },
      (kIds - source.node_count()) / 2 - std::ssize(source.roadmap().closed_lanes),
      source.monitor());
  if (!spanner) {
    source.refuse(Failure::kLimit,
                  fmt::format("{} nodes and the edges that connect them need more than Nav2's {} "
                              "ids; build with --nodes 10000 or fewer",
                              source.node_count(), kIds));
  }
  return std::move(*spanner);
}

/// Nav2 cannot fall back on the grid, as the routes between the waypoints may have.
void warn_of_cut_off_waypoints(const ExportSource& source, const Spanner& spanner) {
  Components components(source.node_count());
  for (const auto [a, b] : spanner.edges) components.join(a, b);

  const WaypointRoutes& routes = source.roadmap().routes;
  const std::int32_t count = source.waypoint_count();
  for (std::int32_t to = 0; to < count; ++to) {
    std::int32_t from = 0;
    while (from < to && std::isinf(routes.lengths_m[from * count + to])) ++from;
    if (from == to || routes.nodes[from] < 0 || routes.nodes[to] < 0) continue;
    if (components.of(routes.nodes[from]) == components.of(routes.nodes[to])) continue;
    source.monitor().warn(
        fmt::format("the graph does not reach waypoint {} from waypoint {}, though a route exists; "
                    "build with --preset lanes, --preset shortest or more --nodes",
                    to + 1, from + 1));
  }
}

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

}  // namespace

ExportReport export_geojson(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out) {
  const Spanner spanner = edges_for_nav2(source);
  warn_of_misplaced_nodes(source);
  source.warn_of_unmarked_waypoints();
  warn_of_cut_off_waypoints(source, spanner);
  const char* separator = "\n";
  const auto append_feature = [&](std::int64_t id, const char* type, Json coordinates,
                                  Json properties) {
    source.monitor().check();
    out.append(std::exchange(separator, ",\n"));
    properties["id"] = id;
    const Json feature{{"type", "Feature"},
                       {"properties", std::move(properties)},
                       {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}}};
    out.append(feature.dump(-1, ' ', false, Json::error_handler_t::replace));
  };
  const auto place = [&](std::int32_t node) {
    const Point at = source.position(node);
    return Json::array({at.x, at.y});
  };

  out.append(R"({"type":"FeatureCollection","name":"graph","features":[)");
  std::int32_t nodes = 0;
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    // Nav2 would start a route at the nearest node, even at one without edges.
    if (source.roadmap().is_disabled(node)) continue;
    ++nodes;
    Json properties{{"frame", options.frame}};
    if (source.waypoint_at(node) >= 0) properties["metadata"] = metadata_of(source.roadmap(), node);
    append_feature(node, "Point", place(node), std::move(properties));
  }
  std::int64_t id = source.node_count();
  std::span<const NodePair> closed = source.roadmap().closed_lanes;
  for (const NodePair edge : spanner.edges) {
    // A closed lane keeps its two ids for when it reopens.
    for (; !closed.empty() && in_row_order(closed.front(), edge); closed = closed.subspan(1))
      id += 2;
    for (const auto [from, to] : {edge, NodePair{edge.b, edge.a}}) {
      append_feature(id++, "LineString", Json::array({place(from), place(to)}),
                     {{"startid", from}, {"endid", to}});
    }
  }
  out.append("\n]}\n");
  return {.format = "Nav2 GeoJSON",
          .nodes = nodes,
          .edges = std::ssize(spanner.edges),
          .stretch = spanner.stretch};
}

}  // namespace prm
