#include "io/render/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace prm {

std::vector<Spot> spread_out(std::span<const Spot> places, double radius, const Canvas& canvas) {
  std::vector<Spot> taken;
  const auto take = [&](Spot at) {
    const auto overlaps = [&](Spot other) {
      const Spot way{other.x - at.x, other.y - at.y};
      return way.x * way.x + way.y * way.y < 4 * radius * radius;
    };
    if (std::ranges::any_of(taken, overlaps)) return false;
    taken.push_back(at);
    return true;
  };
  const auto take_near = [&](Spot place) {
    // The rings lie a little more than a disc apart, which leaves room for a line to be seen.
    const double pitch = 2.3 * radius;
    for (int ring = 1; ring * pitch < canvas.width() + canvas.height(); ++ring) {
      for (int step = 0; step < 6 * ring; ++step) {
        const double angle = std::numbers::pi * step / (3 * ring);
        const Spot at{place.x + ring * pitch * std::cos(angle),
                      place.y + ring * pitch * std::sin(angle)};
        const double room = std::min({at.x, at.y, canvas.width() - at.x, canvas.height() - at.y});
        if (room >= radius && take(at)) return at;
      }
    }
    return place;
  };

  // Those that can stay go first, so that none is driven from its place by one that has moved.
  std::vector<std::size_t> hidden;
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!take(places[k])) hidden.push_back(k);
  }
  std::vector<Spot> discs(places.begin(), places.end());
  for (const std::size_t k : hidden) discs[k] = take_near(places[k]);
  return discs;
}

}  // namespace prm
