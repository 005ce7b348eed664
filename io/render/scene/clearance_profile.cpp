#include "io/render/scene/clearance_profile.hpp"

#include "kernels/trajectory/polyline.hpp"

namespace prm {

std::vector<double> clearance_profile(const FreeSpace& space, std::span<const Point> route,
                                      int stretches) {
  const Polyline line = space.from_world(route);
  const double stretch_m = length_of(route) / stretches;
  std::vector<double> profile;
  Polyline stretch{line.front()};
  auto next = line.begin() + 1;
  while (std::ssize(profile) < stretches) {
    for (double left_m = stretch_m; next != line.end(); ++next) {
      const double way_m = norm(*next - stretch.back());
      if (way_m > left_m) {
        stretch.push_back(between(stretch.back(), *next, left_m / way_m));
        break;
      }
      stretch.push_back(*next);
      left_m -= way_m;
    }
    profile.push_back(space.clearance_m(stretch));
    stretch = {stretch.back()};
  }
  return profile;
}

}  // namespace prm
