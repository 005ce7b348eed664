#include "kernels/tours/waypoint_routes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "kernels/model/limits.hpp"
#include "kernels/search/graph_search.hpp"
#include "kernels/tours/tour.hpp"

namespace prm {
namespace {

/// Pairs are planned in blocks, so that only the stored points grow with their number.
constexpr double kBytesPerPair = 8192;

/// Throws OverBudget if the routes outgrow the budget, given that `share` of the pairs have made
/// `points` points. Memory counts twice, since a growing vector holds two copies at times.
void require_room(double points, double share, double used_bytes, const GraphBudget& budget) {
  const double bytes = points * sizeof(Point);
  const auto refusal = [&](OverBudget::Resource resource, double needed, double at_hand) {
    return OverBudget("the routes between the waypoints need about ", OverBudget::Use::kRoutes,
                      resource, needed, at_hand);
  };
  if (used_bytes + 2 * bytes > budget.memory_bytes) {
    throw refusal(OverBudget::Resource::kMemory, used_bytes + 2 * bytes / share,
                  budget.memory_bytes);
  }
  if (bytes > budget.disk_bytes)
    throw refusal(OverBudget::Resource::kDisk, bytes / share, budget.disk_bytes);
}

/// Returns what each route costs.
std::vector<double> append_points(const Planner& planner, const Routes& routes, double share,
                                  const GraphBudget& budget, WaypointRoutes& result) {
  std::vector<double> costs(routes.size());
  const CpuExecutor executor(planner.threads());
  const std::int64_t before = result.offsets.back();
  result.offsets.resize(result.offsets.size() + routes.size());
  const std::span offsets = std::span(result.offsets).last(routes.size() + 1);
  executor.for_each(routes.size(), [&](std::int64_t k) {
    const Route route = routes[k];
    offsets[k] = std::ssize(route.points);
    costs[k] = route.cost.value_or(routes.lengths_m()[k]);
  });
  executor.counts_to_offsets(offsets.data(), routes.size());
  for (std::int64_t& offset : offsets) offset += before;

  const auto points = static_cast<double>(offsets.back());
  require_room(points, share, planner.router().search().graph().memory().used_bytes(), budget);
  if (points > static_cast<double>(result.points.capacity())) {
    result.points.reserve(static_cast<std::size_t>(points / share * (share < 1 ? 1.25 : 1)));
  }
  result.points.resize(offsets.back());
  const bool has_poses = planner.map().has_poses;
  result.headings_rad.resize(has_poses ? offsets.back() : 0);
  result.directions.resize(result.headings_rad.size());
  executor.for_each(routes.size(), [&](std::int64_t k) {
    const Route route = routes[k];
    std::ranges::copy(route.points, result.points.data() + offsets[k]);
    if (!has_poses) return;
    std::ranges::copy(route.headings_rad, result.headings_rad.data() + offsets[k]);
    std::ranges::copy(route.directions, result.directions.data() + offsets[k]);
  });
  return costs;
}

/// Plans the routes between all pairs of waypoints, and returns the matrix of their costs.
std::vector<double> plan_pairs(const Planner& planner, WaypointRoutes& result,
                               const Monitor& monitor, const GraphBudget& budget,
                               const Planner::Gpu& gpu, const RouteFinish& finish) {
  const std::vector<Waypoint>& waypoints = planner.map().waypoints;
  const std::size_t count = waypoints.size();
  std::vector<NodePair> pairs;
  result.lengths_m.assign(count * count, std::numeric_limits<double>::infinity());
  for (std::int32_t i = 0; i < std::ssize(waypoints); ++i) {
    if (result.nodes[i] >= 0) result.lengths_m[i * count + i] = 0;
    for (std::int32_t j = i + 1; j < std::ssize(waypoints); ++j) pairs.push_back({i, j});
  }
  const bool is_directed = planner.is_directed();
  for (std::size_t k = 0, forwards = pairs.size(); is_directed && k < forwards; ++k)
    pairs.push_back({pairs[k].b, pairs[k].a});
  std::vector<double> costs = result.lengths_m;

  const auto at_once =
      static_cast<std::size_t>(std::clamp(budget.memory_bytes / kBytesPerPair, 0x1p10, 0x1p18));
  std::vector<Query> queries;
  for (std::size_t first = 0; first < pairs.size(); first += at_once) {
    const auto block = std::span(pairs).subspan(first, std::min(at_once, pairs.size() - first));
    const auto share = [&](double of_block) {
      return (first + of_block * block.size()) / pairs.size();
    };
    queries.clear();
    for (const auto [i, j] : block)
      queries.push_back(
          {planner.map().place_of(waypoints[i]), planner.map().place_of(waypoints[j])});
    Routes routes = planner.plan_all(queries, 0, monitor.part(share(0), share(1)), gpu);
    if (finish) routes = finish(std::move(routes));
    const std::vector<double> its_costs = append_points(planner, routes, share(1), budget, result);
    for (std::size_t k = 0; k < block.size(); ++k) {
      const auto [i, j] = block[k];
      for (const std::size_t entry : {i * count + j, is_directed ? i * count + j : j * count + i}) {
        result.lengths_m[entry] = routes.lengths_m()[k];
        costs[entry] = its_costs[k];
      }
    }
  }
  return costs;
}

/// Names a waypoint for a message. Waypoints are numbered from 1, as in summaries and pictures.
std::string describe(const Waypoint& waypoint, std::size_t index) {
  const Point at = waypoint.position;
  const std::string& name = waypoint.name;
  return fmt::format("waypoint {}{} at ({:.12g}, {:.12g}, {:.12g})", index + 1,
                     name.empty() ? "" : " \"" + name + '"', at.x, at.y, at.z);
}

std::string why_unreachable(const Planner& planner, Point point, const std::string& no_route) {
  if (!planner.map().locate(planner.map().position_of(point))) return "lies outside the map";
  const std::string advice = planner.rounds_radius() ? fmt::format(" ({})", kRoundingAdvice) : "";
  switch (planner.blocker(point)) {
    case Blocker::kObstacle:
      return "lies in an obstacle";
    case Blocker::kUnknown:
      return "lies in unknown space";
    case Blocker::kMargin:
      return "lies within the robot's radius of an obstacle or of the map's side" + advice;
    case Blocker::kZone:
      return "lies in a keep-out zone";
    case Blocker::kAltitude:
      return "lies outside --altitude, or in a cell whose centre does";
    case Blocker::kAboveGround:
      return "lies outside --above-ground, or in a cell that reaches outside it";
    case Blocker::kFootprint:
      return "has no room for the footprint";
    case Blocker::kNone:
      break;
  }
  return no_route + advice;
}

/// Returns the stops in the order of their visits. From the first usable stop on, a stop is kept if
/// it has routes from and to all that were kept before, so every order has a route. `lengths` is
/// square.
template <class Length>
std::vector<std::int32_t> order_stops(const Planner& planner, std::span<const Waypoint> all,
                                      const std::vector<Length>& lengths, TourRule rule,
                                      const Monitor& monitor) {
  const std::size_t count = all.size();
  std::size_t first = 0;
  while (first < count && lengths[first * count + first] != 0) ++first;

  std::vector<std::int32_t> stops;
  for (std::size_t i = 0; i < count; ++i) {
    const auto has_route = [&](std::size_t from, std::size_t to) {
      return std::isfinite(lengths[from * count + to]);
    };
    const auto other = std::ranges::find_if(
        stops, [&](std::int32_t stop) { return !has_route(stop, i) || !has_route(i, stop); });
    if (i >= first && other == stops.end()) {
      stops.push_back(static_cast<std::int32_t>(i));
      continue;
    }
    const std::size_t apart = other != stops.end() ? *other : first;
    const std::string no_route = fmt::format(
        "has no route {} waypoint {}{}", apart < count && has_route(apart, i) ? "back to" : "from",
        apart + 1, planner.router().follows_roadmap() ? " on the roadmap" : "");
    monitor.warn(fmt::format("{} {}; the tour leaves it out", describe(all[i], i),
                             why_unreachable(planner, planner.map().place_of(all[i]), no_route)));
  }
  if (rule.keep_order) return stops;
  LegLengths legs{static_cast<int>(stops.size())};
  legs.lengths_m.reserve(stops.size() * stops.size());
  for (const std::int32_t from : stops) {
    for (const std::int32_t to : stops) legs.lengths_m.push_back(lengths[from * count + to]);
  }
  std::vector<std::int32_t> order = shortest_tour(legs, rule.closed, monitor);
  for (std::int32_t& stop : order) stop = stops[stop];
  return order;
}

}  // namespace

WaypointRoutes plan_waypoint_routes(const Planner& planner, std::vector<std::int32_t> nodes,
                                    TourRule rule, const Monitor& monitor,
                                    const GraphBudget& budget, const Planner::Gpu& gpu,
                                    const RouteFinish& finish) {
  WaypointRoutes result{
      .nodes = std::move(nodes), .closed_tour = rule.closed, .keep_order = rule.keep_order};
  const std::vector<double> costs = plan_pairs(planner, result, monitor, budget, gpu, finish);
  result.tour = order_stops(planner, planner.map().waypoints, costs, rule, monitor);
  for (const auto& [from, to] : result.tour_legs()) {
    result.tour_length_m += result.lengths_m[from * result.nodes.size() + to];
  }
  return result;
}

Tour plan_tour(const Planner& planner, std::span<const Point> points, TourRule rule, double snap_m,
               const Monitor& monitor, const Planner::Gpu& gpu, const RouteFinish& finish) {
  if (points.empty()) return {.route = {RouteStatus::kOk}};
  if (std::ssize(points) > limits::kTourStops) {
    throw Error(Failure::kLimit, fmt::format("a tour of {} stops is past the limit of {}; split it",
                                             points.size(), limits::kTourStops));
  }
  const auto entries = static_cast<double>(points.size() * points.size());
  const auto lease = planner.router().search().graph().memory().lease(
      entries * (2 * sizeof(float) + sizeof(double)));
  std::vector<float> lengths;
  lengths.reserve(points.size() * points.size());
  const auto keep = [&](std::int64_t /*first*/, std::span<float> rows) {
    lengths.insert(lengths.end(), rows.begin(), rows.end());
  };
  planner.measure(points, points, snap_m, {keep}, monitor, gpu);
  std::vector<Waypoint> stops;
  for (const Point point : points) stops.push_back(planner.map().waypoint_at(point));
  Tour tour{order_stops(planner, stops, lengths, rule, monitor)};
  // No point is usable, and the first one's status says why.
  if (tour.order.empty()) return {.route = planner.plan({points[0], points[0]}, snap_m, monitor)};

  std::vector<Query> legs{{points[tour.order[0]], points[tour.order[0]]}};
  for (std::size_t i = 1; i < tour.order.size() + (rule.closed ? 1 : 0); ++i) {
    legs.push_back({legs.back().goal, points[tour.order[i % tour.order.size()]]});
  }
  Routes routes = planner.plan_all(legs, snap_m, monitor, gpu);
  if (finish) routes = finish(std::move(routes));
  tour.route = routes[0];
  for (std::int64_t k = 1; k < routes.size(); ++k) {
    // A leg that is missing would leave a straight jump in the tour.
    if (routes.status(k) != RouteStatus::kOk) return {.route = routes[k]};
    tour.route.append(routes[k]);
  }
  return tour;
}

}  // namespace prm
