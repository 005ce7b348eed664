// The VDMA's Layout Interchange Format 1.0.0, for fleet managers that speak VDA 5050.

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <ctime>
#include <numbers>

#include "io/export/formats.hpp"
#include "io/export/layout.hpp"

namespace prm {
namespace {

using LifJson = nlohmann::ordered_json;

constexpr const char* kVehicleType = "robot";

/// The time of the roadmap's file, so that the same roadmap always gives the same layout.
std::string timestamp_of(const ExportSource& source) {
  const auto written = std::chrono::file_clock::to_sys(last_write_time(source.file()));
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(written).time_since_epoch().count();
  std::tm utc{};
  gmtime_r(&seconds, &utc);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.00Z", utc);
}

LifJson lif_position(Point at) {
  return {{"x", at.x}, {"y", at.y}};
}

LifJson lif_node(const ExportSource& source, std::int32_t node, const Station* station,
                 const std::string& map_id) {
  LifJson properties{{"vehicleTypeId", kVehicleType}};
  if (station != nullptr && station->yaw_rad) properties["theta"] = *station->yaw_rad;
  LifJson json{{"nodeId", std::to_string(source.id_of(node))},
               {"mapId", map_id},
               {"nodePosition", lif_position(source.position(node))},
               {"vehicleTypeNodeProperties", LifJson::array({properties})}};
  if (station != nullptr) json["nodeName"] = station->name;
  return json;
}

LifJson lif_edge(const ExportSource& source, const Layout::Edge& edge, Facing facing,
                 double full_speed_m_s) {
  LifJson properties{{"vehicleTypeId", kVehicleType}, {"rotationAllowed", facing == Facing::kAny}};
  if (facing != Facing::kAny) {
    properties["vehicleOrientation"] = facing == Facing::kForwards ? 0 : std::numbers::pi;
    properties["orientationType"] = "TANGENTIAL";
  }
  if (edge.speed_limit > 0) properties["maxSpeed"] = full_speed_m_s * edge.speed_limit / 100;
  return {{"edgeId", std::to_string(edge.id)},
          {"startNodeId", std::to_string(source.id_of(edge.ends.a))},
          {"endNodeId", std::to_string(source.id_of(edge.ends.b))},
          {"vehicleTypeEdgeProperties", LifJson::array({properties})}};
}

LifJson lif_station(const ExportSource& source, const Station& station) {
  LifJson position = lif_position(source.position(station.node));
  if (station.yaw_rad) position["theta"] = *station.yaw_rad;
  return {{"stationId", station.name},
          {"stationName", station.name},
          {"interactionNodeIds", LifJson::array({std::to_string(source.id_of(station.node))})},
          {"stationPosition", position}};
}

}  // namespace

ExportReport export_lif(const ExportSource& source, const ExportOptions& options, OutputFile& out) {
  require_flat_map(source, "LIF");
  const Layout layout = layout_of(source, "LIF");
  const std::vector<Station> stations = stations_of(source, layout);
  const double speed_m_s = full_speed_m_s(source, layout, options);
  LifJson plane{{"layoutId", options.frame},
                {"layoutVersion", "1"},
                {"nodes", LifJson::array()},
                {"edges", LifJson::array()},
                {"stations", LifJson::array()}};
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    source.monitor().check();
    if (source.roadmap().is_disabled(node)) continue;
    plane["nodes"].push_back(lif_node(source, node, station_at(stations, node), options.frame));
  }
  for (const Layout::Edge& edge : layout.edges) {
    source.monitor().check();
    plane["edges"].push_back(lif_edge(source, edge, facing_on(edge, stations, source), speed_m_s));
  }
  for (const Station& station : stations) plane["stations"].push_back(lif_station(source, station));

  const auto nodes = static_cast<std::int64_t>(plane["nodes"].size());
  const LifJson file{{"metaInformation",
                      {{"projectIdentification", options.frame},
                       {"creator", "prm"},
                       {"exportTimestamp", timestamp_of(source)},
                       {"lifVersion", "1.0.0"}}},
                     {"layouts", LifJson::array({std::move(plane)})}};
  out.append(file.dump(1, ' ', false, LifJson::error_handler_t::replace) + '\n');
  return {.format = "VDMA LIF", .nodes = nodes, .edges = layout.pairs, .stretch = layout.stretch};
}

}  // namespace prm
