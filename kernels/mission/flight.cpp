#include "kernels/mission/flight.hpp"

#include <algorithm>

#include "kernels/mission/takeoff.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

constexpr double kNeedlessM = 0.03;
/// MAVLink sends degrees to seven decimals, which moves a point by up to 8 mm.
constexpr double kSendingM = 0.01;
/// The share of its clearance that a flight may lose to have fewer turns.
constexpr double kClearanceGivenUp = 0.1;

/// A route of whole cells leaves a waypoint by its cell's centre, which may lie the wrong way.
/// This joins the route as far beyond that centre as can be seen from the waypoint.
void skip_centre(Polyline& line, const FreeSpace& space) {
  if (space.is_legal(line[0], line[2], kSendingM)) {
    line.erase(line.begin() + 1);
    return;
  }
  for (int parts = 2; parts <= 512; parts *= 2) {
    const Vec beyond = between(line[1], line[2], 1.0 / parts);
    if (space.is_legal(line[0], beyond)) {
      line[1] = beyond;
      return;
    }
  }
}

std::vector<Point> direct_leg(std::span<const Point> route, const Map& map, const FreeSpace& space,
                              double clearance_m) {
  const auto goes_by_centre = [&](Point end, Vec next) {
    return next == space.from_world(map.geometry.centre(*map.locate(end)));
  };
  Polyline line = space.from_world(route);
  for (const Point end : {route.front(), route.back()}) {
    if (line.size() > 2 && goes_by_centre(end, line[1])) skip_centre(line, space);
    std::ranges::reverse(line);
  }
  if (clearance_m > 0)
    line = without_needless_turns(line, space.widened((1 - kClearanceGivenUp) * clearance_m));
  // Where the tour has less room than that, as between two walls, the flight stays near to it.
  line = simplified(line, space, std::max(kNeedlessM, kClearanceGivenUp * clearance_m / 2));
  return space.to_world(line, route.front(), route.back());
}

}  // namespace

Flight start_of_flight(const RoadmapData& roadmap) {
  const Waypoint& first = roadmap.map.waypoints[roadmap.routes.tour.front()];
  const Point start = first.position;
  const Point given{start.x, start.y, first.ground_z.value_or(start.z)};
  const std::optional<Pad> pad = Pad::at(given, roadmap.map, roadmap.robot);
  if (!pad || pad->is_buried()) return {given};
  const Point home{start.x, start.y, pad->is_on_ground() ? given.z : pad->lowest_z()};
  return {home, home.z < start.z && pad->is_clear_up_to(start.z)};
}

std::vector<std::pair<std::int32_t, std::int32_t>> legs_of(const Flight& flight,
                                                           const WaypointRoutes& routes) {
  auto legs = routes.tour_legs();
  if (flight.takes_off && !routes.closed_tour && !legs.empty())
    legs.emplace_back(routes.tour.back(), routes.tour.front());
  return legs;
}

Flight plan_flight(const RoadmapData& roadmap, const FreeSpace& space, const Monitor& monitor) {
  const WaypointRoutes& routes = roadmap.routes;
  const std::int32_t first = routes.tour.front();
  Flight flight = start_of_flight(roadmap);
  flight.turns.push_back({roadmap.map.waypoints[first].position, first});
  for (const auto& [from, to] : legs_of(flight, routes)) {
    monitor.check();
    if (const std::vector<Point> route = routes.route(from, to); route.size() > 2) {
      const std::vector<Point> leg =
          direct_leg(route, roadmap.map, space, roadmap.rules.clearance_m);
      for (std::size_t i = 1; i + 1 < leg.size(); ++i) flight.turns.push_back({leg[i]});
    }
    flight.turns.push_back({roadmap.map.waypoints[to].position, to == first ? -1 : to});
  }
  return flight;
}

}  // namespace prm
