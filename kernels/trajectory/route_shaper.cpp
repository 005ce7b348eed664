#include "kernels/trajectory/route_shaper.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/base/limits.hpp"
#include "kernels/trajectory/clearance.hpp"
#include "kernels/trajectory/curve.hpp"
#include "kernels/trajectory/elastic_band.hpp"
#include "kernels/trajectory/lattice_planner.hpp"
#include "kernels/trajectory/polyline.hpp"
#include "kernels/trajectory/timing.hpp"

namespace prm {
namespace {

/// One clearance takes two.
constexpr std::size_t kWidePlannersKept = 4;
/// Of the clearance, or of four cells if that is less: what a route may lose to have fewer points.
constexpr double kClearanceSlack = 0.025;

void require_few_points(double length_m, double step_m) {
  if (length_m / step_m <= limits::kCurvePoints) return;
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

void RouteShaper::shape_one(Route& route, const RouteStyle& style, const Monitor& monitor) const {
  Polyline line = space_.from_world(route.points);
  // No place has more room than the map is long.
  const double clearance_m = std::min(style.clearance_m.value_or(0), norm(space_.interior().high));
  if (line.size() > 1 && (clearance_m > 0 || style.is_smooth())) {
    line = without_needless_turns(line, space_);
    const auto wide_route = [&](Vec from, Vec to, double extra_m) {
      return wide_planner(extra_m, monitor)->route(from, to, monitor);
    };
    line = clearance_m > 0 ? with_clearance(line, space_, clearance_m, wide_route)
                           : relaxed(line, space_, 0);
    if (style.is_smooth()) {
      const double step_m = style.step_m.value_or(space_.finest_m());
      require_few_points(length_of(line), step_m);
      line = as_curve(line, space_, step_m);
    } else {
      line =
          simplified(line, space_, kClearanceSlack * std::min(clearance_m, 4 * space_.finest_m()));
    }
    route.points = space_.to_world(line, route.points.front(), route.points.back());
    route.length_m = length_of(route.points);
  }
  route.clearance_m = space_.clearance_m(space_.from_world(route.points));
  if (style.is_smooth()) route.headings_rad = headings_along(route.points);
  if (style.is_timed()) {
    route.times_s = times_along(route.points, *style.speed_m_s, *style.acceleration_m_s2);
  }
}

std::shared_ptr<const LatticePlanner> RouteShaper::wide_planner(double extra_m,
                                                                const Monitor& monitor) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [its_extra_m, planner] : wide_planners_) {
    if (its_extra_m == extra_m) return planner;
  }
  if (wide_planners_.size() == kWidePlannersKept) wide_planners_.pop_front();
  SearchOptions share = options_;
  share.used_bytes += (share.memory_bytes - share.used_bytes) * (1 - 1.0 / kWidePlannersKept);
  Lattice lattice(space_.widened(extra_m), Lattice::Spacing::kCentres, threads_, monitor);
  return wide_planners_
      .emplace_back(extra_m,
                    std::make_shared<LatticePlanner>(std::move(lattice), threads_, monitor, share))
      .second;
}

}  // namespace prm
