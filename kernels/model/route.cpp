#include "kernels/model/route.hpp"

#include <algorithm>

namespace prm {

std::vector<Point> WaypointRoutes::route(std::int32_t from, std::int32_t to) const {
  if (from == to) return {};
  const std::int64_t i = std::min(from, to);
  const std::int64_t j = std::max(from, to);
  const std::int64_t pair = i * std::ssize(nodes) - i * (i + 1) / 2 + (j - i - 1);
  std::vector<Point> result(points.begin() + offsets[pair], points.begin() + offsets[pair + 1]);
  if (from > to) std::ranges::reverse(result);
  return result;
}

}  // namespace prm
