#include "io/export/mission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "kernels/mission/takeoff.hpp"
#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// PX4's default. ArduPilot's Copter holds about 650 on a Pixhawk.
constexpr std::size_t kItemsHeld = 500;

/// By default ArduPilot cuts a corner by so much, and PX4 does for a multicopter.
constexpr double kUsualCutM = 2;
/// ArduCopter keeps heights in whole centimetres, and takes 0 for "keep the last height".
constexpr double kLeastHeightM = 0.015;

/// The less of the robot's radii to the side and, where it climbs, above and below.
double least_radius_m(const RoadmapData& roadmap) {
  const double radius_m = roadmap.robot.robot_radius_m;
  if (roadmap.map.extent().nz == 1) return radius_m;
  return std::min(radius_m, roadmap.robot.vertical_radius_m.value_or(radius_m));
}

double height_over(Place home, Point at, const Map& map) {
  if (map.extent().nz == 1) return 0;
  return std::round((to_place(at, map.georeference).alt_m - home.alt_m) * 1e4) / 1e4;
}

/// Moves each turn at home's own height up, or down where only that keeps the radius.
void leave_height_of_home(Mission& mission, const Map& map, const FreeSpace& space) {
  std::vector<Flight::Turn>& turns = mission.flight.turns;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    const Point at = turns[i].position;
    const double height_m = height_over(mission.home, at, map);
    if (std::abs(height_m) >= kLeastHeightM) continue;
    const auto is_safe = [&](Point moved) {
      const Point way[] = {i > 0 ? turns[i - 1].position : moved, moved,
                           i + 1 < turns.size() ? turns[i + 1].position : moved};
      return space.check(way).fault == PathCheck::Fault::kNone;
    };
    const Point up{at.x, at.y, at.z - height_m + kLeastHeightM};
    const Point down{at.x, at.y, at.z - height_m - kLeastHeightM};
    turns[i].position = !is_safe(up) && is_safe(down) ? down : up;
  }
}

class ItemList {
 public:
  ItemList(const RoadmapData& roadmap, Place home, Autopilot autopilot)
      : map_(roadmap.map), radius_m_(least_radius_m(roadmap)), home_(home), autopilot_(autopilot) {}

  void take_off(const Flight::Turn& top) {
    add(MissionItem::kTakeoff, top.position, 0, heading_at(top));
  }
  void land(Point home) { add(MissionItem::kLand, home, 0, NAN); }

  /// `at` is the first turn. Older ArduCopters forget a speed that comes before any waypoint.
  void set_speed(double speed_m_s, const Flight::Turn& at) {
    constexpr double kOverGround = 1;
    constexpr double kSameThrottle = -1;
    if (autopilot_ == Autopilot::kArduPilot) add(MissionItem::kWaypoint, at.position, 0, NAN);
    items.push_back({MissionItem::kChangeSpeed,
                     MissionItem::kNoPosition,
                     {kOverGround, speed_m_s, kSameThrottle}});
  }

  void go_to(const Flight::Turn& turn) {
    const double heading_deg = heading_at(turn);
    const double hold_s = turn.waypoint < 0 ? 0 : map_.waypoints[turn.waypoint].hold_s.value_or(0);
    // ArduPilot ignores a waypoint's yaw, and PX4 refuses a mission with this command.
    const bool needs_yaw = autopilot_ == Autopilot::kArduPilot && !std::isnan(heading_deg);
    const bool turns = !std::isnan(heading_deg) && (needs_yaw || heading_deg != last_heading_deg_);
    if (turn.position == last_ && hold_s == 0 && !turns) return;
    if (needs_yaw)
      items.push_back({MissionItem::kConditionYaw, MissionItem::kNoPosition, {heading_deg}});
    // ArduPilot ignores a waypoint's acceptance radius, but cuts no corner at which it holds.
    const bool must_stop = autopilot_ == Autopilot::kArduPilot && radius_m_ <= kUsualCutM;
    add(MissionItem::kWaypoint, turn.position, must_stop ? std::max(hold_s, 1.0) : hold_s,
        heading_deg);
  }

