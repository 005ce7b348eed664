#include "kernels/model/speed_zones.hpp"

#include <cmath>
#include <set>
#include <tuple>

namespace prm {
namespace {

/// In cells. A segment along the side of a column touches it, whichever way rounding falls.
constexpr double kTouchingColumn = 1e-6;

/// Where a limit begins or ends along a row.
struct LimitChange {
  std::int32_t y;
  std::int32_t x;
  bool begins;
  float limit;
};

/// `std::partition_point` for a point that is most likely near the start.
template <class Iterator, class IsBefore>
Iterator gallop(Iterator first, Iterator last, IsBefore is_before) {
  std::ptrdiff_t step = 1;
  for (; step < last - first && is_before(first[step]); step *= 2) first += step;
  return std::partition_point(first, first + std::min(step, last - first), is_before);
}

}  // namespace

float speed_limit_along(const Map& map, Point a, Point b) {
  if (!has_speed_zones(map)) return 0;
  a = map.geometry.to_cells(a);
  b = map.geometry.to_cells(b);
  if (std::tie(b.y, b.x) < std::tie(a.y, a.x)) std::swap(a, b);
  const auto x_at = [&](double y) {
    return y <= a.y ? a.x : y >= b.y ? b.x : a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
  };

  float limit = 0;
  const auto end = map.speed_zones.end();
  auto run = std::ranges::partition_point(
      map.speed_zones, [&](SpeedRun below) { return below.y + 1 + kTouchingColumn < a.y; });
  while (run != end && run->y - kTouchingColumn <= b.y) {
    const std::int32_t y = run->y;
    const double below = x_at(y - kTouchingColumn);
    const double above = x_at(y + 1 + kTouchingColumn);
    const double left = std::min(below, above);
    const double right = std::max(below, above);
    run =
        gallop(run, end, [&](SpeedRun r) { return r.y == y && r.end_x + kTouchingColumn < left; });
    for (; run != end && run->y == y && run->first_x - kTouchingColumn <= right; ++run)
      limit = lower_limit(limit, run->limit);
    run = gallop(run, end, [&](SpeedRun r) { return r.y == y; });
  }
  return limit;
}

std::vector<SpeedRun> merge_speed_runs(std::vector<SpeedRun> runs) {
  std::vector<LimitChange> changes;
  for (const auto [y, first_x, end_x, limit] : runs) {
    if (first_x < end_x)
      changes.insert(changes.end(), {{y, first_x, true, limit}, {y, end_x, false, limit}});
  }
  std::ranges::sort(changes, {}, [](const LimitChange& at) { return std::pair(at.y, at.x); });

  runs.clear();
  std::multiset<float> in_force;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto [y, x, begins, limit] = changes[i];
    begins ? in_force.insert(limit) : in_force.erase(in_force.find(limit));
    if (in_force.empty() || changes[i + 1].x == x) continue;
    const SpeedRun next{y, x, changes[i + 1].x, *in_force.begin()};
    const bool goes_on = !runs.empty() && runs.back().y == y && runs.back().end_x == x &&
                         runs.back().limit == next.limit;
    if (goes_on) {
      runs.back().end_x = next.end_x;
    } else {
      runs.push_back(next);
    }
  }
  return runs;
}

}  // namespace prm
