#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/roadmap/map_checksum.hpp"

namespace prm {
namespace {

/// With more waypoints the table of lengths is wider than a terminal.
constexpr std::size_t kMostWaypointsShown = 16;
/// A route of more points, such as a curve, is summed up by its ends.
constexpr std::size_t kMostPointsShown = 16;

/// Twelve digits hide the rounding of a cell's centre, and keep all of a UTM coordinate.
std::string coordinates(Point p) {
  const auto tidy = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
  return fmt::format("{:.12g}, {:.12g}, {:.12g}", tidy(p.x), tidy(p.y), tidy(p.z));
}

/// As --from takes them.
std::string degrees(Point point, const Georeference& georeference) {
  const auto [lat, lon, alt] = to_place(point, georeference);
  return fmt::format("{:.7f}{}, {:.7f}{}, {:.2f}", std::abs(lat), lat < 0 ? 'S' : 'N',
                     std::abs(lon), lon < 0 ? 'W' : 'E', alt);
}

std::string metres(double length) {
  return fmt::format("{:.3f} m", length);
}

std::string size_of(const Map& map) {
  const Extent extent = map.extent();
  const Point cell = map.geometry.resolution();
  const bool cubes = cell.x == cell.y && cell.x == cell.z;
  return fmt::format("{} x {} x {} cells of {} m", extent.nx, extent.ny, extent.nz,
                     cubes ? fmt::format("{:g}", cell.x)
                           : fmt::format("{:g} x {:g} x {:g}", cell.x, cell.y, cell.z));
}

void add_geometry(Table& table, const Map& map) {
  const Point cell = map.geometry.resolution();
  table.add({"size",
             fmt::format("{} x {} x {} cells", map.extent().nx, map.extent().ny, map.extent().nz)});
  table.add({"resolution", fmt::format("{:g}, {:g}, {:g} m", cell.x, cell.y, cell.z)});
  table.add({"origin", coordinates(map.geometry.origin())});
  if (map.geometry.yaw() != 0) table.add({"yaw", fmt::format("{:g} rad", map.geometry.yaw())});
  if (const auto crs = map.georeference.crs) table.add({"crs", crs_text(*crs)});
  if (const auto anchor = map.georeference.anchor) table.add({"anchor", anchor_text(*anchor)});
  if (map.georeference) table.add({"middle", degrees(middle_of(map), map.georeference)});
  table.add({"map checksum", fmt::format("{:016x}", map_checksum(map))});
}

std::string stored_forms(Contents contents) {
  std::vector<std::string_view> forms;
  if (contents.matrices) forms = {"D", "N"};
  if (contents.steps) forms.emplace_back("steps");
  if (contents.graph) forms.emplace_back("graph");
  return fmt::format("{}", fmt::join(forms, ", "));
}

void add_counts(Table& table, const RoadmapData& roadmap) {
  table.add({"nodes", format_count(std::ssize(roadmap.nodes))});
  table.add({"edges", format_count(roadmap.edge_count)});
  table.add({"components", format_count(roadmap.component_count)});
  table.add({"stored", stored_forms(roadmap.contents)});
}

std::string waypoint_label(const RoadmapData& roadmap, std::size_t index) {
  const std::string& name = roadmap.map.waypoints[index].name;
  return name.empty() ? std::to_string(index + 1) : fmt::format("{} {}", index + 1, name);
}

void add_tour(Table& table, const RoadmapData& roadmap) {
  const WaypointRoutes& routes = roadmap.routes;
  if (roadmap.map.waypoints.empty()) return;
  table.add({"waypoints", format_count(std::ssize(roadmap.map.waypoints))});
  std::vector<std::string> order;
  std::vector<std::string> missed;
  order.reserve(routes.tour.size() + 1);
  for (const std::int32_t stop : routes.tour) order.push_back(waypoint_label(roadmap, stop));
  for (std::int32_t i = 0; i < std::ssize(roadmap.map.waypoints); ++i) {
    if (std::ranges::count(routes.tour, i) == 0) missed.push_back(waypoint_label(roadmap, i));
  }
  if (!order.empty()) {
    if (routes.closed_tour) order.push_back(order.front());
    table.add({"tour order", fmt::format("{}", fmt::join(order, " > "))});
    table.add({"tour length", metres(routes.tour_length_m)});
  }
  if (!missed.empty()) table.add({"unreachable", fmt::format("{}", fmt::join(missed, ", "))});
}

std::string route_lengths(const RoadmapData& roadmap) {
  const std::size_t count = roadmap.map.waypoints.size();
  if (count < 2) return "";
  if (count > kMostWaypointsShown) return "\nThe route lengths are in /routes/length.\n";
  Table table('l' + std::string(count, 'r'));
  std::vector<std::string> row{""};
  for (std::size_t to = 0; to < count; ++to) row.push_back(std::to_string(to + 1));
  table.add(row);
  for (std::size_t from = 0; from < count; ++from) {
    row = {waypoint_label(roadmap, from)};
    for (std::size_t to = 0; to < count; ++to) {
      const double length = roadmap.routes.lengths_m[from * count + to];
      row.push_back(std::isfinite(length) ? fmt::format("{:.1f}", length) : "-");
    }
    table.add(row);
  }
  return "\nRoute lengths between the waypoints, in metres:\n" + table.text();
}

/// The end of the line for a vehicle's route.
std::string manoeuvres_of(const Route& route) {
  double reverse_m = 0;
  std::int64_t changes = 0;
  for (std::size_t k = 1, last = 0; k < route.points.size(); ++k) {
    if (route.directions[k] < 0) reverse_m += distance(route.points[k - 1], route.points[k]);
    changes += route.directions[k] * route.directions[last] < 0 ? 1 : 0;
    if (route.directions[k] != 0) last = k;
  }
  return fmt::format(
      ", {:.1f} m of it in reverse, with {} of direction, by {}; --json or -o FILE gives them "
      "all\n",
      reverse_m, format_count(changes, "change"), format_count(std::ssize(route.points), "pose"));
}

}  // namespace

std::string as_text(const MapFacts& facts) {
  const Map& map = facts.loaded.map;
  const auto share = [&](std::int64_t cells) {
    return fmt::format("{:.2f}% ({})", 100.0 * cells / map.extent().cells(),
                       format_count(cells, "cell"));
  };
  Table table("ll");
  table.add({"map", facts.file.string()});
  table.add({"format", facts.loaded.format});
  if (!facts.loaded.dataset.empty()) table.add({"dataset", facts.loaded.dataset});
  table.add({"values", facts.loaded.values});
  add_geometry(table, map);
  table.add({"free", share(facts.free_cells())});
  table.add({"blocked", share(map.occupied.count())});
  table.add({"unknown", share(map.unknown.count())});
  table.add({"waypoints", format_count(std::ssize(map.waypoints))});
  return table.text();
}

std::string as_text(const RoadmapFacts& facts) {
  Table table("ll");
  table.add({"roadmap", facts.file.string()});
  add_counts(table, facts.roadmap);
  add_geometry(table, facts.roadmap.map);
  const char* label = "settings";
  for (const auto& [key, setting] : facts.roadmap.settings) {
    const auto text = std::visit([](const auto& value) { return fmt::to_string(value); }, setting);
    table.add({std::exchange(label, ""), fmt::format("{} = {}", key, text)});
  }
  add_tour(table, facts.roadmap);
  return table.text() + route_lengths(facts.roadmap);
}

std::string as_text(const BuildFacts& facts) {
  const BuildResult& result = facts.result;
  Table table("ll");
  table.add({"roadmap", facts.file.string()});
  table.add({"map", fmt::format("{}, {}", facts.map_file.string(), size_of(result.roadmap->map))});
  add_counts(table, result.roadmap.data());
  add_tour(table, result.roadmap.data());
  table.add({"back end", fmt::format("{} ({})", result.backend, result.device)});
  table.add({"time", format_seconds(facts.seconds)});
  return table.text() + route_lengths(result.roadmap.data());
}

std::string as_text(const Answer& answer) {
  const Route& route = answer.route;
  if (route.status != RouteStatus::kOk) {
    return fmt::format("{}: {}\n", name_of(route.status), explain(route));
  }
  std::string text = "ok: length " + metres(route.length_m);
  if (route.cost && *route.cost != route.length_m)
    text += fmt::format(", cost {:.6g}", *route.cost);
  if (route.clearance_m) text += ", clearance " + metres(*route.clearance_m);
  if (!route.times_s.empty()) text += fmt::format(", time {:.2f} s", route.times_s.back());
  if (route.grid_search) text += ", found on the grid where the planner's graph misses the way";
  if (route.start_snap_m > 0) text += ", start moved by " + metres(route.start_snap_m);
  if (route.goal_snap_m > 0) text += ", goal moved by " + metres(route.goal_snap_m);

  if (!route.directions.empty()) return text + manoeuvres_of(route);

  const bool is_long = route.points.size() > kMostPointsShown;
  const auto listed = [&](const auto& words_for) {
    if (is_long) {
      return fmt::format(" from ({}) to ({})", words_for(route.points.front()),
                         words_for(route.points.back()));
    }
    std::string list;
    for (const Point point : route.points) list += fmt::format(" ({})", words_for(point));
    return list;
  };
  text += ", by";
  if (is_long) text += ' ' + format_count(std::ssize(route.points), "point");
  text += listed(coordinates);
  if (answer.georeference) {
    text += ", that is" + listed([&](Point point) { return degrees(point, answer.georeference); });
  }
  if (is_long) text += "; --json or -o FILE gives them all";
  return text + '\n';
}

std::string as_text(const UpdateFacts& facts) {
  const Update& update = facts.update;
  const auto counts = [](const auto& nodes, const auto& edges) {
    return fmt::format("{}, {}", format_count(std::ssize(nodes), "node"),
                       format_count(std::ssize(edges), "edge"));
  };
  Table table("ll");
  table.add({"roadmap", facts.file.string()});
  table.add({"closed", counts(update.closed_nodes, update.closed_edges)});
  table.add({"opened", counts(update.opened_nodes, update.opened_edges)});
  const char* label = "cut off";
  for (const std::int32_t waypoint : update.cut_off_waypoints) {
    table.add({std::exchange(label, ""), fmt::format("waypoint {}", waypoint + 1)});
  }
  add_counts(table, update.roadmap.data());
  add_tour(table, update.roadmap.data());
  table.add({"time", format_seconds(facts.seconds)});
  return table.text();
}

}  // namespace prm
