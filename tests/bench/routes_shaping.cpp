#include "tests/bench/routes_shaping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <numbers>
#include <random>

#include "app/pipeline/build.hpp"
#include "config/settings/options.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/collision/free_space.hpp"

namespace prm::bench {
namespace {

/// Both the robot's radius and the clearance.
constexpr double kShapingRadiusM = 0.25;
constexpr std::size_t kShapedRoutes = 100;

/// Means over routes.
struct Shapes {
  double turning_deg = 0;
  double length_m = 0;
  double least_room_m = 0;
  /// Along a route, and counted up to the room that is asked for.
  double mean_room_m = 0;
  double sharpest_deg = 0;  ///< Not a mean: at any one point.
  int unsafe = 0;           ///< Nor is this: the routes that break the radius.
};

Shapes shapes_of(const Roadmap& roadmap, const FreeSpace& space, std::vector<Route> routes,
                 const RouteStyle& style) {
  roadmap.shape(routes, style);
  const auto count = static_cast<double>(routes.size());
  Shapes all;
  for (const Route& route : routes) {
    const Polyline line = space.from_world(route.points);
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec step = line[i] - line[i - 1];
      const double room_m = std::min(space.clearance_m({&line[i], 1}), 2 * kShapingRadiusM);
      all.mean_room_m += room_m * norm(step) / route.length_m / count;
      if (i + 1 == line.size()) break;
      const Vec next = line[i + 1] - line[i];
      const double turn_deg =
          std::atan2(norm(cross(step, next)), dot(step, next)) * 180 / std::numbers::pi;
      all.turning_deg += turn_deg / count;
      all.sharpest_deg = std::max(all.sharpest_deg, turn_deg);
    }
    all.length_m += route.length_m / count;
    all.least_room_m += *route.clearance_m / count;
    all.unsafe += int{space.check(route.points).fault != PathCheck::Fault::kNone};
  }
  return all;
}

/// Between random nodes, which lie evenly over the legal cell centres.
std::vector<Route> routes_to_shape(const Roadmap& roadmap) {
  std::mt19937_64 random(1);
  const auto place = [&] {
    return roadmap->position(static_cast<std::int32_t>(random() % roadmap->nodes.size()));
  };
  std::vector<Route> routes;
  for (std::size_t tries = 0; routes.size() < kShapedRoutes; ++tries) {
    if (tries == 100 * kShapedRoutes) throw Error(Failure::kInput, "the map has hardly any route");
    Route route = roadmap.plan({place(), place()});
    if (route.length_m > 0) routes.push_back(std::move(route));
  }
  return routes;
}

}  // namespace

int run_shaping(std::span<char*> maps) {
  const Context context({BackendChoice::kCpu});
  const std::vector<OptionValue> options{{"robot-radius", fmt::format("{}", kShapingRadiusM)},
                                         {"sampler", "uniform"},
                                         {"connect", "knn:1"}};
  int unsafe = 0;
  fmt::print(
      "| Map | Turning, degrees | Ratio | Length ratio | Least room, m | Mean room, m "
      "| Sharpest turn, degrees |\n|---|--:|--:|--:|--:|--:|--:|\n");
  for (const std::filesystem::path file : maps) {
    BuildJob job{.map = read_map(file, {}, context.threads()).map,
                 .settings = make_settings(options).build};
    job.map.waypoints.clear();
    const Roadmap roadmap = build_roadmap(context, std::move(job)).roadmap;
    const FreeSpace space(roadmap->map, roadmap->robot);
    const std::vector<Route> routes = routes_to_shape(roadmap);
    const Shapes close = shapes_of(roadmap, space, routes, {.smooth = true});
    const Shapes roomy =
        shapes_of(roadmap, space, routes, {.clearance_m = kShapingRadiusM, .smooth = true});
    fmt::print(
        "| {} | {:.0f}, {:.0f} | {:.2f} | {:.3f} | {:.3f}, {:.3f} | {:.3f}, {:.3f} | {:.0f}, "
        "{:.0f} |\n",
        file.stem().string(), close.turning_deg, roomy.turning_deg,
        roomy.turning_deg / close.turning_deg, roomy.length_m / close.length_m, close.least_room_m,
        roomy.least_room_m, close.mean_room_m, roomy.mean_room_m, close.sharpest_deg,
        roomy.sharpest_deg);
    std::fflush(stdout);
    unsafe += close.unsafe + roomy.unsafe;
  }
  return unsafe == 0 ? 0 : 1;
}

}  // namespace prm::bench
