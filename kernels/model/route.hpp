#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/model/geometry.hpp"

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
  // Never from the planner: these stand for lines of a stream that it could not answer.
  kInvalid,
  kOutOfMemory,
};

/// The name that scripts see.
constexpr std::string_view name_of(RouteStatus status) {
  constexpr std::string_view kNames[] = {
      "ok",           "disconnected",     "start_blocked", "goal_blocked", "start_outside",
      "goal_outside", "no_roadmap_route", "not_found",     "invalid",      "out_of_memory"};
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

/// The answer to a query. Only a route whose status is kOk has points and a length.
struct Route {
  RouteStatus status = RouteStatus::kOk;
  std::vector<Point> points;
  double length_m = 0;
  bool grid_search = false;          ///< The graph missed this way; it was found on the grid.
  Blocker blocker = Blocker::kNone;  ///< With kStartBlocked and kGoalBlocked.
  double start_snap_m = 0;           ///< How far a blocked start was moved.
  double goal_snap_m = 0;
  /// The radius, rounded up to whole cells, may be why there is no route.
  bool blames_rounding = false;

  /// These three come with a route that follows the roadmap's edges.
  std::optional<double> cost;
  std::vector<std::int32_t> nodes;  ///< Those that it passes.
  /// Per segment, in percent of the full speed, and 0 for none. Empty where no edge has a limit.
  std::vector<float> speed_limits;

  /// These three come with a RouteStyle that asks for them.
  std::optional<double>
      clearance_m;  ///< The least distance to an obstacle or wall; may be infinite.
  std::vector<double> headings_rad;  ///< Per point, from the world's x axis towards its y axis.
  std::vector<double> times_s;       ///< Per point, from the start.

  /// A vehicle's route always has headings, and per point how it is reached: 1 forwards, -1 in
  /// reverse, and 0 at the start and by a turn on the spot.
  std::vector<std::int8_t> directions;
  std::shared_ptr<const Drive> drive;  ///< What its points were made of, until it is a tour's.

  /// Goes on by a route of the same style that starts where this one ends.
  void append(const Route& leg);
};

/// What is asked of a route besides being short.
struct RouteStyle {
  /// Room to spare beyond the robot's radius.
  std::optional<double> clearance_m;
  bool smooth = false;
  /// The most between two points of a smooth route; by default a cell.
  std::optional<double> step_m;
  /// Both or neither.
  std::optional<double> speed_m_s;
  std::optional<double> acceleration_m_s2;

  bool is_timed() const { return speed_m_s.has_value(); }
  bool is_smooth() const { return smooth || step_m || is_timed(); }
  bool is_plain() const { return !clearance_m && !is_smooth(); }
  /// Throws kUsage, naming the option.
  void validate() const;
};

/// The verdict on a route from anywhere.
struct PathCheck {
  enum class Fault { kNone, kOutside, kTooClose, kAltitude, kAboveGround, kNotDrivable };

  Fault fault = Fault::kNone;
  /// Of the first fault, from 0: the point that is outside, or the start of the segment.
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
  bool keep_order = false;  ///< It takes the stops as they are listed, not in a short order.
};

/// The routes between all W waypoints of a roadmap, and the order to visit them in.
struct WaypointRoutes {
  std::vector<std::int32_t> nodes;  ///< Per waypoint; -1 when it is blocked or outside.
  std::vector<double> lengths_m;    ///< W x W; infinity where there is no route.
  /// The route of the k-th pair i < j, in row order, is points[offsets[k]:offsets[k + 1]].
  /// Where the ways back differ, they follow in the same order.
  std::vector<Point> points;
  std::vector<std::int64_t> offsets{0};
  /// The waypoints that the tour reaches, in order. A closed tour does not repeat the first.
  std::vector<std::int32_t> tour;
  bool closed_tour = false;
  bool keep_order = false;
  double tour_length_m = 0;
  /// Per point, as in a vehicle's Route. Otherwise empty.
  std::vector<double> headings_rad;
  std::vector<std::int8_t> directions;

  TourRule tour_rule() const { return {closed_tour, keep_order}; }
  /// The route from one waypoint to another, in that direction; empty where there is none.
  std::vector<Point> route(std::int32_t from, std::int32_t to) const;
  /// The same with a vehicle's headings and directions.
  Route whole_route(std::int32_t from, std::int32_t to) const;
  /// From and to, for each route that the tour takes in turn.
  std::vector<std::pair<std::int32_t, std::int32_t>> tour_legs() const;

  friend bool operator==(const WaypointRoutes&, const WaypointRoutes&) = default;
};

}  // namespace prm
