// Writes the JSON that page/scene.d.ts describes.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "io/render/scene/page.hpp"
#include "io/render/scene/profiles.hpp"
#include "io/render/shown_graph.hpp"
#include "io/render/subject.hpp"
#include "io/render/top_view.hpp"
#include "kernels/mission/flight.hpp"
#include "kernels/mission/takeoff.hpp"
#include "kernels/model/solid_boxes.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

using nlohmann::json;

// These keep a page to a few MB, and quick to draw, on a map of any size.
constexpr std::size_t kMostObstacleBoxes = 100'000;
constexpr std::size_t kMostOtherBoxes = 30'000;
constexpr std::size_t kMostRoutes = 300;
constexpr std::size_t kMostRoutePoints = 50'000;
constexpr int kRouteStretches = 200;
constexpr int kTourStretches = 800;

double thousandths(double value) {
  return std::round(value * 1000) / 1000;
}

class SceneWriter {
 public:
  SceneWriter(const Subject& subject, ThreadPool& threads, const Monitor& monitor)
      : subject_(subject), map_(subject.map), threads_(threads), monitor_(monitor) {}

  json write(std::int32_t layers_shown) {
    const auto [nx, ny, nz] = map_.extent();
    const Point side = map_.geometry.resolution();
    json scene{{"extent", {nx, ny, nz}},      {"resolution", {side.x, side.y, side.z}},
               {"yaw", map_.geometry.yaw()},  {"floor", map_.geometry.origin().z},
               {"layersShown", layers_shown}, {"robotRadius", subject_.robot.robot_radius_m},
               {"waypoints", waypoints()}};
    scene["obstacles"] = boxes("obstacles", map_.occupied, kMostObstacleBoxes);
    scene["unknown"] = boxes("unknown space", map_.unknown);
    scene["zones"] = map_.keep_out ? boxes("zones", *map_.keep_out) : json::array();
    scene["margin"] =
        subject_.robot.has_margin() ? boxes("the margin", subject_.blocked) : json::array();
    if (subject_.roadmap != nullptr) scene["roadmap"] = roadmap();
    if (!subject_.fleet.empty()) scene["fleet"] = schedule();
    if (const Altitude band = subject_.robot.above_ground; band.is_bounded())
      scene["aboveGround"] = {band.min_m, band.max_m};
    scene["unknownNearby"] =
        nz > 1 ? boxes("unknown space nearby", unknown_nearby()) : json::array();
    scene["notes"] = notes_;
    return scene;
  }

 private:
  /// A line through the world, before it is measured.
  struct Way {
    std::string label;
    std::vector<Point> points;
    std::optional<Point> home;  ///< It climbs from there to its first point, and lands there.
  };

  void note(std::string text) {
    monitor_.warn(text);
    notes_.push_back(std::move(text));
  }

  void append(json& numbers, Point world) const {
    const Point at = map_.geometry.to_cells(world);
    for (const double value : {at.x, at.y, at.z}) numbers.push_back(thousandths(value));
  }

  /// Too many boxes become fewer and larger ones, which cover every cell that is set.
  json boxes(std::string_view what, const BitGrid& cells, std::size_t most = kMostOtherBoxes) {
    std::int32_t side = 1;
    auto solids = solid_boxes(cells, monitor_, most);
    while (!solids) {
      side += divide_up(side, 3);
      solids = solid_boxes(coarsened(cells, side, monitor_), monitor_, most);
    }
    if (side > 1) {
      note(
          fmt::format("the scene shows {} in blocks of {} cells a side, so gaps look narrower "
                      "than they are",
                      what, side));
    }
    const auto [nx, ny, nz] = map_.extent();
    std::vector<std::int32_t> numbers;
    for (const auto& [low, high] : *solids) {
      const Cell first{low.x * side, low.y * side, low.z * side};
      const Cell end{std::min(high.x * side, nx), std::min(high.y * side, ny),
                     std::min(high.z * side, nz)};
      const Cell size = end - first;
      numbers.insert(numbers.end(), {first.x, first.y, first.z, size.x, size.y, size.z});
    }
    return numbers;
  }

  json waypoints() const {
    json all = json::array();
    for (std::int32_t k = 0; k < std::ssize(map_.waypoints); ++k) {
      const Point at = map_.waypoints[k].position;
      json waypoint{{"name", map_.waypoints[k].name}, {"world", {at.x, at.y, at.z}}};
      append(waypoint["at"], at);
      if (!subject_.reaches(k)) {
        const bool has_node = subject_.roadmap->routes.nodes[k] >= 0;
        waypoint["trouble"] = has_node ? "disconnected" : map_.locate(at) ? "blocked" : "outside";
      }
      all.push_back(std::move(waypoint));
    }
    return all;
  }

  json roadmap() {
    const ShownGraph graph =
        shown_graph(subject_, Seen::kInSpace, std::nullopt, threads_, monitor_);
    json nodes = json::array();
    std::vector<std::int32_t> edges;
    for (const Point node : graph.nodes) append(nodes, node);
    for (const auto [a, b] : graph.edges) edges.insert(edges.end(), {a, b});
    const bool is_planned = !subject_.planned.empty();
    json result{{"nodes", nodes},
                {"nodeCount", subject_.roadmap->nodes.size()},
                {"edges", edges},
                {"edgeCount", subject_.roadmap->edge_count},
                {"isPlanned", is_planned}};
    if (const Way way = tour(); !way.points.empty()) result["tour"] = measured(way, kTourStretches);
    // A fleet's routes come with its schedule.
    result["routes"] = !subject_.fleet.empty()
                           ? json::array()
                           : routes(is_planned ? planned_ways() : waypoint_ways());
    result["routeCount"] = is_planned ? subject_.planned.size() : pair_count();
    return result;
  }

