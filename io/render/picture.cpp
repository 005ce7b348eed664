#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/render/figure.hpp"
#include "io/render/footprints.hpp"
#include "io/render/palette.hpp"
#include "io/render/shown_graph.hpp"
#include "io/render/spread.hpp"
#include "io/render/subject.hpp"
#include "io/render/symbols.hpp"

namespace prm {
namespace {

/// So many are drawn at their usual size.
constexpr double kUsualNodes = 2'000;
constexpr double kUsualWaypoints = 100;
constexpr std::size_t kMostBoldRoutes = 30;

/// What is drawn over the map.
struct Overlay {
  std::vector<Point> nodes;
  std::vector<std::array<Point, 2>> edges;
  std::vector<std::array<Point, 2>> one_way;
  std::vector<std::array<Point, 2>> closed;
  bool is_drawn = false;  ///< The edges are lanes or a given graph, and so few.
  std::vector<Route> routes;
  bool is_planned = false;  ///< The routes answer queries; otherwise they are the tour.
  bool mark_ends = false;
  std::vector<LegendEntry> legend;
};

void add_graph(Overlay& overlay, const RoadmapData& roadmap, const ShownGraph& graph) {
  overlay.nodes = graph.nodes;
  overlay.is_drawn = roadmap.rules.connect.is_drawn();
  for (const auto [a, b] : graph.edges) overlay.edges.push_back({graph.nodes[a], graph.nodes[b]});
  for (const auto [a, b] : graph.one_way)
    overlay.one_way.push_back({graph.nodes[a], graph.nodes[b]});
  for (const auto [a, b] : roadmap.closed_lanes) {
    const std::array ends{roadmap.position(a), roadmap.position(b)};
    if (roadmap.map.locate(ends[0]) && roadmap.map.locate(ends[1])) overlay.closed.push_back(ends);
  }
  const auto part = [](std::int64_t drawn, std::int64_t all) {
    return drawn == all ? std::to_string(all) : fmt::format("{} of {}", drawn, all);
  };
  overlay.legend.push_back(symbols::roadmap_entry(
      roadmap.robot.vehicle
          ? part(overlay.nodes.size(), roadmap.nodes.size()) + " poses"
          : fmt::format("{} nodes, {} edges", part(overlay.nodes.size(), roadmap.nodes.size()),
                        part(overlay.edges.size(), roadmap.edge_count))));
  if (!overlay.one_way.empty()) overlay.legend.push_back(symbols::one_way_entry("one way"));
  if (!overlay.closed.empty()) overlay.legend.push_back(symbols::closed_entry("closed"));
}

void add_tour(Overlay& overlay, const WaypointRoutes& routes) {
  for (const auto& [from, to] : routes.tour_legs())
    overlay.routes.push_back(routes.whole_route(from, to));
  if (overlay.routes.empty()) return;
  overlay.legend.push_back(
      symbols::route_entry(fmt::format("tour, {:.1f} m", routes.tour_length_m)));
}

void add_planned(Overlay& overlay, std::span<const Route> planned) {
  for (const Route& route : planned) {
    if (!route.points.empty()) overlay.routes.push_back(route);
  }
  std::string label =
      fmt::format("routes for {} of {} queries", overlay.routes.size(), planned.size());
  if (planned.size() == 1) {
    label =
        overlay.routes.empty() ? "no route" : fmt::format("route, {:.1f} m", planned[0].length_m);
  }
  overlay.legend.push_back(symbols::route_entry(label));
  overlay.mark_ends = !overlay.routes.empty() && overlay.routes.size() <= kMostBoldRoutes;
  if (!overlay.mark_ends) return;
  overlay.legend.push_back(symbols::marker_entry("start", palette::kStart));
  overlay.legend.push_back(symbols::marker_entry("goal", palette::kRoute));
}

std::vector<LegendEntry> legend_of(const TopView& view, const PictureOptions& options,
                                   const Overlay& overlay) {
  std::vector<LegendEntry> legend;
  if (const auto heights_m = view.heights_m()) {
    legend.push_back(symbols::heights_entry(heights_m->front(), heights_m->back()));
  } else if (view.shows_obstacles() || options.layer) {
    legend.push_back(symbols::area_entry(
        options.layer ? fmt::format("obstacle in layer {}", *options.layer) : "obstacle",
        palette::kObstacle));
  }
  if (view.shows_unknown()) legend.push_back(symbols::area_entry("unknown", palette::kUnknown));
  if (view.shows_zones()) {
    legend.push_back(symbols::area_entry("keep-out zone", palette::in_zone(palette::kPaper)));
  }
  if (const auto limits = view.speed_limits()) {
    const auto [lowest, highest] = *limits;
    legend.push_back(symbols::speeds_entry(lowest, highest));
  }
  if (view.shows_margin()) legend.push_back(symbols::area_entry("margin", palette::kMargin));
  legend.insert(legend.end(), overlay.legend.begin(), overlay.legend.end());
  return legend;
}

void draw_graph(Figure& figure, const Overlay& overlay, const Monitor& monitor) {
  const double crowding = std::clamp(std::sqrt(kUsualNodes / (overlay.nodes.size() + 1.0)), 0.4,
                                     overlay.is_drawn ? 2 : 1.35);
  const auto draw_all = [&](std::span<const std::array<Point, 2>> edges, auto draw) {
    for (const auto& [from, to] : edges) {
      monitor.check();
      draw(figure.canvas(), figure.spot(from), figure.spot(to), figure.unit(), crowding);
    }
  };
  draw_all(overlay.closed, symbols::closed_edge);
  draw_all(overlay.edges, symbols::edge);
  draw_all(overlay.one_way, symbols::one_way);
  for (const Point node : overlay.nodes) {
    symbols::node(figure.canvas(), figure.spot(node), figure.unit(), crowding);
  }
}

void draw_routes(Figure& figure, const Overlay& overlay, const Vehicle& vehicle,
                 const Monitor& monitor) {
  // A tour's legs seldom cross, however many there are; planned routes do.
  const bool is_faint = overlay.is_planned && !overlay.mark_ends;
  for (const Route& route : overlay.routes) {
    monitor.check();
    const bool shows_body = vehicle && !is_faint && !route.points.empty();
    if (shows_body) draw_footprints(figure, route, vehicle);
    std::vector<Spot> spots(route.points.size());
    std::ranges::transform(route.points, spots.begin(), [&](Point at) { return figure.spot(at); });
    (is_faint ? symbols::faint_route : symbols::route)(figure.canvas(), spots, figure.unit());
    if (shows_body) draw_reversing(figure, route);
  }
  if (!overlay.mark_ends) return;
  for (const Route& route : overlay.routes) {
    symbols::marker(figure.canvas(), figure.spot(route.points.front()), palette::kStart,
                    figure.unit());
    symbols::marker(figure.canvas(), figure.spot(route.points.back()), palette::kRoute,
                    figure.unit());
  }
}

void draw_waypoints(Figure& figure, const Subject& subject) {
  const Map& map = subject.map;
  std::vector<std::int32_t> shown;
  std::vector<Spot> places;
  for (std::int32_t k = 0; k < std::ssize(map.waypoints); ++k) {
    const Point at = map.waypoints[k].position;
    if (!map.locate({at.x, at.y, map.geometry.centre({}).z})) continue;
    shown.push_back(k);
    places.push_back(figure.spot(at));
  }
  const double unit = figure.unit() * std::min(1.0, std::cbrt(kUsualWaypoints / shown.size()));
  const std::vector<Spot> discs =
      spread_out(places, symbols::kWaypointRadius * unit, figure.canvas());
  for (std::size_t k = 0; k < shown.size(); ++k) {
    symbols::leader(figure.canvas(), places[k], discs[k], unit);
  }
  for (std::size_t k = 0; k < shown.size(); ++k) {
    symbols::waypoint(figure.canvas(), discs[k], shown[k] + 1, subject.reaches(shown[k]), unit);
  }
}

}  // namespace

void write_picture(const Subject& subject, const std::filesystem::path& output,
                   const PictureOptions& options, ThreadPool& threads, const Monitor& monitor) {
  Overlay overlay{.is_planned = !subject.planned.empty()};
  if (const RoadmapData* roadmap = subject.roadmap) {
    if (subject.shows_graph()) {
      add_graph(overlay, *roadmap,
                shown_graph(subject, Seen::kFromAbove, options.layer, threads, monitor));
    }
    overlay.is_planned ? add_planned(overlay, subject.planned) : add_tour(overlay, roadmap->routes);
    if (roadmap->robot.vehicle && !overlay.routes.empty())
      overlay.legend.push_back(reversing_entry());
    if (roadmap->routes.tour.size() < subject.map.waypoints.size()) {
      overlay.legend.push_back(symbols::marker_entry("not reached", palette::kUnreached));
    }
  }
  const TopView view(subject.map, subject.robot, subject.blocked, options.layer, monitor);
  Figure figure(subject.map, options.size, legend_of(view, options, overlay));
  figure.draw_map(view, threads, monitor);
  figure.draw_surroundings();
  draw_graph(figure, overlay, monitor);
  draw_routes(figure, overlay, subject.robot.vehicle, monitor);
  draw_waypoints(figure, subject);
  write_png(figure.canvas(), output, monitor);
}

}  // namespace prm
