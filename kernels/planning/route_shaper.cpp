#include "kernels/planning/route_shaper.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/collision/lattice.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/planning/map_router.hpp"
#include "kernels/trajectory/clearance.hpp"
#include "kernels/trajectory/curve.hpp"
#include "kernels/trajectory/elastic_band.hpp"
#include "kernels/trajectory/polyline.hpp"
#include "kernels/trajectory/timing.hpp"

namespace prm {
namespace {

/// How many routers for wider robots are cached. Each value of the clearance needs two.
constexpr std::size_t kWidePlannersKept = 4;
/// The clearance that a route may give up to have fewer points, as a share of the clearance or of
/// four cells, whichever is less.
constexpr double kClearanceSlack = 0.025;
/// On the roadmap a curve passes each corner within this share of the robot's radius, or a cell.
constexpr double kCornerCut = 0.5;

/// No place has more room than the map is long.
double clearance_of(const RouteStyle& style, const FreeSpace& space) {
  return std::min(style.clearance_m.value_or(0), norm(space.interior().high));
}

/// Throws kLimit if the line would take too many steps.
double step_along(const Polyline& line, const RouteStyle& style, const FreeSpace& space) {
  const double step_m = style.step_m.value_or(space.finest_m());
  const double length_m = length_of(line);
  if (length_m / step_m <= limits::kCurvePoints) return step_m;
  throw Error(Failure::kLimit,
              fmt::format("in steps of {} m, a route of {:.6g} m is past the limit of {} points; "
                          "give a longer --step",
                          step_m, length_m, limits::kCurvePoints));
}

}  // namespace

void RouteShaper::shape(std::span<Route> routes, const RouteStyle& style,
                        const Monitor& monitor) const {
  threads_.for_each(std::ssize(routes), [&](std::int64_t i, int /*worker*/) {
    monitor.check();
    if (routes[i].status == RouteStatus::kOk) shape_one(routes[i], style, {monitor.cancel});
  });
}

void RouteShaper::round_joints(std::span<Route> legs, const RouteStyle& style,
                               const Monitor& monitor) const {
  if (!style.is_smooth()) return;
  std::vector<Route*> moving;
  for (Route& leg : legs) {
    if (leg.length_m > 0 && !leg.cost) moving.push_back(&leg);
  }
  const double spare_m = std::max(clearance_of(style, space_), space_.finest_m() / 2);
  for (std::size_t i = 0; i < moving.size(); ++i) {
    monitor.check();
    Route& first = *moving[i];
    Route& next = *moving[(i + 1) % moving.size()];
    if (first.points.back() != next.points.front()) continue;
    Polyline before = space_.from_world(first.points);
    Polyline after = space_.from_world(next.points);
    round_joint(before, after, space_, step_along(before, style, space_), spare_m);
    finish(first, before, style);
    finish(next, after, style);
  }
}

void RouteShaper::shape_one(Route& route, const RouteStyle& style, const Monitor& monitor) const {
  const bool is_reshaped = style.is_smooth() || (!route.cost && style.clearance_m > 0);
  if (route.points.size() < 2 || !is_reshaped) return finish(route, {}, style);
  finish(route,
         route.cost ? along_roadmap(route, style) : through_free_space(route, style, monitor),
         style);
}

Polyline RouteShaper::through_free_space(const Route& route, const RouteStyle& style,
                                         const Monitor& monitor) const {
  const double clearance_m = clearance_of(style, space_);
  const auto wide_route = [&](Vec from, Vec to, double extra_m) {
    const Query ends{space_.to_world(from), space_.to_world(to)};
    const std::shared_ptr<const MapRouter> router = wide_planner(extra_m, monitor);
    // There is often no wide way, and a 2D grid tells that sooner than a search of its corners.
    if (space_.is_flat() && !router->connects(ends, monitor)) return Polyline();
    return space_.from_world(router->find(ends, monitor).points);
  };
  Polyline line = without_needless_turns(space_.from_world(route.points), space_);
  line = clearance_m > 0 ? with_clearance(line, space_, clearance_m, wide_route)
                         : relaxed(line, space_, 0);
  if (style.is_smooth()) return as_curve(line, space_, step_along(line, style, space_));
  return simplified(line, space_, kClearanceSlack * std::min(clearance_m, 4 * space_.finest_m()));
}

Polyline RouteShaper::along_roadmap(Route& route, const RouteStyle& style) const {
  // Two nodes may coincide, and a corner needs the direction of both its segments.
  Polyline line;
  std::vector<float> limits;
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    if (i > 0 && route.points[i] == route.points[i - 1]) continue;
    line.push_back(space_.from_world(route.points[i]));
    if (i > 0 && !route.speed_limits.empty()) limits.push_back(route.speed_limits[i - 1]);
  }
  if (line.size() < 2) return {};
  const double near_m = std::max(kCornerCut * space_.radius_m(), space_.finest_m());
  RoundedLine curve = with_round_corners(line, space_, step_along(line, style, space_), near_m);
  if (!limits.empty()) {
    route.speed_limits.clear();
    for (const std::size_t segment : curve.segments) route.speed_limits.push_back(limits[segment]);
  }
  return std::move(curve.points);
}

void RouteShaper::finish(Route& route, const Polyline& line, const RouteStyle& style) const {
  if (!line.empty()) {
    route.points = space_.to_world(line, route.points.front(), route.points.back());
    route.length_m = length_of(route.points);
  }
  route.clearance_m = space_.clearance_m(space_.from_world(route.points));
  if (style.is_smooth()) route.headings_rad = headings_along(route.points);
  if (style.is_timed()) {
    route.times_s =
        times_along(route.points, *style.speed_m_s, *style.acceleration_m_s2, route.speed_limits);
  }
}

std::shared_ptr<const MapRouter> RouteShaper::wide_planner(double extra_m,
                                                           const Monitor& monitor) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [its_extra_m, planner] : wide_planners_) {
    if (its_extra_m == extra_m) return planner;
  }
  if (wide_planners_.size() == kWidePlannersKept) wide_planners_.pop_front();
  const Lattice lattice(space_.widened(extra_m), Lattice::Spacing::kCentres, threads_, monitor);
  auto router = std::make_shared<MapRouter>(make_lattice_grid(lattice, threads_, monitor), nullptr,
                                            options_, threads_, monitor);
  return wide_planners_.emplace_back(extra_m, std::move(router)).second;
}

}  // namespace prm
