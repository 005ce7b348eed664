#include <fmt/core.h>

#include "app/cli/json.hpp"
#include "app/cli/results.hpp"
#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/roadmap/map_checksum.hpp"

namespace prm {
namespace {

Json json_of(Point point) {
  return {point.x, point.y, point.z};
}

Json json_of(Place place) {
  return {place.lat_deg, place.lon_deg, place.alt_m};
}

Json waypoints_of(const Map& map) {
  Json list = Json::array();
  for (const Waypoint& waypoint : map.waypoints) {
    Json json{{"name", waypoint.name}, {"position", json_of(waypoint.position)}};
    if (map.georeference) json["place"] = json_of(to_place(waypoint.position, map.georeference));
    if (waypoint.heading_deg) json["heading"] = *waypoint.heading_deg;
    if (waypoint.hold_s) json["hold"] = *waypoint.hold_s;
    if (waypoint.yaw_rad) json["yaw"] = *waypoint.yaw_rad;
    if (waypoint.ground_z) json["ground_z"] = *waypoint.ground_z;
    list.push_back(std::move(json));
  }
  return list;
}

void add_map(Json& json, const Map& map) {
  json["size"] = {map.extent().nx, map.extent().ny, map.extent().nz};
  json["resolution"] = json_of(map.geometry.resolution());
  json["origin"] = json_of(map.geometry.origin());
  json["yaw"] = map.geometry.yaw();
  if (const auto crs = map.georeference.crs) json["crs"] = crs_text(*crs);
  if (const auto anchor = map.georeference.anchor) json["anchor"] = json_of(*anchor);
  json["map_checksum"] = fmt::format("{:016x}", map_checksum(map));
  json["waypoints"] = waypoints_of(map);
}

void add_routes(Json& json, const WaypointRoutes& routes) {
  const std::size_t count = routes.nodes.size();
  json["route_lengths"] = Json::array();
  for (std::size_t from = 0; from < count; ++from) {
    const auto row = routes.lengths_m.begin() + from * count;
    json["waypoints"][from]["node"] = routes.nodes[from];
    json["route_lengths"].push_back(std::vector(row, row + count));
  }
  json["tour"] = {
      {"order", routes.tour}, {"closed", routes.closed_tour}, {"length", routes.tour_length_m}};
}

void add_roadmap(Json& json, const RoadmapData& roadmap) {
  json["nodes"] = roadmap.nodes.size();
  json["edges"] = roadmap.edge_count;
  json["components"] = roadmap.component_count;
  json["stored"] = {{"matrices", roadmap.contents.matrices},
                    {"steps", roadmap.contents.steps},
                    {"graph", roadmap.contents.graph}};
  for (const auto& [key, setting] : roadmap.settings) {
    json["settings"][key] = std::visit([](const auto& value) { return Json(value); }, setting);
  }
  add_map(json, roadmap.map);
  add_routes(json, roadmap.routes);
}

}  // namespace

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const Profile& profile) {
  Json stages = Json::array();
  for (const Stage& stage : profile.stages()) {
    stages.push_back({{"stage", stage.name},
                      {"seconds", stage.seconds},
                      {"size", stage.size},
                      {"unit", stage.unit},
                      {"per_second", stage.size / stage.seconds}});
  }
  return stages;
}

Json json_of(const Verification& verification) {
  return {{"against", verification.against},
          {"values_compared", verification.values_compared},
          {"profile", json_of(verification.profile)}};
}

Json no_route(std::string_view status, const std::string& message) {
  return {{"status", status}, {"length", nullptr}, {"points", Json::array()}, {"message", message}};
}

std::string as_json(const MapFacts& facts) {
  const Map& map = facts.loaded.map;
  const std::int64_t free = facts.free_cells();
  Json json{{"kind", "map"},
            {"file", facts.file.string()},
            {"format", facts.loaded.format},
            {"dataset", facts.loaded.dataset},
            {"values", facts.loaded.values},
            {"free", free},
            {"blocked", map.occupied.count()},
            {"unknown", map.unknown.count()},
            {"free_share", static_cast<double>(free) / map.extent().cells()}};
  add_map(json, map);
  return json_line(json);
}

std::string as_json(const RoadmapFacts& facts) {
  Json json{{"kind", "roadmap"}, {"file", facts.file.string()}};
  add_roadmap(json, facts.roadmap);
  return json_line(json);
}

std::string as_json(const BuildFacts& facts) {
  const BuildResult& result = facts.result;
  Json json{{"status", "ok"},
            {"map", facts.map_file.string()},
            {"output", facts.file.string()},
            {"backend", result.backend},
            {"device", result.device},
            {"seconds", facts.seconds}};
  add_roadmap(json, result.roadmap.data());
  if (facts.with_profile) json["profile"] = json_of(result.profile);
  if (result.verification) json["verification"] = json_of(*result.verification);
  return json_line(json);
}

std::string as_json(const Answer& answer) {
  const Route& route = answer.route;
  if (route.status != RouteStatus::kOk) {
    constexpr const char* kBlockers[] = {"",         "obstacle", "unknown",      "margin",
                                         "keep_out", "altitude", "above_ground", "footprint"};
    Json json = no_route(name_of(route.status), explain(route));
    if (route.blocker != Blocker::kNone) {
      json["blocked_by"] = kBlockers[static_cast<int>(route.blocker)];
    }
    return json_line(json);
  }
  Json points = Json::array();
  for (const Point point : route.points) points.push_back(json_of(point));
  Json json{{"status", name_of(route.status)},
            {"length", route.length_m},
            {"points", std::move(points)},
            {"grid_search", route.grid_search}};
  if (route.cost) json.update({{"cost", *route.cost}, {"nodes", route.nodes}});
  if (answer.georeference) {
    for (const Point point : route.points)
      json["places"].push_back(json_of(to_place(point, answer.georeference)));
  }
  if (route.clearance_m) json["clearance"] = *route.clearance_m;
  if (!route.headings_rad.empty()) json["headings"] = route.headings_rad;
  if (!route.directions.empty()) json["directions"] = route.directions;
  if (!route.times_s.empty()) json["times"] = route.times_s;
  if (route.start_snap_m > 0) json["start_snap"] = route.start_snap_m;
  if (route.goal_snap_m > 0) json["goal_snap"] = route.goal_snap_m;
  return json_line(json);
}

std::string as_json(const UpdateFacts& facts) {
  const Update& update = facts.update;
  const auto pairs = [](const std::vector<NodePair>& edges) {
    Json list = Json::array();
    for (const auto [a, b] : edges) list.push_back(Json::array({a, b}));
    return list;
  };
  Json json{{"status", "ok"}, {"output", facts.file.string()}, {"seconds", facts.seconds}};
  add_roadmap(json, update.roadmap.data());
  json["closed_nodes"] = update.closed_nodes;
  json["opened_nodes"] = update.opened_nodes;
  json["closed_edges"] = pairs(update.closed_edges);
  json["opened_edges"] = pairs(update.opened_edges);
  json["cut_off_waypoints"] = update.cut_off_waypoints;
  return json_line(json);
}

}  // namespace prm
