#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

#include "io/export/formats.hpp"
#include "io/export/spanner.hpp"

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
  std::optional<Spanner> spanner = thin_to_spanner(source, (kIds - source.node_count()) / 2);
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
  std::vector<std::int32_t> parent(source.node_count());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::int32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  for (const auto [a, b] : spanner.edges) parent[root(a)] = root(b);

  const WaypointRoutes& routes = source.roadmap().routes;
  const std::int32_t count = source.waypoint_count();
  for (std::int32_t to = 0; to < count; ++to) {
    std::int32_t from = 0;
    while (from < to && std::isinf(routes.lengths_m[from * count + to])) ++from;
    if (from == to || root(routes.nodes[from]) == root(routes.nodes[to])) continue;
    source.monitor().warn(
        fmt::format("the graph does not reach waypoint {} from waypoint {}, though a route exists; "
                    "build with --preset shortest or more --nodes",
                    to + 1, from + 1));
  }
}

}  // namespace

ExportReport export_geojson(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out) {
  const Spanner spanner = edges_for_nav2(source);
  warn_of_cut_off_waypoints(source, spanner);
  std::int32_t next_id = 0;
  const auto append_feature = [&](const char* type, Json coordinates, Json properties) {
    source.monitor().check();
    out.append(next_id == 0 ? "\n" : ",\n");
    properties["id"] = next_id++;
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
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    Json properties{{"frame", options.frame}};
    if (const std::int32_t waypoint = source.waypoint_at(node); waypoint >= 0) {
      properties["metadata"] = {{"waypoint", waypoint + 1},
                                {"name", source.roadmap().map.waypoints[waypoint].name}};
    }
    append_feature("Point", place(node), std::move(properties));
  }
  for (const NodePair edge : spanner.edges) {
    for (const auto [from, to] : {edge, NodePair{edge.b, edge.a}}) {
      append_feature("LineString", Json::array({place(from), place(to)}),
                     {{"startid", from}, {"endid", to}});
    }
  }
  out.append("\n]}\n");
  return {.format = "Nav2 GeoJSON",
          .nodes = source.node_count(),
          .edges = std::ssize(spanner.edges),
          .stretch = spanner.stretch};
}

}  // namespace prm
