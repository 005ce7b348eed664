#include "kernels/planning/snap.hpp"

#include <utility>
#include <vector>

#include "kernels/base/bits.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/corners/path.hpp"

namespace prm {
namespace {

/// The free cells of one word that share a face with a blocked cell. The nearest is among them.
std::uint64_t free_beside_blocked(BitGridView blocked, Cell first) {
  const auto word_at = [&](Cell offset) {
    const Cell cell = first + offset;
    return blocked.extent.contains(cell) ? blocked.words[blocked.word_index(cell)] : 0;
  };
  const std::uint64_t here = word_at({});
  const std::uint64_t beside = here << 1 | here >> 1 | word_at({-64, 0, 0}) >> 63 |
                               word_at({64, 0, 0}) << 63 | word_at({0, -1, 0}) |
                               word_at({0, 1, 0}) | word_at({0, 0, -1}) | word_at({0, 0, 1});
  return beside & ~here & blocked.cells_in_word(first.x / 64);
}

CellBox cells_around(const Map& map, Cell centre, double radius_m) {
  const auto cells = [&](double cell_m, std::int32_t size) {
    return static_cast<std::int32_t>(std::min<double>(radius_m / cell_m + 1, size));
  };
  const Extent extent = map.extent();
  const Point cell_m = map.geometry.resolution();
  const Cell reach{cells(cell_m.x, extent.nx), cells(cell_m.y, extent.ny),
                   cells(cell_m.z, extent.nz)};
  return grown({centre, centre}, reach, extent);
}

/// The nearest cell within reach that is free in this grid and acceptable.
template <class Accept>
std::optional<Cell> nearest_free(const Map& map, const BitGrid& blocked, Point point,
                                 double reach_m, const Monitor& monitor, Accept accept) {
  const Extent extent = map.extent();
  const Cell home = *map.locate(point);
  const PathMetric metric{map.geometry.resolution()};
  // A cell at exactly the reach counts, whatever the rounding.
  const double limit_m =
      std::min(reach_m * (1 + 1e-9), metric({}, {extent.nx, extent.ny, extent.nz}));

  // Shells of doubling radius, so that the work follows the distance found and not the reach.
  double outer_m = 0;
  while (outer_m < limit_m) {
    const double inner_m = outer_m;
    outer_m = std::min(std::max(2 * outer_m, 4 * metric.cell_m.x), limit_m);
    const CellBox box = cells_around(map, home, outer_m);
    std::vector<std::pair<double, std::int64_t>> shell;
    for (int z = box.low.z; z <= box.high.z; ++z) {
      for (int y = box.low.y; y <= box.high.y; ++y) {
        monitor.check();
        for (int x = box.low.x / 64 * 64; x <= box.high.x; x += 64) {
          for_each_bit(free_beside_blocked(blocked.view(), {x, y, z}), [&](int bit) {
            const Cell cell{x + bit, y, z};
            const double away_m = distance(point, map.geometry.centre(cell));
            if (away_m > inner_m && away_m <= outer_m)
              shell.emplace_back(away_m, extent.index(cell));
          });
        }
      }
    }
    std::ranges::sort(shell);
    for (const auto& [away_m, index] : shell) {
      monitor.check();
      if (accept(extent.cell(index))) return extent.cell(index);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cell> snap_to_free_cell(const Map& map, const BitGrid& blocked, Point point,
                                      double reach_m, const Monitor& monitor) {
  const Cell home = *map.locate(point);
  const auto away_m = [&](Cell cell) { return distance(point, map.geometry.centre(cell)); };
  if (!blocked.test(home))
    return away_m(home) <= reach_m * (1 + 1e-9) ? std::optional(home) : std::nullopt;
  double depth_m = 0;
  if (map.occupied.test(home)) {
    const auto exit =
        nearest_free(map, map.occupied, point, reach_m, monitor, [](Cell) { return true; });
    if (!exit) return std::nullopt;
    // A slanting way out touches cells a little further off than the nearest exit.
    depth_m = away_m(*exit) + distance({}, map.geometry.resolution()) / 2;
  }
  return nearest_free(map, blocked, point, reach_m, monitor, [&](Cell to) {
    return !plain_walk_collides(home, to, [&, outside = false](Cell cell) mutable {
      if (map.in_zone(cell) && !map.in_zone(home)) return true;
      if (map.occupied.test(cell)) return outside || away_m(cell) > depth_m;
      outside = true;
      return false;
    });
  });
}

}  // namespace prm
