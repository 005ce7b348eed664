#include "io/render/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/render/figure.hpp"
#include "io/render/palette.hpp"
#include "io/render/png.hpp"
#include "io/render/readable_edges.hpp"
#include "io/render/symbols.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/limits.hpp"
#include "kernels/collision/collision_checker.hpp"

namespace prm {
namespace {

/// So many nodes are drawn at their usual size.
constexpr double kUsualNodes = 2'000;
/// Past this, edges would be too short to see, and only some of the nodes are drawn.
constexpr std::size_t kMostNodes = 60'000;
constexpr std::size_t kMostBoldRoutes = 30;

/// What is drawn over the map.
struct Overlay {
  std::vector<Point> nodes;
  std::vector<std::array<Point, 2>> edges;
  std::vector<std::vector<Point>> routes;
  bool is_planned = false;  ///< The routes answer queries; otherwise they are the tour.
  bool mark_ends = false;
  std::vector<bool> waypoint_reached;
  std::vector<LegendEntry> legend;
};

void add_graph(Overlay& overlay, const RoadmapData& roadmap, const BitGrid& blocked,
               const PictureOptions& options, ThreadPool& threads, const Monitor& monitor) {
  std::vector<std::int32_t> shown;
  for (std::int32_t node = 0; node < std::ssize(roadmap.nodes); ++node) {
    if (!options.layer || roadmap.nodes[node].z == *options.layer) shown.push_back(node);
  }
  const auto position = [&](int node) { return roadmap.map.geometry.centre(roadmap.nodes[node]); };
  const std::size_t stride = divide_up(shown.size(), kMostNodes);
  for (std::size_t k = 0; k < shown.size(); k += stride)
    overlay.nodes.push_back(position(shown[k]));
  if (stride == 1) {
    for (const auto [a, b] : readable_edges(roadmap, shown, blocked, threads, monitor)) {
      overlay.edges.push_back({position(a), position(b)});
    }
  }
  const auto part = [](std::int64_t drawn, std::int64_t all) {
    return drawn == all ? std::to_string(all) : fmt::format("{} of {}", drawn, all);
  };
  overlay.legend.push_back(symbols::roadmap_entry(
      fmt::format("{} nodes, {} edges", part(overlay.nodes.size(), roadmap.nodes.size()),
                  part(overlay.edges.size(), roadmap.edge_count))));
}

void add_tour(Overlay& overlay, const WaypointRoutes& routes) {
  for (const auto& [from, to] : routes.tour_legs())
    overlay.routes.push_back(routes.route(from, to));
  if (overlay.routes.empty()) return;
  overlay.legend.push_back(
      symbols::route_entry(fmt::format("tour, {:.1f} m", routes.tour_length_m)));
}

void add_planned(Overlay& overlay, std::span<const Route> planned) {
  for (const Route& route : planned) {
    if (!route.points.empty()) overlay.routes.push_back(route.points);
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
  if (view.shows_margin()) legend.push_back(symbols::area_entry("margin", palette::kMargin));
  legend.insert(legend.end(), overlay.legend.begin(), overlay.legend.end());
  if (std::ranges::count(overlay.waypoint_reached, false) > 0) {
    legend.push_back(symbols::marker_entry("not reached", palette::kUnreached));
  }
  return legend;
}

void draw_graph(Figure& figure, const Overlay& overlay, const Monitor& monitor) {
  const double crowding =
      std::clamp(std::sqrt(kUsualNodes / (overlay.nodes.size() + 1.0)), 0.4, 1.35);
  for (const auto& [from, to] : overlay.edges) {
    monitor.check();
    symbols::edge(figure.canvas(), figure.spot(from), figure.spot(to), figure.unit(), crowding);
  }
  for (const Point node : overlay.nodes) {
    symbols::node(figure.canvas(), figure.spot(node), figure.unit(), crowding);
  }
}

void draw_routes(Figure& figure, const Overlay& overlay, const Monitor& monitor) {
  // A tour's legs seldom cross, however many there are; planned routes do.
  const auto draw =
      overlay.is_planned && !overlay.mark_ends ? symbols::faint_route : symbols::route;
  for (const std::vector<Point>& route : overlay.routes) {
    monitor.check();
    std::vector<Spot> spots(route.size());
    std::ranges::transform(route, spots.begin(), [&](Point at) { return figure.spot(at); });
    draw(figure.canvas(), spots, figure.unit());
  }
  if (!overlay.mark_ends) return;
  for (const std::vector<Point>& route : overlay.routes) {
    symbols::marker(figure.canvas(), figure.spot(route.front()), palette::kStart, figure.unit());
    symbols::marker(figure.canvas(), figure.spot(route.back()), palette::kRoute, figure.unit());
  }
}

void draw_waypoints(Figure& figure, const Map& map, const Overlay& overlay) {
  for (std::int32_t k = 0; k < std::ssize(map.waypoints); ++k) {
    const Point at = map.waypoints[k].position;
    if (!map.locate({at.x, at.y, map.geometry.centre({}).z})) continue;
    symbols::waypoint(figure.canvas(), figure.spot(at), k + 1, overlay.waypoint_reached[k],
                      figure.unit());
  }
}

void draw(const Map& map, const RobotModel& robot, const BitGrid& blocked, const Overlay& overlay,
          const std::filesystem::path& output, const PictureOptions& options, ThreadPool& threads,
          const Monitor& monitor) {
  const TopView view(map, robot, blocked, options.layer, monitor);
  Figure figure(map, options.size, legend_of(view, options, overlay));
  figure.draw_map(view, threads, monitor);
  figure.draw_surroundings();
  draw_graph(figure, overlay, monitor);
  draw_routes(figure, overlay, monitor);
  draw_waypoints(figure, map, overlay);
  write_png(figure.canvas(), output, monitor);
}

/// The altitude is left out, or its layers would be drawn as margin.
BitGrid with_margin(const Map& map, RobotModel robot, ThreadPool& threads, const Monitor& monitor) {
  robot.altitude = {};
  return blocked_cells(map, robot, threads, monitor);
}

void check_request(const Map& map, const std::filesystem::path& output,
                   const PictureOptions& options) {
  check_picture(output, options);
  if (options.layer && (*options.layer < 0 || *options.layer >= map.extent().nz)) {
    throw Error(Failure::kUsage, fmt::format("--layer is {}; this map has the layers 0 to {}",
                                             *options.layer, map.extent().nz - 1));
  }
}

}  // namespace

void check_picture(const std::filesystem::path& output, const PictureOptions& options) {
  if (lower_case(output.extension().string()) != ".png") {
    throw Error(Failure::kUsage,
                fmt::format("{}: pictures are PNG files; end its name in .png", output.string()));
  }
  if (options.size < limits::kSmallestPicture || options.size > limits::kLargestPicture) {
    throw Error(Failure::kUsage,
                fmt::format("the picture's size is {}; give one from {} to {} pixels", options.size,
                            limits::kSmallestPicture, limits::kLargestPicture));
  }
}

void render_map(const Map& map, const RobotModel& robot, const std::filesystem::path& output,
                const PictureOptions& options, ThreadPool& threads, const Monitor& monitor) {
  check_request(map, output, options);
  const Overlay overlay{.waypoint_reached = std::vector<bool>(map.waypoints.size(), true)};
  draw(map, robot, with_margin(map, robot, threads, monitor), overlay, output, options, threads,
       monitor);
}

void render_roadmap(const RoadmapData& roadmap, std::span<const Route> planned,
                    const std::filesystem::path& output, const PictureOptions& options,
                    ThreadPool& threads, const Monitor& monitor) {
  const Map& map = roadmap.map;
  check_request(map, output, options);
  const BitGrid blocked = with_margin(map, roadmap.robot, threads, monitor);
  Overlay overlay{.is_planned = !planned.empty(),
                  .waypoint_reached = std::vector<bool>(map.waypoints.size())};
  for (const std::int32_t stop : roadmap.routes.tour) overlay.waypoint_reached[stop] = true;
  add_graph(overlay, roadmap, blocked, options, threads, monitor);
  overlay.is_planned ? add_planned(overlay, planned) : add_tour(overlay, roadmap.routes);
  draw(map, roadmap.robot, blocked, overlay, output, options, threads, monitor);
}

}  // namespace prm
