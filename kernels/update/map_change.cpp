#include "kernels/update/map_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/model/occupancy.hpp"
#include "kernels/model/zone.hpp"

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

/// Tests a WorldBox against the cells of one map, by separating axes: the box overlaps a cell
/// unless the two are apart along a side of either.
class BoxOnGrid {
 public:
  BoxOnGrid(const WorldBox& box, const Map& map) : map_(map), along_(box.along) {
    for (const Point corner : {box.a, box.b}) include(corner, u_, v_);
    z_.include(box.a.z);
    z_.include(box.b.z);
    // A box without thickness on the side between two cells is in the upper one, as a point is.
    const Point side = map.geometry.resolution();
    u_.high = std::max(u_.high, u_.low + 3 * kOnSide * std::max(side.x, side.y));
    v_.high = std::max(v_.high, v_.low + 3 * kOnSide * std::max(side.x, side.y));
    z_.high = std::max(z_.high, z_.low + 3 * kOnSide * side.z);
    if (map.extent().nz == 1) z_ = {-HUGE_VAL, HUGE_VAL};
  }

  /// Returns the cells of the box's bounding box along the map's axes, if any lie in the map.
  std::optional<CellBox> cells_around() const {
    Interval x;
    Interval y;
    for (const double u : {u_.low, u_.high}) {
      for (const double v : {v_.low, v_.high}) {
        const Point at =
            map_.geometry.to_cells({u * along_.x - v * along_.y, u * along_.y + v * along_.x});
        x.include(at.x);
        y.include(at.y);
      }
    }
    const Interval z{map_.geometry.to_cells({0, 0, z_.low}).z,
                     map_.geometry.to_cells({0, 0, z_.high}).z};
    const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -1e9, 1e9)); };
    const auto first = [&](Interval i) { return whole(std::floor(i.low + kOnSide)); };
    const auto last = [&](Interval i) { return whole(std::ceil(i.high - kOnSide)) - 1; };
    return clipped({{first(x), first(y), first(z)}, {last(x), last(y), last(z)}}, map_.extent());
  }

  /// Whether the box overlaps these columns of `cells_around()` along its own axes too.
  bool overlaps(const CellBox& columns) const {
    if (map_.geometry.yaw() == 0 && along_.y == 0) return true;
    Interval u;
    Interval v;
    for (const double x : {columns.low.x + kOnSide, columns.high.x + 1 - kOnSide}) {
      for (const double y : {columns.low.y + kOnSide, columns.high.y + 1 - kOnSide}) {
        include(map_.geometry.to_world({x, y, 0}), u, v);
      }
    }
    return u.low <= u_.high && u.high >= u_.low && v.low <= v_.high && v.high >= v_.low;
  }

 private:
  void include(Point at, Interval& u, Interval& v) const {
    u.include(at.x * along_.x + at.y * along_.y);
    v.include(at.y * along_.x - at.x * along_.y);
  }

  const Map& map_;
  Point along_;
  Interval u_;  ///< In metres along the box, across it, and up.
  Interval v_;
  Interval z_;
};

/// Writes the cell only if its value changes, so that a frozen grid otherwise stays frozen.
void assign(Cell cell, bool value, BitGrid& grid) {
  if (grid.test(cell) != value) value ? grid.set(cell) : grid.reset(cell);
}

/// Gives each cell of a box that overlaps the map the Occupancy `value_of(cell)`.
template <class ValueOf>
CellBox fill(const WorldBox& box, const ValueOf& value_of, Map& map, const Monitor& monitor) {
  const BoxOnGrid on_grid(box, map);
  const CellBox around = *on_grid.cells_around();
  for (int y = around.low.y; y <= around.high.y; ++y) {
    monitor.check();
    for (int x = around.low.x; x <= around.high.x; ++x) {
      if (!on_grid.overlaps({{x, y}, {x, y}})) continue;
      for (Cell cell{x, y, around.low.z}; cell.z <= around.high.z; ++cell.z) {
        const Occupancy value = value_of(cell);
        assign(cell, value == Occupancy::kBlocked, map.occupied);
        assign(cell, value == Occupancy::kUnknown, map.unknown);
      }
    }
  }
  return around;
}

std::string describe_miss(const WorldBox& box) {
  const auto corner = [](Point at) {
    return fmt::format("({}, {}{})", at.x, at.y,
                       std::isfinite(at.z) ? fmt::format(", {}", at.z) : "");
  };
  return fmt::format("the box from {} to {} overlaps no cell of the map", corner(box.a),
                     corner(box.b));
}

}  // namespace

bool WorldBox::overlaps(const Map& map) const {
  const BoxOnGrid on_grid(*this, map);
  const std::optional<CellBox> around = on_grid.cells_around();
  return around && on_grid.overlaps(*around);
}

void check_blocks_something(const WorldBox& box, const Map& map) {
  if (box.overlaps(map)) return;
  throw Error(
      Failure::kInput,
      describe_miss(box) + ", so it would block nothing; `prm info` shows where the map lies");
}

std::vector<CellBox> MapChange::apply_to(Map& target, const BuiltCells& built,
                                         const Monitor& monitor) const {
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
  const auto fill_or_warn = [&](const WorldBox& box, const char* verb, const auto& value_of) {
    if (!box.overlaps(target))
      return monitor.warn(fmt::format("{}, and {} nothing", describe_miss(box), verb));
    touched.push_back(fill(box, value_of, target, monitor));
  };
  const auto as_built = [&](Cell cell) {
    if (built.occupied.test(cell)) return Occupancy::kBlocked;
    return built.unknown.test(cell) ? Occupancy::kUnknown : Occupancy::kFree;
  };
  for (const WorldBox& box : restore) fill_or_warn(box, "restores", as_built);
  for (const WorldBox& box : free)
    fill_or_warn(box, "frees", [](Cell) { return Occupancy::kFree; });
  for (const WorldBox& box : block) {
    check_blocks_something(box, target);
    touched.push_back(fill(box, [](Cell) { return Occupancy::kBlocked; }, target, monitor));
  }
  if (target.fixed_keep_out) {
    for (CellBox& box : touched) box = follow_ground(target, box);
  }
  return touched;
}

}  // namespace prm
