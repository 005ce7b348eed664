#include "kernels/model/route.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"

namespace prm {

void Route::append(const Route& leg) {
  if (points.size() == 1 && !headings_rad.empty()) headings_rad[0] = leg.headings_rad[0];
  if (!speed_limits.empty() || !leg.speed_limits.empty()) {
    speed_limits.resize(points.size() - 1);
    speed_limits.insert(speed_limits.end(), leg.speed_limits.begin(), leg.speed_limits.end());
    speed_limits.resize(points.size() + leg.points.size() - 2);
  }
  const double start_s = times_s.empty() ? 0 : times_s.back();
  for (std::size_t i = 1; i < leg.points.size(); ++i) {
    points.push_back(leg.points[i]);
    if (!headings_rad.empty()) headings_rad.push_back(leg.headings_rad[i]);
    if (!directions.empty()) directions.push_back(leg.directions[i]);
    if (!times_s.empty()) times_s.push_back(start_s + leg.times_s[i]);
  }
  drive.reset();
  length_m += leg.length_m;
  if (cost) *cost += leg.cost.value_or(leg.length_m);
  // A stop that is a node ends one leg and begins the next.
  const bool shares_node =
      !nodes.empty() && !leg.nodes.empty() && nodes.back() == leg.nodes.front();
  nodes.insert(nodes.end(), leg.nodes.begin() + (shares_node ? 1 : 0), leg.nodes.end());
  if (clearance_m) clearance_m = std::min(clearance_m, leg.clearance_m);
}

void RouteStyle::validate() const {
  if (speed_m_s.has_value() == acceleration_m_s2.has_value()) return;
  throw Error(Failure::kUsage, speed_m_s ? "--speed needs --acceleration too, in m/s^2"
                                         : "--acceleration needs --speed too, in m/s");
}

std::vector<Point> WaypointRoutes::route(std::int32_t from, std::int32_t to) const {
  return whole_route(from, to).points;
}

Route WaypointRoutes::whole_route(std::int32_t from, std::int32_t to) const {
  if (from == to) return {};
  const std::int64_t i = std::min(from, to);
  const std::int64_t j = std::max(from, to);
  const std::int64_t count = std::ssize(nodes);
  const std::int64_t pairs = count * (count - 1) / 2;
  const bool has_own = from > to && std::ssize(offsets) > pairs + 1;
  const std::int64_t pair = i * count - i * (i + 1) / 2 + (j - i - 1) + (has_own ? pairs : 0);
  const auto part_of = [&]<class T>(const std::vector<T>& all) {
    return all.empty()
               ? all
               : std::vector<T>(all.begin() + offsets[pair], all.begin() + offsets[pair + 1]);
  };
  Route result{.points = part_of(points),
               .headings_rad = part_of(headings_rad),
               .directions = part_of(directions)};
  if (from > to && !has_own) std::ranges::reverse(result.points);
  return result;
}

std::vector<std::pair<std::int32_t, std::int32_t>> WaypointRoutes::tour_legs() const {
  std::vector<std::pair<std::int32_t, std::int32_t>> legs;
  for (std::size_t k = 1; k < tour.size(); ++k) legs.emplace_back(tour[k - 1], tour[k]);
  if (closed_tour && !legs.empty()) legs.emplace_back(tour.back(), tour.front());
  return legs;
}

}  // namespace prm
