#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/model/geometry.hpp"

namespace prm {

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
  kInvalid,  ///< Never from the planner: it stands for a line that was no query.
};

/// The name that scripts see.
constexpr std::string_view name_of(RouteStatus status) {
  constexpr std::string_view kNames[] = {"ok",           "disconnected",  "start_blocked",
                                         "goal_blocked", "start_outside", "goal_outside",
                                         "invalid"};
  return kNames[static_cast<int>(status)];
}

/// What keeps the robot out of a cell.
enum class Blocker { kNone, kObstacle, kUnknown, kMargin };

/// The answer to a query. Only a route whose status is kOk has points and a length.
struct Route {
  RouteStatus status = RouteStatus::kOk;
  std::vector<Point> points;
  double length_m = 0;
  Blocker blocker = Blocker::kNone;  ///< With kStartBlocked and kGoalBlocked.
  bool grid_search = false;          ///< The roadmap missed this way; it was found on the grid.
  double start_snap_m = 0;           ///< How far a blocked start was moved.
  double goal_snap_m = 0;
};

/// The routes between all W waypoints of a roadmap, and the order to visit them in.
struct WaypointRoutes {
  std::vector<std::int32_t> nodes;  ///< Per waypoint; -1 when it is blocked or outside.
  std::vector<double> lengths_m;    ///< W x W; infinity where there is no route.
  /// The route of the k-th pair i < j, in row order, is points[offsets[k]:offsets[k + 1]].
  std::vector<Point> points;
  std::vector<std::int64_t> offsets{0};
  /// The waypoints that the tour reaches, in order. A closed tour does not repeat the first.
  std::vector<std::int32_t> tour;
  bool closed_tour = false;
  double tour_length_m = 0;

  /// The route from one waypoint to another, in that direction; empty where there is none.
  std::vector<Point> route(std::int32_t from, std::int32_t to) const;
  /// From and to, for each route that the tour takes in turn.
  std::vector<std::pair<std::int32_t, std::int32_t>> tour_legs() const;

  friend bool operator==(const WaypointRoutes&, const WaypointRoutes&) = default;
};

}  // namespace prm
