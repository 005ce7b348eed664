#include "io/export/mission.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "kernels/mission/takeoff.hpp"

namespace prm {
namespace {

/// PX4's default. ArduPilot's Copter holds about 650 on a Pixhawk.
constexpr std::size_t kItemsHeld = 500;

class ItemList {
 public:
  ItemList(const Map& map, Place home, Autopilot autopilot)
      : map_(map), home_(home), autopilot_(autopilot) {}

  void take_off(const Flight::Turn& top) {
    add(MissionItem::kTakeoff, top.position, 0, heading_at(top));
  }
  void land(Point home) { add(MissionItem::kLand, home, 0, NAN); }

  void set_speed(double speed_m_s) {
    constexpr double kOverGround = 1;
    constexpr double kSameThrottle = -1;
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
    add(MissionItem::kWaypoint, turn.position, hold_s, heading_deg);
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
    const double height_m =
        map_.extent().nz == 1 ? 0 : std::round((place.alt_m - home_.alt_m) * 1e4) / 1e4;
    items.push_back({command,
                     MissionItem::kAboveHome,
                     {hold_s, 0, 0, heading_deg, place.lat_deg, place.lon_deg, height_m}});
    last_ = at;
    last_heading_deg_ = heading_deg;
  }

  const Map& map_;
  Place home_;
  Autopilot autopilot_;
  Point last_{NAN, NAN, NAN};
  double last_heading_deg_ = NAN;
};

[[noreturn]] void refuse_home(const ExportSource& source) {
  const Map& map = source.roadmap().map;
  Point at = map.waypoints.front().position;
  std::string why =
      map.locate(at) ? "is blocked; move it into the open" : "lies outside the map; move it";
  if (const auto pad = Pad::at(at, map, source.roadmap().robot); pad && map.extent().nz > 1) {
    at.z = pad->surface_z();
    why = fmt::format(
        "is blocked; put it on the ground (the map's surface there is at {:.2f} m), "
        "with the robot's radius free around the way up,",
        to_place(at, map.georeference).alt_m);
  }
  source.refuse(Failure::kInput,
                fmt::format("waypoint 1 is a mission's home, but {} and build again", why));
}

/// Every height is relative to home, so an error in its height moves the whole flight.
void tell_of_home(const ExportSource& source, const Mission& mission) {
  const RoadmapData& roadmap = source.roadmap();
  const Waypoint& first = roadmap.map.waypoints.front();
  const Flight& flight = mission.flight;
  const Monitor& monitor = source.monitor();
  if (roadmap.map.extent().nz == 1) {
    return monitor.warn(
        "the map is 2D, so the mission is for a rover or a boat: it has no take-off and no "
        "heights");
  }
  if (first.ground_z && !flight.takes_off) {
    source.refuse(Failure::kInput,
                  "an update has blocked the way up from waypoint 1; move it, and build again");
  }
  if (!flight.takes_off) {
    monitor.warn(
        "the mission has no take-off and no landing, and the way to its first item is not checked: "
        "waypoint 1 is not on the ground, and the way up to it is not free");
  } else if (!roadmap.routes.closed_tour && !roadmap.routes.keep_order &&
             roadmap.routes.tour.size() > 1) {
    monitor.note(
        "the mission returns to land at waypoint 1; build with --closed-tour for the order that "
        "suits that");
  }
  if (first.ground_z != flight.home.z) {
    return monitor.warn(fmt::format(
        "waypoint 1 is in the air, so heights are relative to the map's surface under it, at "
        "{:.2f} m; the true ground may be a cell lower, so better list a home on the ground first",
        mission.home.alt_m));
  }
  const double above_m =
      flight.home.z - Pad::at(flight.home, roadmap.map, roadmap.robot)->surface_z();
  if (above_m > 0.1) {
    monitor.warn(fmt::format(
        "home is {:.2f} m above the map's surface; if the vehicle stands lower, so is the "
        "whole flight, so give waypoint 1 the ground's true height",
        above_m));
  }
}

}  // namespace

Flight flight_of(const ExportSource& source) {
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
  return plan_flight(roadmap, source.monitor());
}

Mission mission_of(const ExportSource& source, const ExportOptions& options) {
  const Map& map = source.roadmap().map;
  Mission mission{flight_of(source)};
  const Flight& flight = mission.flight;
  if (flight.turns.front().waypoint != 0) refuse_home(source);
  mission.home = to_place(flight.home, map.georeference);
  tell_of_home(source, mission);

  ItemList list(map, mission.home, options.autopilot);
  if (flight.takes_off) list.take_off(flight.turns.front());
  if (options.speed_m_s) list.set_speed(*options.speed_m_s);
  for (const Flight::Turn& turn : flight.turns) list.go_to(turn);
  if (flight.takes_off) list.land(flight.home);
  mission.items = std::move(list.items);
  if (mission.items.size() > kItemsHeld) {
    source.monitor().warn(fmt::format(
        "the mission has {} items, and common autopilots hold {} (PX4) to about 650 (ArduPilot); "
        "split the waypoints into several flights",
        mission.items.size(), kItemsHeld));
  }
  return mission;
}

}  // namespace prm