  std::vector<MissionItem> items;

 private:
  /// From 0 up to 360, or NaN.
  double heading_at(const Flight::Turn& turn) const {
    if (turn.waypoint < 0) return NAN;
    const double heading_deg =
        std::fmod(map_.waypoints[turn.waypoint].heading_deg.value_or(NAN), 360);
    return heading_deg + (heading_deg < 0 ? 360 : 0);
  }

  void add(MissionItem::Command command, Point at, double hold_s, double heading_deg) {
    const Place place = to_place(at, map_.georeference);
    // The other half of the radius is left for the vehicle and its errors.
    const double acceptance_m =
        command == MissionItem::kWaypoint ? std::min(radius_m_ / 2, kUsualCutM) : 0;
    items.push_back({command,
                     MissionItem::kAboveHome,
                     {hold_s, acceptance_m, 0, heading_deg, place.lat_deg, place.lon_deg,
                      height_over(home_, at, map_)}});
    last_ = at;
    last_heading_deg_ = heading_deg;
  }

  const Map& map_;
  double radius_m_;
  Place home_;
  Autopilot autopilot_;
  Point last_{NAN, NAN, NAN};
  double last_heading_deg_ = NAN;
};

/// Waypoint 1 as it was given, before it was lifted.
Point given_home(const Map& map) {
  const Waypoint& first = map.waypoints.front();
  return {first.position.x, first.position.y, first.ground_z.value_or(first.position.z)};
}

std::string why_no_home(const RoadmapData& roadmap) {
  const Map& map = roadmap.map;
  const Point at = given_home(map);
  if (!column_under(map, at)) return "lies outside the map; move it";
  if (map.extent().nz == 1) return "is blocked; move it into the open";
  const std::optional<Pad> pad = Pad::at(at, map, roadmap.robot);
  if (!pad) return "lies where the ground is not known; move it onto surveyed ground";
  const auto alt_m = [&](double z) { return to_place({at.x, at.y, z}, map.georeference).alt_m; };
  const std::string ground = fmt::format("the map has the ground there between {:.2f} and {:.2f} m",
                                         alt_m(pad->lowest_z()), alt_m(pad->highest_z()));
  if (pad->is_buried()) {
    return fmt::format(
        "lies in or under an obstacle, or under the ground: {}; move it into the open, or give its "
        "measured height in the map's datum,",
        ground);
  }
  if (!pad->is_near_ground() && pad->is_clear_up_to(at.z)) {
    return fmt::format(
        "is in the air where the robot may not be, and {}; give its measured height,", ground);
  }
  return "its way up is not free: an obstacle, unknown space or a zone is within the robot's "
         "radius "
         "of it, or the robot may be at no height there; move it into the open";
}

/// Every height is relative to home, so an error in its height moves the whole flight.
void tell_of_home(const ExportSource& source, const Mission& mission) {
  const RoadmapData& roadmap = source.roadmap();
  const Monitor& monitor = source.monitor();
  if (roadmap.map.extent().nz == 1) {
    return monitor.warn(
        "the map is 2D, so the mission is for a rover or a boat: it has no take-off and no "
        "heights");
  }
  const WaypointRoutes& routes = roadmap.routes;
  if (!routes.closed_tour && !routes.keep_order && routes.tour.size() > 1) {
    monitor.note(
        "the mission returns to land at waypoint 1; build with --closed-tour for the order that "
        "suits that");
  }
  const Point given = given_home(roadmap.map);
  const std::optional<Pad> pad = Pad::at(given, roadmap.map, roadmap.robot);
  if (!pad) return;
  if (!pad->is_on_ground()) {
    const double doubt_m = pad->highest_z() - pad->lowest_z();
    monitor.warn(fmt::format(
        "waypoint 1 is in the air, so heights count from the lowest that the ground under it can "
        "be, {:.2f} m{}; list a home at its measured height first",
        mission.home.alt_m,
        doubt_m > 0 ? fmt::format(", and the flight may be {:.2f} m higher than planned", doubt_m)
                    : ""));
  } else if (given.z - pad->highest_z() > 0.1) {
    monitor.warn(fmt::format(
        "home is {:.2f} m above the map's ground; if the vehicle stands lower, so is the "
        "whole flight, so give waypoint 1 the ground's true height",
        given.z - pad->highest_z()));
  }
}

