#include <fmt/core.h>

#include "io/earth/projection.hpp"
#include "io/export/formats.hpp"
#include "io/export/names.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "kernels/roadmap/given_edges.hpp"

namespace prm {
namespace {

std::string coordinates(Point point) {
  return fmt::format("{},{},{}", point.x, point.y, point.z);
}

/// The last cells of a row, if the map has a georeference.
struct DegreeCells {
  std::string_view titles() const { return georeference ? ",lat,lon,alt" : ""; }
  std::string_view empty() const { return georeference ? ",,," : ""; }
  std::string of(Point point) const {
    if (!georeference) return "";
    const Place place = to_place(point, georeference);
    return fmt::format(",{:.9f},{:.9f},{}", place.lat_deg, place.lon_deg, place.alt_m);
  }

  const Georeference& georeference;
};

/// The cells that a vehicle adds to a row.
struct PoseCells {
  std::string_view titles() const { return is_of_vehicle ? ",yaw,direction" : ""; }
  std::string_view empty() const { return is_of_vehicle ? ",," : ""; }
  std::string of(const Route& route, std::size_t point) const {
    return is_of_vehicle
               ? fmt::format(",{},{:d}", route.headings_rad[point], route.directions[point])
               : "";
  }

  bool is_of_vehicle;
};

/// The cells that a curve and its times add to a row.
std::string style_cells(const RouteStyle& style, const PoseCells& poses, const auto& heading,
                        const auto& time) {
  return (style.is_smooth() && !poses.is_of_vehicle ? fmt::format(",{}", heading) : "") +
         (style.is_timed() ? fmt::format(",{}", time) : "");
}

/// The very last cells of a tour's row: the heading, hold and yaw, if any waypoint has one.
class StopCells {
 public:
  explicit StopCells(std::span<const Waypoint> waypoints) {
    for (const WaypointColumn& column : kGivenColumns) {
      if (!column.gather(waypoints).empty()) columns_.push_back(column);
    }
  }

  std::string titles() const {
    std::string text;
    for (const WaypointColumn& column : columns_) text += fmt::format(",{}", column.name);
    return text;
  }
  std::string of(const Waypoint& stop) const {
    std::string text;
    for (const WaypointColumn& column : columns_) {
      const std::optional<double> value = stop.*column.member;
      text += value ? fmt::format(",{}", *value) : ",";
    }
    return text;
  }

