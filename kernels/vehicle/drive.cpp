#include "kernels/vehicle/drive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/model/limits.hpp"
#include "kernels/trajectory/timing.hpp"

namespace prm {
namespace {

/// The largest turn between two points of a route, in radians: a little under 5 degrees.
constexpr double kMostTurn = 0.087;

/// Returns the time at each point. The vehicle comes to rest wherever its direction changes. In a
/// turn on the spot, the limits hold for the point of the body that lies furthest from the pivot.
std::vector<double> times_of(const Route& route, double reach_m, const RouteStyle& style) {
  std::vector<double> times{0};
  for (std::size_t first = 0; first + 1 < route.points.size();) {
    const std::int8_t direction = route.directions[first + 1];
    const auto turn_after = [&](std::size_t k) {
      return wrapped(route.headings_rad[k + 1] - route.headings_rad[k]);
    };
    std::vector<Point> curve{direction == 0 ? Point{} : route.points[first]};
    std::size_t last = first;
    for (; last + 1 < route.points.size() && route.directions[last + 1] == direction; ++last) {
      if (direction == 0 && turn_after(last) * turn_after(first) < 0) break;
      curve.push_back(direction == 0 ? Point{curve.back().x + reach_m * std::abs(turn_after(last))}
                                     : route.points[last + 1]);
    }
    const std::vector<double> own = times_along(curve, *style.speed_m_s, *style.acceleration_m_s2);
    for (std::size_t k = 1; k < own.size(); ++k) times.push_back(times[first] + own[k]);
    first = last;
  }
  return times;
}

}  // namespace

Drive Drive::reversed() const {
  Drive back{end()};
  for (std::size_t k = steps.size(); k-- > 0;)
    back.steps.push_back({steps[k].motion.reversed(), pose(k)});
  return back;
}

std::vector<double> Drive::costs_so_far(const VehicleSpace& space) const {
  std::vector<double> costs{0};
  int gear = 0;
  for (const Step& step : steps) {
    double sum = costs.back();
    for (const Bend bend : step.motion.bends) {
      sum += space.cost({{bend}}) + (bend.gear() * gear < 0 ? space.cost_of_changing_gear() : 0);
      if (bend.gear() != 0) gear = bend.gear();
    }
    costs.push_back(sum);
  }
  return costs;
}

void trace_drive(const Drive& drive, const Query& ends, const VehicleSpace& space,
                 const RouteStyle& style, Route& route) {
  // Rounding must not carry two points more than a step apart.
  const double step = style.step_m.value_or(space.cell_m()) / space.cell_m() * (1 - 1e-9);
  std::vector<Pose> poses{drive.start};
  route.directions = {0};
  double length = 0;
  for (std::size_t k = 0; k < drive.steps.size(); ++k) {
    Pose from = drive.pose(k);
    for (const Bend bend : drive.steps[k].motion.bends) {
      const bool moves =
          bend.gear() != 0 || std::abs(bend.turn) * space.body().reach() > Bend::kNothing;
      const double parts =
          moves ? std::ceil(std::max((std::abs(bend.length) + 4 * Bend::kNothing) / step,
                                     std::abs(bend.turn) / kMostTurn))
                : 0;
      if (static_cast<double>(poses.size()) + parts > limits::kCurvePoints) {
        throw Error(Failure::kLimit, fmt::format("in steps of {:g} m, the route is past the limit "
                                                 "of {} points; give a longer --step",
                                                 step * space.cell_m(), limits::kCurvePoints));
      }
      for (int part = 1; part <= static_cast<int>(parts); ++part)
        poses.push_back(from.after(bend.share(part / parts)));
      route.directions.resize(poses.size(), static_cast<std::int8_t>(bend.gear()));
      length += moves ? std::abs(bend.length) : 0;
      from = from.after(bend);
    }
  }

  route.length_m = length * space.cell_m();
  route.points.resize(poses.size());
  route.headings_rad.resize(poses.size());
  for (std::size_t k = 0; k < poses.size(); ++k) {
    route.points[k] = space.position_of(poses[k]);
    route.headings_rad[k] = space.heading_of(poses[k]);
  }
  const auto pin = [&](std::size_t k, Point place) {
    route.points[k] = {place.x, place.y, route.points[k].z};
    if (!std::isnan(place.z)) route.headings_rad[k] = std::remainder(place.z, kFullTurn);
  };
  pin(poses.size() - 1, ends.goal);
  pin(0, ends.start);
  if (!style.is_plain()) route.clearance_m = clearance_at(poses, space);
  if (style.is_timed())
    route.times_s = times_of(route, space.body().reach() * space.cell_m(), style);
}

double clearance_at(std::span<const Pose> poses, const VehicleSpace& space) {
  constexpr double kSpacing = 0.25;
  const DistanceView& field = space.field().view();
  const std::vector<Point>& footprint = space.vehicle().footprint;
  double least = HUGE_VAL;
  // The first pass finds a lower bound, and the second measures only where that leaves a doubt.
  for (const bool is_exact : {false, true}) {
    if (is_exact) least += field.slack;
    for (const Pose& pose : poses) {
      for (Point from = footprint.back(); const Point to : footprint) {
        const double length = distance(from, to) / space.cell_m();
        for (double along = 0; along < length;) {
          const Pose at = pose.moved((from.x + (to.x - from.x) * along / length) / space.cell_m(),
                                     (from.y + (to.y - from.y) * along / length) / space.cell_m());
          double here = field.at(static_cast<float>(at.x), static_cast<float>(at.y));
          if (is_exact && here < least) here = space.field().exactly_at(at.x, at.y);
          least = std::min(least, here);
          along += std::max(here - least, is_exact ? kSpacing : 0.5 * here + 1);
        }
        from = to;
      }
    }
  }
  return least * space.cell_m();
}

}  // namespace prm
