#include "kernels/search/waypoint_routes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "kernels/search/tour.hpp"

namespace prm {
namespace {

void plan_pairs(const Planner& planner, WaypointRoutes& result, const Monitor& monitor) {
  const std::vector<Waypoint>& waypoints = planner.map().waypoints;
  const std::size_t count = waypoints.size();
  const auto has_nodes = [&](std::size_t i, std::size_t j) {
    return result.nodes[i] >= 0 && result.nodes[j] >= 0;
  };
  std::vector<Query> queries;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count; ++j) {
      if (has_nodes(i, j)) queries.push_back({waypoints[i].position, waypoints[j].position});
    }
  }
  const std::vector<Route> routes = planner.plan_all(queries, 0, monitor);

  result.lengths_m.assign(count * count, std::numeric_limits<double>::infinity());
  auto next = routes.begin();
  for (std::size_t i = 0; i < count; ++i) {
    if (has_nodes(i, i)) result.lengths_m[i * count + i] = 0;
    for (std::size_t j = i + 1; j < count; ++j) {
      if (const Route* route = has_nodes(i, j) ? &*next++ : nullptr;
          route != nullptr && route->status == RouteStatus::kOk) {
        result.lengths_m[i * count + j] = result.lengths_m[j * count + i] = route->length_m;
        result.points.insert(result.points.end(), route->points.begin(), route->points.end());
      }
      result.offsets.push_back(std::ssize(result.points));
    }
  }
}

/// Numbered from 1, as in summaries and pictures.
std::string describe(const Map& map, std::size_t waypoint) {
  const auto& [at, name] = map.waypoints[waypoint];
  return fmt::format("waypoint {}{} at ({:g}, {:g}, {:g})", waypoint + 1,
                     name.empty() ? "" : " \"" + name + '"', at.x, at.y, at.z);
}

std::string why_unreachable(const Planner& planner, std::size_t waypoint, std::size_t first) {
  const Map& map = planner.map();
  const auto cell = map.locate(map.waypoints[waypoint].position);
  if (!cell) return "lies outside the map";
  switch (planner.blocker(*cell)) {
    case Blocker::kObstacle:
      return "lies in an obstacle";
    case Blocker::kUnknown:
      return "lies in unknown space";
    case Blocker::kMargin:
      return "lies within the robot's radius of an obstacle";
    case Blocker::kNone:
      break;
  }
  return fmt::format("has no route from waypoint {}", first + 1);
}

void find_tour(const Planner& planner, WaypointRoutes& result, const Monitor& monitor) {
  const std::size_t count = result.nodes.size();
  std::size_t first = 0;
  while (first < count && result.nodes[first] < 0) ++first;

  std::vector<std::int32_t> stops;
  for (std::size_t i = 0; i < count; ++i) {
    if (i >= first && std::isfinite(result.lengths_m[first * count + i])) {
      stops.push_back(static_cast<std::int32_t>(i));
    } else {
      monitor.warn(fmt::format("{} {}; the tour leaves it out", describe(planner.map(), i),
                               why_unreachable(planner, i, first)));
    }
  }
  LegLengths legs{static_cast<int>(stops.size())};
  for (const std::int32_t from : stops) {
    for (const std::int32_t to : stops)
      legs.lengths_m.push_back(result.lengths_m[from * count + to]);
  }
  const std::vector<std::int32_t> order = shortest_tour(legs, result.closed_tour, monitor);
  result.tour_length_m = tour_length(legs, order, result.closed_tour);
  for (const std::int32_t stop : order) result.tour.push_back(stops[stop]);
}

}  // namespace

WaypointRoutes plan_waypoint_routes(const Planner& planner, std::vector<std::int32_t> nodes,
                                    bool closed_tour, const Monitor& monitor) {
  WaypointRoutes result{.nodes = std::move(nodes), .closed_tour = closed_tour};
  plan_pairs(planner, result, monitor);
  find_tour(planner, result, monitor);
  return result;
}

}  // namespace prm