  json schedule() const {
    json robots = json::array();
    for (std::size_t k = 0; k < subject_.fleet.size(); ++k) {
      monitor_.check();
      const Route& route = subject_.planned[k];
      json robot{{"name", subject_.fleet[k].name}, {"isRouted", !route.points.empty()}};
      for (const Point point : route.points) append(robot["points"], point);
      for (const double time_s : route.times_s) robot["times"].push_back(thousandths(time_s));
      if (route.points.empty()) {
        append(robot["points"], subject_.fleet[k].start);
        robot["times"].push_back(0);
      }
      robots.push_back(std::move(robot));
    }
    const RobotModel& model = subject_.robot;
    return {{"robots", std::move(robots)},
            {"verticalRadius", model.vertical_radius_m.value_or(model.robot_radius_m)}};
  }

  Way tour() const {
    const WaypointRoutes& stored = subject_.roadmap->routes;
    const bool may_fly =
        has_flights(map_, subject_.robot) && !stored.tour.empty() && stored.tour.front() == 0;
    const Flight flight = may_fly ? start_of_flight(*subject_.roadmap) : Flight{};
    Way way = flight.takes_off ? Way{"Flight", {}, flight.home} : Way{"Tour"};
    for (const auto& [from, to] : legs_of(flight, stored)) {
      std::ranges::copy(stored.route(from, to), std::back_inserter(way.points));
    }
    return way;
  }

  /// The unknown cells that may have bent the routes which the page opens on, or may have kept a
  /// waypoint from being reached, and the floor of each hole in a survey.
  BitGrid unknown_nearby() const {
    std::vector<Way> ways;
    if (subject_.roadmap != nullptr)
      ways = subject_.planned.empty() ? std::vector{tour()} : planned_ways();
    for (const Waypoint& waypoint : map_.waypoints) ways.push_back({"", {waypoint.position}});
    BitGrid near(map_.extent());
    for (const Way& way : ways) {
      monitor_.check();
      mark_cells_near(way.points, 2 * subject_.robot.robot_radius_m, map_.geometry, near);
    }
    for (std::int32_t y = 0; map_.surface && y < map_.extent().ny; ++y)
      near.set_run({0, y, 0}, map_.extent().nx);
    for (std::size_t i = 0; i < near.words().size(); ++i)
      near.words()[i] &= map_.unknown.words()[i];
    return near;
  }

  std::size_t pair_count() const { return subject_.roadmap->routes.offsets.size() - 1; }

  std::vector<Way> planned_ways() const {
    std::vector<Way> ways;
    for (std::size_t k = 0; k < subject_.planned.size() && ways.size() < kMostRoutes; ++k) {
      const std::vector<Point>& points = subject_.planned[k].points;
      if (!points.empty()) ways.push_back({fmt::format("Route {}", k + 1), points});
    }
    return ways;
  }

  std::vector<Way> waypoint_ways() const {
    const WaypointRoutes& stored = subject_.roadmap->routes;
    std::vector<Way> ways;
    for (std::int32_t from = 0; from < std::ssize(stored.nodes); ++from) {
      for (auto to = from + 1; to < std::ssize(stored.nodes) && ways.size() < kMostRoutes; ++to) {
        Way way{fmt::format("From {} to {}", from + 1, to + 1), stored.route(from, to)};
        if (!way.points.empty()) ways.push_back(std::move(way));
      }
    }
    return ways;
  }

  json routes(std::span<const Way> ways) {
    json all = json::array();
    std::size_t points = 0;
    for (const Way& way : ways) {
      points += way.points.size();
      if (points > kMostRoutePoints && !all.empty()) break;
      all.push_back(measured(way, kRouteStretches));
    }
    return all;
  }

  json measured(const Way& way, int stretches) {
    monitor_.check();
    if (!space_) space_.emplace(map_, subject_.robot, monitor_);
    json route{{"label", way.label}, {"length", length_of(way.points)}};
    for (const Point point : way.points) append(route["points"], point);
    for (const double metres : clearance_profile(*space_, way.points, stretches)) {
      if (std::isfinite(metres)) route["clearance"].push_back(thousandths(metres));
    }
    if (way.home) append(route["home"], *way.home);
    // NaN becomes null.
    for (const double z : ground_profile(map_, way.points, stretches))
      route["ground"].push_back(thousandths(z));
    return route;
  }

  const Subject& subject_;
  const Map& map_;
  ThreadPool& threads_;
  const Monitor& monitor_;
  std::optional<FreeSpace> space_;  ///< Made for the first route.
  std::vector<std::string> notes_;
};

}  // namespace

std::string scene_page(const Subject& subject, std::optional<std::int32_t> top_layer,
                       ThreadPool& threads, const Monitor& monitor) {
  const std::int32_t layers = top_layer ? *top_layer + 1 : layers_below_roof(subject.map, monitor);
  const json scene = SceneWriter(subject, threads, monitor).write(layers);
  return page_showing(scene.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace prm
