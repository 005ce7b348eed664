#include <limits>

#include "app/api/boundary.hpp"
#include "app/api/map.hpp"
#include "app/api/roadmap.hpp"

using namespace prm;
using namespace prm::api;

struct prm_route {
  Route route;
};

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
    case RouteStatus::kDisconnected:
    case RouteStatus::kInvalid:
      break;
  }
  return PRM_ROUTE_DISCONNECTED;
}

}  // namespace

prm_status prm_plan(const prm_roadmap* roadmap, const double start[3], const double goal[3],
                    double snap, prm_route** route) {
  return created(route, [&] {
    const Query query{point_at(required(start, "start")), point_at(required(goal, "goal"))};
    required(roadmap, "roadmap")->roadmap.planner({roadmap->context->cancel_flag()});
    return std::make_unique<prm_route>(prm_route{roadmap->roadmap.plan(query, snap)});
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

void prm_route_destroy(prm_route* route) {
  delete route;
}