 private:
  std::vector<WaypointColumn> columns_;
};

/// Its number and its name.
std::string waypoint_cells(const RoadmapData& roadmap, std::int32_t waypoint) {
  return fmt::format("{},{}", waypoint + 1, csv_text(roadmap.map.waypoints[waypoint].name));
}

ExportReport write_edges(const ExportSource& source, OutputFile& out) {
  std::vector<std::string> places(source.node_count());
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    source.monitor().check();
    places[node] = coordinates(source.position(node));
  }
  const RoadmapData& roadmap = source.roadmap();
  const bool has_rules = source.has_edge_rules() || roadmap.given;
  std::vector<const GivenGraph::Edge*> given;
  if (roadmap.given) {
    given = open_edges(roadmap);
    source.monitor().note("a table keeps no metadata but limits and penalties; a .geojson does");
  }
  const auto edge_id = [&](std::int32_t from, std::int32_t to) {
    return fmt::format(",{}", given[roadmap.graph.find(from, to)]->id);
  };
  out.append(fmt::format("from,to,length,from_x,from_y,from_z,to_x,to_y,to_z{}{}\n",
                         has_rules ? ",one_way,speed_limit,penalty" : "",
                         roadmap.given ? ",id,back_id" : ""));
  source.for_each_listed_edge([&](const ListedEdge& edge) {
    const auto [from, to, length_m, is_one_way, speed_limit, penalty] = edge;
    std::string row = fmt::format("{},{},{},{},{}", source.id_of(from), source.id_of(to), length_m,
                                  places[from], places[to]);
    if (has_rules) row += fmt::format(",{:d},{},{}", is_one_way, speed_limit, penalty);
    if (roadmap.given) row += edge_id(from, to) + (is_one_way ? "," : edge_id(to, from));
    out.append(row + '\n');
  });
  return {.format = "CSV of edges", .edges = source.roadmap().edge_count};
}

ExportReport write_routes(const ExportSource& source, OutputFile& out) {
  const RoadmapData& roadmap = source.roadmap();
  const std::int32_t count = source.waypoint_count();
  const DegreeCells degrees{roadmap.map.georeference};
  const PoseCells poses{roadmap.map.has_poses};
  const bool has_ways_back =
      std::ssize(roadmap.routes.offsets) > std::int64_t{count} * (count - 1) / 2 + 1;
  out.append(fmt::format("from,from_name,to,to_name,length,x,y,z{}{}\n", poses.titles(),
                         degrees.titles()));
  for (std::int32_t from = 0; from < count; ++from) {
    source.monitor().check();
    for (std::int32_t to = has_ways_back ? 0 : from; to < count; ++to) {
      if (to == from) continue;
      const std::string ends = waypoint_cells(roadmap, from) + ',' + waypoint_cells(roadmap, to);
      const Route route = roadmap.routes.whole_route(from, to);
      if (route.points.empty())
        out.append(fmt::format("{},,,,{}{}\n", ends, poses.empty(), degrees.empty()));
      for (std::size_t k = 0; k < route.points.size(); ++k) {
        out.append(fmt::format("{},{},{}{}{}\n", ends, roadmap.routes.lengths_m[from * count + to],
                               coordinates(route.points[k]), poses.of(route, k),
                               degrees.of(route.points[k])));
      }
    }
  }
  return {.format = "CSV of routes", .routes = source.route_count()};
}

ExportReport write_tour(const ExportSource& source, OutputFile& out) {
  const RoadmapData& roadmap = source.roadmap();
  const WaypointRoutes& routes = roadmap.routes;
  const DegreeCells degrees{roadmap.map.georeference};
  const StopCells stops(roadmap.map.waypoints);
  const auto cells = [&](const Waypoint& at) {
    return coordinates(at.position) + degrees.of(at.position) + stops.of(at);
  };
  // Each row of a vehicle has a yaw, in the column where other tours have only their stops'.
  const bool is_of_vehicle = roadmap.map.has_poses;
  out.append(fmt::format("waypoint,name,distance,x,y,z{}{}{}\n", degrees.titles(), stops.titles(),
                         is_of_vehicle ? ",direction" : ""));
  double travelled_m = 0;
  const auto append_row = [&](const std::string& label, const Waypoint& at, int direction) {
    out.append(fmt::format("{},{},{}{}\n", label, travelled_m, cells(at),
                           is_of_vehicle ? fmt::format(",{}", direction) : ""));
  };
  const auto append_stop = [&](std::int32_t waypoint, int direction) {
    append_row(waypoint_cells(roadmap, waypoint), roadmap.map.waypoints[waypoint], direction);
  };

  if (!routes.tour.empty()) append_stop(routes.tour.front(), 0);
  const auto legs = routes.tour_legs();
  for (const auto& [from, to] : legs) {
    const Route leg = routes.whole_route(from, to);
    int direction = 0;
    for (std::size_t k = 1; k < leg.points.size(); ++k) {
      travelled_m += distance(leg.points[k - 1], leg.points[k]);
      Waypoint passed{leg.points[k]};
      if (is_of_vehicle) passed.yaw_rad = leg.headings_rad[k], direction = int{leg.directions[k]};
      if (k + 1 < leg.points.size()) append_row(",", passed, direction);
    }
    append_stop(to, direction);
  }
  source.warn_of_missed_waypoints();
  return {.format = "CSV of the tour", .routes = std::ssize(legs)};
}

}  // namespace

ExportReport export_csv(const ExportSource& source, const ExportOptions& options, OutputFile& out) {
  const CsvTable table = options.table.value_or(CsvTable::kEdges);
  if (table == CsvTable::kEdges) return write_edges(source, out);
  if (source.waypoint_count() == 0) {
    source.refuse(Failure::kInput,
                  "the roadmap has no waypoints, so no routes and no tour; build it with "
                  "--waypoints");
  }
  return table == CsvTable::kRoutes ? write_routes(source, out) : write_tour(source, out);
}

RoutesCsv::RoutesCsv(const std::filesystem::path& output, const RouteStyle& style,
                     const Georeference& georeference, bool is_of_vehicle)
    : out_(std::make_unique<OutputFile>(output)),
      style_(style),
      georeference_(georeference),
      is_of_vehicle_(is_of_vehicle) {
  const PoseCells poses{is_of_vehicle};
  out_->append(fmt::format("query,status,length,x,y,z{}{}{}\n", poses.titles(),
                           style_cells(style, poses, "heading", "time"),
                           DegreeCells{georeference}.titles()));
}

RoutesCsv::~RoutesCsv() = default;

void RoutesCsv::add(const Route& route) {
  const DegreeCells degrees{georeference_};
  const PoseCells poses{is_of_vehicle_};
  const std::string leading = fmt::format("{},{}", ++queries_, name_of(route.status));
  if (route.points.empty()) {
    out_->append(fmt::format("{},,,,{}{}{}\n", leading, poses.empty(),
                             style_cells(style_, poses, "", ""), degrees.empty()));
  }
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    out_->append(
        fmt::format("{},{},{}{}{}{}\n", leading, route.length_m, coordinates(route.points[i]),
                    poses.of(route, i),
                    style_cells(style_, poses, style_.is_smooth() ? route.headings_rad[i] : 0,
                                style_.is_timed() ? route.times_s[i] : 0),
                    degrees.of(route.points[i])));
  }
}

void RoutesCsv::commit(const Monitor& monitor) {
  out_->commit(monitor);
}

}  // namespace prm
