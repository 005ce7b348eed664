#include "io/render/scene/profiles.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/model/ground.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

constexpr int kCellsAround = 3;

/// The line in so many pieces of equal length.
std::vector<Polyline> cut_up(const Polyline& line, int stretches) {
  const double stretch_m = length_of(line) / stretches;
  std::vector<Polyline> pieces;
  auto next = line.begin() + 1;
  while (std::ssize(pieces) < stretches) {
    Polyline piece{pieces.empty() ? line.front() : pieces.back().back()};
    for (double left_m = stretch_m; next != line.end(); ++next) {
      const double way_m = norm(*next - piece.back());
      if (way_m > left_m) {
        piece.push_back(between(piece.back(), *next, left_m / way_m));
        break;
      }
      piece.push_back(*next);
      left_m -= way_m;
    }
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

/// The ends of so many stretches of equal length.
std::vector<Point> stations_on(std::span<const Point> route, int stretches) {
  Polyline line;
  for (const auto [x, y, z] : route) line.push_back({x, y, z});
  std::vector<Point> stations{route.front()};
  for (const Polyline& piece : cut_up(line, stretches))
    stations.push_back({piece.back().x, piece.back().y, piece.back().z});
  return stations;
}

}  // namespace

std::vector<double> clearance_profile(const FreeSpace& space, std::span<const Point> route,
                                      int stretches) {
  std::vector<double> profile;
  for (const Polyline& piece : cut_up(space.from_world(route), stretches))
    profile.push_back(space.clearance_m(piece));
  return profile;
}

std::vector<double> ground_profile(const Map& map, std::span<const Point> route, int stretches) {
  std::vector<double> profile;
  if (map.extent().nz == 1) return profile;
  for (const Point at : stations_on(route, stretches))
    profile.push_back(ground_under(map, at).value_or(NAN));
  return profile;
}

void mark_cells_near(std::span<const Point> route, double reach_m, const Geometry& geometry,
                     BitGrid& cells) {
  if (route.empty()) return;
  const Point side = geometry.resolution();
  const auto reach = [&](double side_m) {
    return static_cast<int>(std::min(reach_m / side_m, 1e6)) + kCellsAround;
  };
  const double step_m = reach_m / 2 + std::min({side.x, side.y, side.z});
  for (const Point at : stations_on(route, static_cast<int>(length_of(route) / step_m) + 1)) {
    const std::optional<Cell> cell = geometry.locate(at, cells.extent());
    if (!cell) continue;
    const auto [low, high] =
        grown({*cell, *cell}, {reach(side.x), reach(side.y), reach(side.z)}, cells.extent());
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) cells.set_run({low.x, y, z}, high.x + 1);
    }
  }
}

}  // namespace prm
