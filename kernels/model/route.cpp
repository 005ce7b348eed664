#include "kernels/model/route.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"

namespace prm {

void RouteStyle::validate() const {
  if (speed_m_s.has_value() == acceleration_m_s2.has_value()) return;
  throw Error(Failure::kUsage, speed_m_s ? "--speed needs --acceleration too, in m/s^2"
                                         : "--acceleration needs --speed too, in m/s");
}

std::vector<Point> WaypointRoutes::route(std::int32_t from, std::int32_t to) const {
  if (from == to) return {};
  const std::int64_t i = std::min(from, to);
  const std::int64_t j = std::max(from, to);
  const std::int64_t pair = i * std::ssize(nodes) - i * (i + 1) / 2 + (j - i - 1);
  std::vector<Point> result(points.begin() + offsets[pair], points.begin() + offsets[pair + 1]);
  if (from > to) std::ranges::reverse(result);
  return result;
}

std::vector<std::pair<std::int32_t, std::int32_t>> WaypointRoutes::tour_legs() const {
  std::vector<std::pair<std::int32_t, std::int32_t>> legs;
  for (std::size_t k = 1; k < tour.size(); ++k) legs.emplace_back(tour[k - 1], tour[k]);
  if (closed_tour && !legs.empty()) legs.emplace_back(tour.back(), tour.front());
  return legs;
}

}  // namespace prm