/// Such a zone had its heights meant above the ground, so the route runs through what was meant.
void refuse_buried_zones(const ExportSource& source, const Fence& fence) {
  if (fence.left_out.empty()) return;
  double lowest_z = NAN;
  for (const double z : ground_heights(source.roadmap().map)) lowest_z = std::fmin(lowest_z, z);
  for (const Zone* zone : fence.left_out) {
    if (!(zone->max_z <= lowest_z)) continue;
    source.refuse(Failure::kInput,
                  fmt::format("the flight crosses a zone whose max_z of {:g} m is under all of the "
                              "ground; if that is a height above the ground, call it max_agl, and "
                              "build again",
                              zone->max_z));
  }
}

void require_tour_on_earth(const ExportSource& source) {
  const RoadmapData& roadmap = source.roadmap();
  if (!roadmap.map.georeference) {
    source.refuse(Failure::kInput,
                  fmt::format("this format is in latitude and longitude, but {}", kPlaceTheMap));
  }
  if (roadmap.routes.tour.empty()) {
    source.refuse(Failure::kInput,
                  "the roadmap has no tour; build it with --waypoints that the robot can reach");
  }
  source.warn_of_missed_waypoints();
}

void require_radius_and_home(const ExportSource& source) {
  const RoadmapData& roadmap = source.roadmap();
  if (least_radius_m(roadmap) == 0) {
    source.refuse(
        Failure::kInput,
        fmt::format("a mission needs a radius, or it grazes obstacles; build again with a "
                    "--{}-radius that covers the vehicle and the error of its position",
                    roadmap.robot.robot_radius_m == 0 ? "robot" : "vertical"));
  }
  if (roadmap.routes.tour.front() != 0 ||
      (roadmap.map.extent().nz > 1 && !start_of_flight(roadmap).takes_off)) {
    source.refuse(Failure::kInput,
                  fmt::format("waypoint 1 is a mission's home, but {} and build again",
                              why_no_home(roadmap)));
  }
}

}  // namespace

Flight flight_of(const ExportSource& source) {
  require_tour_on_earth(source);
  const RoadmapData& roadmap = source.roadmap();
  return plan_flight(roadmap, {roadmap.map, roadmap.robot, source.monitor()}, source.monitor());
}

Mission mission_of(const ExportSource& source, const ExportOptions& options) {
  require_tour_on_earth(source);
  require_radius_and_home(source);
  const RoadmapData& roadmap = source.roadmap();
  const Map& map = roadmap.map;
  const FreeSpace space(map, roadmap.robot, source.monitor());
  Mission mission{plan_flight(roadmap, space, source.monitor())};
  const Flight& flight = mission.flight;
  mission.home = to_place(flight.home, map.georeference);
  if (flight.takes_off) leave_height_of_home(mission, map, space);
  mission.fence = fence_around(flight, map.zones, source.monitor());
  refuse_buried_zones(source, mission.fence);
  tell_of_home(source, mission);

  ItemList list(roadmap, mission.home, options.autopilot);
  if (flight.takes_off) list.take_off(flight.turns.front());
  if (options.speed_m_s) list.set_speed(*options.speed_m_s, flight.turns.front());
  for (const Flight::Turn& turn : flight.turns) list.go_to(turn);
  if (flight.takes_off) list.land(flight.home);
  mission.items = std::move(list.items);
  if (std::ranges::count(mission.items, MissionItem::kConditionYaw, &MissionItem::command) > 0)
    source.monitor().note("ArduCopter keeps the mission's headings only with WP_YAW_BEHAVIOR 0");
  if (mission.items.size() > kItemsHeld) {
    source.monitor().warn(fmt::format(
        "the mission has {} items, and common autopilots hold {} (PX4) to about 650 (ArduPilot); "
        "split the waypoints into several flights",
        mission.items.size(), kItemsHeld));
  }
  return mission;
}

}  // namespace prm
