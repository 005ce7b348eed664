#include "kernels/mission/flight.hpp"

#include <algorithm>

#include "kernels/mission/takeoff.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

constexpr double kNeedlessM = 0.03;
/// MAVLink sends degrees to seven decimals, which moves a point by up to 8 mm.
constexpr double kSendingM = 0.01;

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

std::vector<Point> direct_leg(std::span<const Point> route, const Map& map,
                              const FreeSpace& space) {
  const auto goes_by_centre = [&](Point end, Vec next) {
    return next == space.from_world(map.geometry.centre(*map.locate(end)));
  };
  Polyline line = space.from_world(route);
  for (const Point end : {route.front(), route.back()}) {
    if (line.size() > 2 && goes_by_centre(end, line[1])) skip_centre(line, space);
    std::ranges::reverse(line);
  }
  return space.to_world(simplified(line, space, kNeedlessM), route.front(), route.back());
}

Flight flight_from(const Waypoint& first, const RoadmapData& roadmap) {
  const Point start = first.position;
  if (roadmap.map.extent().nz == 1) return {start};
  const Point given{start.x, start.y, first.ground_z.value_or(start.z)};
  const std::optional<Pad> pad = Pad::at(given, roadmap.map, roadmap.robot);
  if (!pad) return {given};
  const bool stands_there = first.ground_z && pad->is_on_ground();
  return {{start.x, start.y, stands_there ? given.z : pad->surface_z()},
          pad->surface_z() <= start.z && pad->is_clear_up_to(start.z)};
}

}  // namespace

Flight plan_flight(const RoadmapData& roadmap, const Monitor& monitor) {
  const WaypointRoutes& routes = roadmap.routes;
  const std::int32_t first = routes.tour.front();
  Flight flight = flight_from(roadmap.map.waypoints[first], roadmap);
  auto legs = routes.tour_legs();
  if (flight.takes_off && !routes.closed_tour && !legs.empty())
    legs.emplace_back(routes.tour.back(), first);

  const FreeSpace space(roadmap.map, roadmap.robot, monitor);
  flight.turns.push_back({roadmap.map.waypoints[first].position, first});
  for (const auto& [from, to] : legs) {
    monitor.check();
    if (const std::vector<Point> route = routes.route(from, to); route.size() > 2) {
      const std::vector<Point> leg = direct_leg(route, roadmap.map, space);
      for (std::size_t i = 1; i + 1 < leg.size(); ++i) flight.turns.push_back({leg[i]});
    }
    flight.turns.push_back({roadmap.map.waypoints[to].position, to == first ? -1 : to});
  }
  return flight;
}

}  // namespace prm
