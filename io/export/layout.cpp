#include "io/export/layout.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "kernels/roadmap/connectivity.hpp"
#include "kernels/roadmap/given_edges.hpp"

namespace prm {
namespace {

/// The cosine of 10 degrees. An edge that is no further off a yaw lies along it.
constexpr double kAlongYaw = 0.9848;

/// A layout's reader cannot fall back on the grid, as the routes between the waypoints may have.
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

Layout thinned_layout(const ExportSource& source) {
  const RoadmapData& roadmap = source.roadmap();
  const std::optional<Spanner> spanner = thin_to_spanner(
      roadmap, [&](const EdgeRowVisitor& visit) { source.for_each_row(visit); },
      (kNav2Ids - source.node_count()) / 2 - std::ssize(roadmap.closed_lanes), source.monitor());
  if (!spanner) {
    source.refuse(Failure::kLimit,
                  fmt::format("{} nodes and the edges that connect them need more than Nav2's {} "
                              "ids; build with --nodes 10000 or fewer",
                              source.node_count(), kNav2Ids));
  }
  warn_of_cut_off_waypoints(source, *spanner);
  Layout layout{.pairs = std::ssize(spanner->edges), .stretch = spanner->stretch};
  const Graph& graph = roadmap.graph;
  std::int64_t id = source.node_count();
  std::span<const NodePair> closed = roadmap.closed_lanes;
  for (const NodePair edge : spanner->edges) {
    // A closed lane keeps its two ids for when it reopens.
    for (; !closed.empty() && in_row_order(closed.front(), edge); closed = closed.subspan(1))
      id += 2;
    const float limit = graph.has_costs() ? graph.speed_limit(graph.find(edge.a, edge.b)) : 0;
    for (const NodePair ends : {edge, NodePair{edge.b, edge.a}})
      layout.edges.push_back({id++, ends, limit});
  }
  return layout;
}

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_text(const std::string& name) {
  using nlohmann::json;
  return json::parse(json(name).dump(-1, ' ', false, json::error_handler_t::replace))
      .get<std::string>();
}

}  // namespace

void require_flat_map(const ExportSource& source, std::string_view reader) {
  if (const std::int32_t layers = source.roadmap().map.extent().nz; layers > 1) {
    source.refuse(Failure::kInput,
                  fmt::format("{} graphs are 2D, and this map has {} layers; export a .graphml "
                              "or build from a 2D map",
                              reader, layers));
  }
}

Layout layout_of(const ExportSource& source, std::string_view reader) {
  const RoadmapData& roadmap = source.roadmap();
  if (roadmap.edge_count == 0) {
    source.refuse(Failure::kInput,
                  fmt::format("the roadmap has no edge, and {} loads no graph without; {}", reader,
                              roadmap.given ? "check the robot's radius and the map"
                                            : "build it with more --nodes"));
  }
  if (!roadmap.given) return thinned_layout(source);
  Layout layout{.pairs = roadmap.edge_count};
  for (const GivenGraph::Edge* edge : open_edges(roadmap))
    layout.edges.push_back({edge->id, edge->ends, speed_limit_of(*edge, roadmap)});
  return layout;
}

double full_speed_m_s(const ExportSource& source, const Layout& layout,
                      const ExportOptions& options) {
  const auto is_limited = [](const Layout::Edge& edge) { return edge.speed_limit > 0; };
  if (!options.speed_m_s && std::ranges::any_of(layout.edges, is_limited)) {
    source.monitor().warn(
        fmt::format("the speed limits are written as shares of {} m/s; give the robots' full speed "
                    "with --speed",
                    kDefaultFleetSpeed));
  }
  return options.speed_m_s.value_or(kDefaultFleetSpeed);
}

std::vector<Station> stations_of(const ExportSource& source, const Layout& layout) {
  source.warn_of_unmarked_waypoints();
  std::vector<std::set<std::int32_t>> neighbours(source.node_count());
  for (const Layout::Edge& edge : layout.edges) {
    neighbours[edge.ends.a].insert(edge.ends.b);
    neighbours[edge.ends.b].insert(edge.ends.a);
  }
  std::vector<Station> stations;
  std::set<std::string> taken;
  for (std::int32_t index = 0; index < source.waypoint_count(); ++index) {
    const Waypoint& waypoint = source.roadmap().map.waypoints[index];
    const std::int32_t node = source.roadmap().routes.nodes[index];
    if (node < 0 || source.waypoint_at(node) != index || source.roadmap().is_disabled(node))
      continue;
    Station station{node, valid_text(waypoint.name), {}, neighbours[node].size() == 1};
    if (station.name.empty()) station.name = fmt::format("waypoint_{}", index + 1);
    if (taken.contains(station.name)) {
      while (taken.contains(station.name)) station.name += fmt::format("_{}", index + 1);
      source.monitor().warn(fmt::format("waypoint {} has the name of another, so it becomes \"{}\"",
                                        index + 1, station.name));
    }
    taken.insert(station.name);
    if (waypoint.yaw_rad) station.yaw_rad = std::remainder(*waypoint.yaw_rad, 2 * std::numbers::pi);
    stations.push_back(std::move(station));
  }
  std::ranges::sort(stations, {}, &Station::node);
  for (const Station& station : stations) {
    const std::set<std::int32_t>& others = neighbours[station.node];
    if (others.empty())
      source.monitor().warn(fmt::format("no open lane leads to \"{}\"", station.name));
    if (!station.is_dock || !station.yaw_rad ||
        facing_on({.ends = {*others.begin(), station.node}}, {station}, source) != Facing::kAny)
      continue;
    source.monitor().warn(fmt::format(
        "the lane into \"{}\" does not run along its yaw, so that lane gets no orientation",
        station.name));
  }
  return stations;
}

const Station* station_at(const std::vector<Station>& stations, std::int32_t node) {
  const auto found = std::ranges::lower_bound(stations, node, {}, &Station::node);
  return found != stations.end() && found->node == node ? &*found : nullptr;
}

Facing facing_on(const Layout::Edge& edge, const std::vector<Station>& stations,
                 const ExportSource& source) {
  const Point from = source.position(edge.ends.a);
  const Point to = source.position(edge.ends.b);
  for (const std::int32_t node : {edge.ends.b, edge.ends.a}) {
    const Station* dock = station_at(stations, node);
    if (dock == nullptr || !dock->is_dock || !dock->yaw_rad) continue;
    const double along =
        (to.x - from.x) * std::cos(*dock->yaw_rad) + (to.y - from.y) * std::sin(*dock->yaw_rad);
    if (std::abs(along) > kAlongYaw * distance(from, to))
      return along > 0 ? Facing::kForwards : Facing::kBackwards;
  }
  return Facing::kAny;
}

}  // namespace prm
