#include "kernels/update/map_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/update/regions.hpp"

namespace prm {
namespace {

/// In cells: a box that ends this near to a cell's side ends on it.
constexpr double kOnSide = 1e-6;
/// In cells: maps whose corners lie this near differ only in how their files round numbers.
constexpr double kSamePlace = 1e-2;

struct Interval {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

std::string describe_geometry(const Map& map) {
  const auto [nx, ny, nz] = map.extent();
  const Point side = map.geometry.resolution();
  const Point origin = map.geometry.origin();
  return fmt::format("{} x {} x {} cells of {} x {} x {} m from ({}, {}, {}) with yaw {}", nx, ny,
                     nz, side.x, side.y, side.z, origin.x, origin.y, origin.z, map.geometry.yaw());
}

bool have_same_geometry(const Map& a, const Map& b) {
  const auto lies_alike = [&](int x, int y, int z) {
    const Point corner{1.0 * x, 1.0 * y, 1.0 * z};
    return distance(corner, b.geometry.to_cells(a.geometry.to_world(corner))) <= kSamePlace;
  };
  const auto [nx, ny, nz] = a.extent();
  return a.extent() == b.extent() && lies_alike(0, 0, 0) && lies_alike(nx, 0, 0) &&
         lies_alike(0, ny, nz);
}

/// The part of the box that lies in the grid, if any.
std::optional<CellBox> clipped(const CellBox& box, Extent extent) {
  const Extent size = extent_of(box);
  if (std::min({size.nx, size.ny, size.nz}) < 1 || !overlap(box, all_of(extent))) return {};
  return grown(box, {}, extent);
}

/// The cells that the box overlaps when seen along the map's own axes.
std::optional<CellBox> cells_around(const WorldBox& box, const Map& map) {
  Interval x;
  Interval y;
  Interval z;
  const auto [a, b] = box;
  for (const Point corner : {a, b, Point{a.x, b.y, a.z}, Point{b.x, a.y, a.z}}) {
    const Point at = map.geometry.to_cells(corner);
    x.include(at.x);
    y.include(at.y);
    z.include(at.z);
  }
  const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -1e9, 1e9)); };
  const auto first = [&](Interval i) { return whole(std::floor(i.low + kOnSide)); };
  const auto last = [&](Interval i) { return whole(std::ceil(i.high - kOnSide)) - 1; };
  return clipped({{first(x), first(y), first(z)}, {last(x), last(y), last(z)}}, map.extent());
}

/// And along the world's, which decides the rest where the map is turned.
bool overlaps_in_world(const WorldBox& box, Cell cell, const Geometry& geometry) {
  Interval x;
  Interval y;
  for (const double along_x : {kOnSide, 1 - kOnSide}) {
    for (const double along_y : {kOnSide, 1 - kOnSide}) {
      const Point corner = geometry.to_world({cell.x + along_x, cell.y + along_y, 0});
      x.include(corner.x);
      y.include(corner.y);
    }
  }
  return x.low <= std::max(box.a.x, box.b.x) && x.high >= std::min(box.a.x, box.b.x) &&
         y.low <= std::max(box.a.y, box.b.y) && y.high >= std::min(box.a.y, box.b.y);
}

std::optional<CellBox> fill(const WorldBox& box, bool occupied, Map& map, const Monitor& monitor) {
  const std::optional<CellBox> around = cells_around(box, map);
  if (!around) return {};
  bool any = false;
  for (int y = around->low.y; y <= around->high.y; ++y) {
    monitor.check();
    for (int x = around->low.x; x <= around->high.x; ++x) {
      if (map.geometry.yaw() != 0 && !overlaps_in_world(box, {x, y}, map.geometry)) continue;
      any = true;
      for (Cell cell{x, y, around->low.z}; cell.z <= around->high.z; ++cell.z) {
        occupied ? map.occupied.set(cell) : map.occupied.reset(cell);
        map.unknown.reset(cell);
      }
    }
  }
  return any ? around : std::nullopt;
}

}  // namespace

std::vector<CellBox> MapChange::apply_to(Map& target, const Monitor& monitor) const {
  std::vector<CellBox> touched;
  const auto copy = [&](const Map& cells, Cell first) {
    const CellBox whole{first, first + all_of(cells.extent()).high};
    const std::optional<CellBox> box = clipped(whole, target.extent());
    if (!box) return monitor.warn("a patch lies outside the map, and changes nothing");
    paste(cells.occupied, first, *box, target.occupied);
    paste(cells.unknown, first, *box, target.unknown);
    touched.push_back(*box);
  };
  if (map && !have_same_geometry(*map, target)) {
    throw Error(Failure::kInput,
                fmt::format("{} has {}, and the roadmap's map has {}; read it with the options of "
                            "the build, or build again",
                            map_name, describe_geometry(*map), describe_geometry(target)));
  }
  if (map) copy(*map, {});
  if (map && map->surface) target.surface = map->surface;
  for (const Patch& patch : patches) copy(patch.cells, patch.first);
  for (const bool occupied : {false, true}) {
    for (const WorldBox& box : occupied ? block : free) {
      if (const std::optional<CellBox> cells = fill(box, occupied, target, monitor)) {
        touched.push_back(*cells);
        continue;
      }
      monitor.warn(fmt::format(
          "the box from ({}, {}) to ({}, {}) overlaps no cell of the map, and changes nothing",
          box.a.x, box.a.y, box.b.x, box.b.y));
    }
  }
  return touched;
}

}  // namespace prm
