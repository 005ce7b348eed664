#include "kernels/lanes/floor.hpp"

#include <algorithm>

#include "kernels/base/distance_transform.hpp"
#include "kernels/collision/segment_gap.hpp"

namespace prm::lanes {

Floor::Floor(const LaneSite& site, const Monitor& monitor)
    : site_(site), monitor_(monitor), width_(extent().nx + 2), free_(size()) {
  for (std::int32_t y = 0; y < extent().ny; ++y) {
    monitor.check();
    for (std::int32_t x = 0; x < extent().nx; ++x) {
      free_[spot({x, y})] = site.blocked.test({x, y}) ? 0 : 1;
    }
  }
  depths_m_ = measure_depths();
}

double Floor::dot(Spot from, Spot a, Spot b) const {
  const Cell u = cell(a) - cell(from);
  const Cell v = cell(b) - cell(from);
  const Point side = resolution();
  return 1.0 * u.x * v.x * side.x * side.x + 1.0 * u.y * v.y * side.y * side.y;
}

Spot Floor::between(Spot a, Spot b, double share) const {
  const Cell way = cell(b) - cell(a);
  return a + std::llround(way.y * share) * width_ + std::llround(way.x * share);
}

Spot Floor::nearest(Vec place) const {
  const auto index = [](double cells, std::int32_t count) {
    return static_cast<std::int32_t>(std::clamp(std::round(cells), 0.0, count - 1.0));
  };
  return spot(
      {index(place.x / resolution().x, extent().nx), index(place.y / resolution().y, extent().ny)});
}

double Floor::gap_m(Spot spot, Edge edge) const {
  return std::sqrt(squared_gap(place(spot), place(edge.first), place(edge.second)));
}

double Floor::room_m(Spot a, Spot b) const {
  const Cell way = cell(b) - cell(a);
  const int count = std::max(std::abs(way.x), std::abs(way.y));
  double least = room_m(b);
  for (int i = 0; i < count; ++i) least = std::min(least, room_m(between(a, b, 1.0 * i / count)));
  return least;
}

std::vector<float> Floor::measure_depths() const {
  std::vector<float> depths(size());
  for (Spot at = width_; at < size(); ++at) {
    if (free_[at] != 0) depths[at] = depths[at - width_] + 1;
  }
  for (Spot at = size() - width_ - 1; at >= 0; --at) {
    depths[at] = std::min(depths[at], depths[at + width_] + 1);
  }

  const double aspect = resolution().y / resolution().x;
  for (Spot row = 0; row < size(); row += width_) {
    monitor_.check();
    transform_row(
        static_cast<int>(width_), [&](int x) { return depths[row + x] * aspect; },
        [&](int x, double cells) { depths[row + x] = static_cast<float>(cells * resolution().x); });
  }
  return depths;
}

}  // namespace prm::lanes
