#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/model/geometry.hpp"

// Queries, the routes that answer them, and the options that shape routes and tours.

namespace prm {

struct Drive;

struct Query {
  Point start;
  Point goal;
};

enum class RouteStatus {
  kOk,
  kDisconnected,
  kStartBlocked,
  kGoalBlocked,
  kStartOutside,
  kGoalOutside,
  kNoRoadmapRoute,  ///< The map has a route, and the roadmap has none.
  kNotFound,  ///< The search for a vehicle's route gave up, and could not prove that there is none.
  kNoSchedule,  ///< The robot has a route, but none was found among the others of its fleet.
  // The planner never returns these two. They answer lines of a query stream that failed.
  kInvalid,
  kOutOfMemory,
};

/// The name that scripts see.
constexpr std::string_view name_of(RouteStatus status) {
  constexpr std::string_view kNames[] = {
      "ok",           "disconnected",     "start_blocked", "goal_blocked", "start_outside",
      "goal_outside", "no_roadmap_route", "not_found",     "no_schedule",  "invalid",
      "out_of_memory"};
  return kNames[static_cast<int>(status)];
}

/// What keeps the robot out of a cell.
enum class Blocker {
  kNone,
  kObstacle,
  kUnknown,
  kMargin,
  kZone,
  kAltitude,
  kAboveGround,
  kFootprint
};

inline constexpr std::string_view kRoundingAdvice =
    "this roadmap rounds the radius up to whole cells, and one built with --continuous would not";

/// A rule of precedence in a fleet: this robot may leave its point number `point` only once robot
/// `other` has reached its own point number `reached`. All indices count from 0.
struct After {
  std::int32_t point = 0;
  std::int32_t other = 0;
  std::int32_t reached = 0;
};

/// The answer to a query. Only a route whose status is kOk has points and a length.
struct Route {
  RouteStatus status = RouteStatus::kOk;
  std::vector<Point> points;
  double length_m = 0;
  bool grid_search = false;  ///< The graph had no route, and a search of the grid found this one.
  Blocker blocker = Blocker::kNone;  ///< What blocks the end, with kStartBlocked or kGoalBlocked.
  double start_snap_m = 0;           ///< How far a blocked start was moved.
  double goal_snap_m = 0;
  /// The radius, rounded up to whole cells, may be why there is no route.
  bool blames_rounding = false;

  /// The next three are set only for a route that follows the roadmap's edges.
  std::optional<double> cost;
  std::vector<std::int32_t> nodes;  ///< The nodes that the route passes.
  /// Each segment's speed limit in percent of the full speed, or 0 for none. The list is empty if
  /// no edge has a limit.
  std::vector<float> speed_limits;

  /// The next three are set only if a RouteStyle asks for them.
  std::optional<double>
      clearance_m;  ///< The least distance to an obstacle or wall; may be infinite.
  std::vector<double> headings_rad;  ///< Per point, from the world's x axis towards its y axis.
  std::vector<double> times_s;       ///< Per point, from the start.

  /// How a vehicle reaches each point: 1 forwards, -1 in reverse, and 0 at the start and by a turn
  /// on the spot. A vehicle's route always has these and `headings_rad`.
  std::vector<std::int8_t> directions;
  /// The vehicle's motions from which the points were sampled. `append` drops them.
  std::shared_ptr<const Drive> drive;

  /// A fleet's rules of precedence for this robot, in ascending order of `point`. Its route also
  /// has `times_s`, and repeats a point where the robot waits.
  std::vector<After> after;

  /// Appends a route of the same style that starts where this one ends.
  void append(const Route& leg);
};

/// What is asked of a route besides being short.
struct RouteStyle {
  /// The clearance to keep beyond the robot's radius.
  std::optional<double> clearance_m;
  bool smooth = false;
  /// The greatest distance between two points of a smooth route; by default a cell.
  std::optional<double> step_m;
  /// The speed and the acceleration must be given together, or not at all.
  std::optional<double> speed_m_s;
  std::optional<double> acceleration_m_s2;

  bool is_timed() const { return speed_m_s.has_value(); }
  bool is_smooth() const { return smooth || step_m || is_timed(); }
  bool is_plain() const { return !clearance_m && !is_smooth(); }
  /// Throws kUsage, naming the option, if only one of speed and acceleration is given.
  void validate() const;
};

/// The result of checking a path, which may come from any planner.
struct PathCheck {
  enum class Fault { kNone, kOutside, kTooClose, kAltitude, kAboveGround, kNotDrivable };

  Fault fault = Fault::kNone;
  /// Where the first fault is, counted from 0: the point that is outside, or the start of the
  /// segment.
  std::size_t point = 0;
  double clearance_m = 0;

  const char* status() const {
    constexpr const char* kNames[] = {
        "ok", "outside", "too_close", "outside_altitude", "outside_above_ground", "not_drivable"};
    return kNames[static_cast<int>(fault)];
  }
};

/// What is asked of the order of a tour's stops.
struct TourRule {
  bool closed = false;      ///< The tour returns to its first stop.
  bool keep_order = false;  ///< The tour takes the stops as listed, not in a short order.
};

/// The routes between all W waypoints of a roadmap, and the order to visit them in.
struct WaypointRoutes {
  std::vector<std::int32_t> nodes;  ///< Each waypoint's node; -1 if it is blocked or outside.
  std::vector<double> lengths_m;    ///< W x W; infinity where there is no route.
  /// The route of the k-th pair i < j, in row order, is points[offsets[k]:offsets[k + 1]]. If
  /// routes depend on their direction, those from j to i follow in the same order.
  std::vector<Point> points;
  std::vector<std::int64_t> offsets{0};
  /// The waypoints that the tour reaches, in order. A closed tour does not repeat the first.
  std::vector<std::int32_t> tour;
  bool closed_tour = false;
  bool keep_order = false;
  double tour_length_m = 0;
  /// A vehicle's heading and direction at each point, as in Route. Both are empty for other robots.
  std::vector<double> headings_rad;
  std::vector<std::int8_t> directions;

  TourRule tour_rule() const { return {closed_tour, keep_order}; }
  /// The route from one waypoint to another, in that direction; empty where there is none.
  std::vector<Point> route(std::int32_t from, std::int32_t to) const;
  /// Returns the points of `route(from, to)` with a vehicle's headings and directions.
  Route whole_route(std::int32_t from, std::int32_t to) const;
  /// Returns the tour's legs in order, each as the waypoints that it leads from and to.
  std::vector<std::pair<std::int32_t, std::int32_t>> tour_legs() const;

  friend bool operator==(const WaypointRoutes&, const WaypointRoutes&) = default;
};

}  // namespace prm
