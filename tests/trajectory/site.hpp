#pragma once

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "kernels/collision/lattice.hpp"
#include "kernels/planning/map_router.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {

/// A map whose corner is the world's origin, and a robot on it.
struct Site {
  Site(const BitGrid& blocked, Point cell_m, double radius_m, std::optional<double> vertical_m = {})
      : map(scenes::map_of(blocked, {cell_m, {}})),
        robot{false, radius_m, vertical_m},
        space(map, robot) {}

  /// By the reference, with z scaled so that the robot is a ball.
  double distance(std::span<const Vec> line) const {
    const Point cell = map.geometry.resolution();
    const double scale =
        robot.vertical_radius_m ? robot.robot_radius_m / *robot.vertical_radius_m : 1;
    const auto in_cells = [&](Vec p) { return Point{p.x / cell.x, p.y / cell.y, p.z / cell.z}; };
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < line.size(); ++i) {
      least = reference::distance(boxes, {cell.x, cell.y, cell.z * scale}, in_cells(line[i - 1]),
                                  in_cells(line[i]), least);
    }
    return least;
  }
  double distance(Vec a, Vec b) const { return distance(Polyline{a, b}); }
  bool keeps_the_radius(std::span<const Vec> line) const {
    const double least = distance(line);
    return least > 1e-12 && least >= robot.robot_radius_m * (1 - 1e-9);
  }

  /// Every third lies on the lattice of half cells, where the close cases are.
  Vec any_place() {
    const bool round = random() % 3 == 0;
    const auto along = [&](int cells) {
      const double at = static_cast<double>(random() >> 11) * 0x1p-53 * cells;
      return round ? std::floor(2 * at) / 2 : at;
    };
    const Extent extent = map.extent();
    return space.cell_m() *
           Vec{along(extent.nx), along(extent.ny), extent.nz == 1 ? 0.5 : along(extent.nz)};
  }
  Vec legal_place() {
    for (;;) {
      if (const Vec place = any_place(); space.is_legal(place)) return place;
    }
  }

  Map map;
  RobotModel robot;
  FreeSpace space;
  std::vector<Cell> boxes = reference::cells_of(map.occupied);
  std::mt19937_64 random{1};
};

/// The router that users get for the true radius, between places of a site.
class SiteRouter {
 public:
  SiteRouter(const Site& site, ThreadPool& threads)
      : space_(site.space),
        router_(make_ball_robot({space_, Lattice::Spacing::kCentres, threads})->grid(threads, {}),
                nullptr, {}, threads, {}) {}

  /// Empty if there is no route.
  Polyline route(Vec start, Vec goal) const {
    return space_.from_world(
        router_.find({space_.to_world(start), space_.to_world(goal)}, {}).points);
  }

 private:
  FreeSpace space_;
  MapRouter router_;
};

/// A wall one cell thick at that column, with doors from one row up to another.
inline BitGrid wall(Extent extent, int x, std::initializer_list<std::pair<int, int>> doors) {
  BitGrid grid(extent);
  for (int z = 0; z < extent.nz; ++z) {
    for (int y = 0; y < extent.ny; ++y) {
      const auto opens = [y](auto door) { return y >= door.first && y < door.second; };
      if (std::ranges::none_of(doors, opens)) grid.set({x, y, z});
    }
  }
  return grid;
}

/// Scattered obstacles in 2D and 3D, with even and uneven cells, for points, balls and ellipsoids.
inline std::vector<Site> varied_sites() {
  std::vector<Site> sites;
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{70, 36, 1}, Extent{20, 18, 10}}) {
    for (const Point cell : {Point{0.1, 0.1, 0.1}, Point{0.1, 0.23, 0.07}}) {
      for (const double radius : {0.0, 0.03, 0.15, 0.2}) {
        BitGrid blocked = scenes::boxes(extent, 10, 6, ++seed);
        blocked |= scenes::noise(extent, radius < 0.1 ? 0.06 : 0.004, seed);
        sites.emplace_back(blocked, cell, radius,
                           radius == 0.2 ? std::optional(0.08) : std::nullopt);
      }
    }
  }
  return sites;
}

}  // namespace prm
