#include "kernels/search/waypoint_routes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "kernels/base/over_budget.hpp"
#include "kernels/search/tour.hpp"

namespace prm {
namespace {

/// Pairs are planned in blocks, so that only the stored points grow with their number.
constexpr std::size_t kPairsPerBlock = 4096;

/// `share` of the pairs have given these points. A list that grows holds its values twice at times.
void require_room(const std::vector<Point>& points, double share, const GraphBudget& budget) {
  const auto bytes = static_cast<double>(std::span(points).size_bytes());
  const auto refusal = [&](OverBudget::Resource resource, double needed, double at_hand) {
    return OverBudget("the routes between the waypoints need about ", OverBudget::Use::kRoutes,
                      resource, needed, at_hand);
  };
  if (budget.used_bytes + 2 * bytes > budget.memory_bytes) {
    throw refusal(OverBudget::Resource::kMemory, budget.used_bytes + 2 * bytes / share,
                  budget.memory_bytes);
  }
  if (bytes > budget.disk_bytes)
    throw refusal(OverBudget::Resource::kDisk, bytes / share, budget.disk_bytes);
}

void plan_pairs(const Planner& planner, WaypointRoutes& result, const Monitor& monitor,
                const GraphBudget& budget) {
  const std::vector<Waypoint>& waypoints = planner.map().waypoints;
  const std::size_t count = waypoints.size();
  std::vector<NodePair> pairs;
  result.lengths_m.assign(count * count, std::numeric_limits<double>::infinity());
  for (std::int32_t i = 0; i < std::ssize(waypoints); ++i) {
    if (result.nodes[i] >= 0) result.lengths_m[i * count + i] = 0;
    for (std::int32_t j = i + 1; j < std::ssize(waypoints); ++j) pairs.push_back({i, j});
  }

  for (std::size_t first = 0; first < pairs.size(); first += kPairsPerBlock) {
    const auto block =
        std::span(pairs).subspan(first, std::min(kPairsPerBlock, pairs.size() - first));
    const auto share = [&](double of_block) {
      return (first + of_block * block.size()) / pairs.size();
    };
    std::vector<Query> queries;
    for (const auto [i, j] : block)
      queries.push_back({waypoints[i].position, waypoints[j].position});
    const std::vector<Route> routes =
        planner.plan_all(queries, 0, monitor.part(share(0), share(1)));
    for (std::size_t k = 0; k < block.size(); ++k) {
      const auto [i, j] = block[k];
      if (routes[k].status == RouteStatus::kOk) {
        result.lengths_m[i * count + j] = result.lengths_m[j * count + i] = routes[k].length_m;
        result.points.insert(result.points.end(), routes[k].points.begin(), routes[k].points.end());
      }
      result.offsets.push_back(std::ssize(result.points));
    }
    require_room(result.points, share(1), budget);
  }
}

/// Numbered from 1, as in summaries and pictures.
std::string describe(const Map& map, std::size_t waypoint) {
  const auto& [at, name] = map.waypoints[waypoint];
  return fmt::format("waypoint {}{} at ({:.12g}, {:.12g}, {:.12g})", waypoint + 1,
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
                                    bool closed_tour, const Monitor& monitor,
                                    const GraphBudget& budget) {
  WaypointRoutes result{.nodes = std::move(nodes), .closed_tour = closed_tour};
  plan_pairs(planner, result, monitor, budget);
  find_tour(planner, result, monitor);
  return result;
}

}  // namespace prm
