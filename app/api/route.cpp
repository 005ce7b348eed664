#include <cmath>
#include <limits>

#include "app/api/handles.hpp"
#include "io/text/points.hpp"
#include "io/text/units.hpp"

using namespace prm;
using namespace prm::api;

namespace {

prm_outcome outcome_of(RouteStatus status) {
  switch (status) {
    case RouteStatus::kOk:
      return PRM_ROUTE_FOUND;
    case RouteStatus::kStartBlocked:
      return PRM_ROUTE_START_BLOCKED;
    case RouteStatus::kGoalBlocked:
      return PRM_ROUTE_GOAL_BLOCKED;
    case RouteStatus::kStartOutside:
      return PRM_ROUTE_START_OUTSIDE;
    case RouteStatus::kGoalOutside:
      return PRM_ROUTE_GOAL_OUTSIDE;
    case RouteStatus::kNoRoadmapRoute:
      return PRM_ROUTE_NO_ROADMAP_ROUTE;
    case RouteStatus::kNotFound:
      return PRM_ROUTE_NOT_FOUND;
    case RouteStatus::kDisconnected:
    case RouteStatus::kInvalid:
    case RouteStatus::kOutOfMemory:
      break;
  }
  return PRM_ROUTE_DISCONNECTED;
}

const double* values_or_null(const std::vector<double>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

prm_status prm_plan(const prm_roadmap* roadmap, const double start[3], const double goal[3],
                    double snap, prm_route** route) {
  return prm_plan_with_options(roadmap, start, goal, snap, nullptr, route);
}

prm_status prm_plan_with_options(const prm_roadmap* roadmap, const double start[3],
                                 const double goal[3], double snap, const prm_options* options,
                                 prm_route** route) {
  return created(route, [&] {
    const Roadmap live =
        required(roadmap, "roadmap")->roadmap.planning_on(settings_of(options).build.on);
    const Query query{position_of(point_at(required(start, "start")), live->map),
                      position_of(point_at(required(goal, "goal")), live->map)};
    live.planner({roadmap->context->cancel_flag()});
    auto result = std::make_unique<prm_route>(prm_route{live.plan(query, snap)});
    live.shape({&result->route, 1}, settings_of(options).route);
    return result;
  });
}

prm_outcome prm_route_outcome(const prm_route* route) {
  return route != nullptr ? outcome_of(route->route.status) : PRM_ROUTE_DISCONNECTED;
}

double prm_route_length(const prm_route* route) {
  return prm_route_outcome(route) == PRM_ROUTE_FOUND ? route->route.length_m
                                                     : std::numeric_limits<double>::infinity();
}

int64_t prm_route_point_count(const prm_route* route) {
  return route != nullptr ? std::ssize(route->route.points) : 0;
}

const double* prm_route_points(const prm_route* route) {
  static_assert(sizeof(Point) == 3 * sizeof(double));
  return prm_route_point_count(route) > 0 ? &route->route.points.front().x : nullptr;
}

double prm_route_clearance(const prm_route* route) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return route != nullptr ? route->route.clearance_m.value_or(kNone) : kNone;
}

const double* prm_route_headings(const prm_route* route) {
  return route != nullptr ? values_or_null(route->route.headings_rad) : nullptr;
}

const double* prm_route_times(const prm_route* route) {
  return route != nullptr ? values_or_null(route->route.times_s) : nullptr;
}

const int8_t* prm_route_directions(const prm_route* route) {
  return route != nullptr && !route->route.directions.empty() ? route->route.directions.data()
                                                              : nullptr;
}

double prm_route_cost(const prm_route* route) {
  return route != nullptr ? route->route.cost.value_or(prm_route_length(route))
                          : prm_route_length(route);
}

int64_t prm_route_node_count(const prm_route* route) {
  return route != nullptr ? std::ssize(route->route.nodes) : 0;
}

const int32_t* prm_route_nodes(const prm_route* route) {
  return prm_route_node_count(route) > 0 ? route->route.nodes.data() : nullptr;
}

void prm_route_destroy(prm_route* route) {
  delete route;
}

prm_status prm_verify_path(const prm_roadmap* roadmap, const double* positions, int64_t count,
                           int* is_safe, double* clearance) {
  return guarded([&] {
    *required(is_safe, "is_safe") = 0;
    if (count < 1) throw Error(Failure::kUsage, "a path needs at least one position");
    check_path_length(count);
    const auto path = points_at(positions, count, "positions");
    for (const Point at : path) {
      if (!std::isfinite(at.x + at.y + at.z)) {
        throw Error(Failure::kUsage, "the positions of a path must be finite numbers");
      }
    }
    const Positions placed(path, required(roadmap, "roadmap")->roadmap->map);
    const PathCheck check = roadmap->roadmap.check_path(placed.points());
    *is_safe = check.fault == PathCheck::Fault::kNone ? 1 : 0;
    if (clearance != nullptr) *clearance = check.clearance_m;
  });
}
