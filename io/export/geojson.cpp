#include <fmt/core.h>
#include <nlohmann/json.hpp>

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

}  // namespace

ExportReport export_geojson(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out) {
  const Spanner spanner = edges_for_nav2(source);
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
