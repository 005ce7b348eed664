#include "kernels/collision/ground_band.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/model/ground.hpp"

namespace prm {
namespace {

using Heights = GroundBand::Heights;

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// A small shift, in cells, that puts a place on the side between two columns into the upper one,
/// as Geometry::locate does. Its x and y differ, so that rounding never decides on which side of a
/// corner a diagonal passes.
constexpr Vec kOntoUpperColumn{1e-7, 1.618e-7, 0};

Heights common_to(Heights a, Heights b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

BitGrid cells_not_within(std::span<const Heights> columns, Extent extent, double layer_m) {
  // First only the cells that differ from the one below them are set.
  BitGrid cells(extent);
  const auto layer = [&](double whole) {
    return static_cast<std::int32_t>(std::clamp<double>(whole, 0, extent.nz));
  };
  for (std::int32_t y = 0; y < extent.ny; ++y) {
    for (std::int32_t x = 0; x < extent.nx; ++x) {
      const Heights band = columns[extent.index({x, y})];
      const std::int32_t first = layer(std::ceil(band.low / layer_m));
      const std::int32_t end = layer(std::floor(band.high / layer_m));
      if (first > 0 || first >= end) cells.set({x, y, 0});
      if (first > 0 && first < end) cells.set({x, y, first});
      if (first < end && end < extent.nz) cells.set({x, y, end});
    }
  }
  const std::span words = cells.words();
  const std::size_t per_layer = words.size() / extent.nz;
  for (std::size_t i = per_layer; i < words.size(); ++i) words[i] ^= words[i - per_layer];
  return cells;
}

}  // namespace

/// Tests a segment against ever smaller squares, but only where a larger one leaves doubt.
class GroundBand::Walk {
 public:
  Walk(const GroundBand& band, Vec a, Vec b, double spare_m)
      : levels_(band.levels_), spare_m_(spare_m) {
    const Vec unit{band.cell_m_.x, band.cell_m_.y, 1};
    from_ = a / unit + kOntoUpperColumn;
    way_ = (b - a) / unit;
    reach_ = Vec{std::max(spare_m, 0.0), std::max(spare_m, 0.0), 0} / unit;
  }

  bool stays_in(int level, Cell square) const {
    if (!levels_[level].extent.contains(square)) return true;
    // The segment is over the square between these shares of its length.
    double enters = 0;
    double leaves = 1;
    const double side = 1 << level;
    for (int axis = 0; axis < 2; ++axis) {
      const double corner = (axis == 0 ? square.x : square.y) * side - from_[axis];
      const double near = corner - reach_[axis];
      const double far = corner + side + reach_[axis];
      if (way_[axis] == 0) {
        if (near > 0 || far <= 0) return true;
        continue;
      }
      enters = std::max(enters, (way_[axis] > 0 ? near : far) / way_[axis]);
      leaves = std::min(leaves, (way_[axis] > 0 ? far : near) / way_[axis]);
    }
    if (enters > leaves) return true;

    const Heights band = levels_[level].squares[levels_[level].extent.index(square)];
    const auto [lowest, highest] = std::minmax({way_.z * enters, way_.z * leaves});
    if (from_.z + lowest - spare_m_ >= band.low && from_.z + highest + spare_m_ <= band.high)
      return true;
    if (level == 0) return false;
    for (const Cell quarter : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
      if (!stays_in(level - 1, square + square + quarter)) return false;
    }
    return true;
  }

 private:
  const std::vector<Level>& levels_;
  double spare_m_;
  // In these three, x and y are in cells and z is in metres.
  Vec from_;
  Vec way_;
  Vec reach_;
};

GroundBand::GroundBand(const Map& map, Altitude above_ground) {
  const Point side = map.geometry.resolution();
  cell_m_ = {side.x, side.y, side.z};
  Level columns{{map.extent().nx, map.extent().ny, 1}};
  columns.squares.reserve(columns.extent.cells());
  for (const double world_z : ground_heights(map)) {
    const double ground = world_z - map.geometry.origin().z;
    columns.squares.push_back(std::isnan(ground)
                                  ? Heights{kEndless, -kEndless}
                                  : Heights{ground + above_ground.min_m - Altitude::kRoundingM,
                                            ground + above_ground.max_m + Altitude::kRoundingM});
  }
  other_cells_ = cells_not_within(columns.squares, map.extent(), side.z);
  levels_.push_back(std::move(columns));
  while (levels_.back().squares.size() > 1) levels_.push_back(halved(levels_.back()));
}

GroundBand::Level GroundBand::halved(const Level& fine) {
  Level coarse{{divide_up(fine.extent.nx, 2), divide_up(fine.extent.ny, 2), 1}};
  coarse.squares.assign(coarse.extent.cells(), {-kEndless, kEndless});
  for (std::int32_t y = 0; y < fine.extent.ny; ++y) {
    for (std::int32_t x = 0; x < fine.extent.nx; ++x) {
      Heights& square = coarse.squares[coarse.extent.index({x / 2, y / 2})];
      square = common_to(square, fine.squares[fine.extent.index({x, y})]);
    }
  }
  return coarse;
}

bool GroundBand::holds(Vec a, Vec b, double spare_m) const {
  return Walk(*this, a, b, spare_m).stays_in(static_cast<int>(levels_.size()) - 1, {});
}

Heights GroundBand::heights_near(Vec place, double reach_m) const {
  const auto& [extent, columns] = levels_.front();
  const auto column = [&](int axis, double offset_m, int count) {
    return static_cast<int>(std::clamp((place[axis] + offset_m) / cell_m_[axis], 0.0, count - 1.0));
  };
  Heights common{-kEndless, kEndless};
  for (int y = column(1, -reach_m, extent.ny); y <= column(1, reach_m, extent.ny); ++y) {
    for (int x = column(0, -reach_m, extent.nx); x <= column(0, reach_m, extent.nx); ++x)
      common = common_to(common, columns[extent.index({x, y})]);
  }
  return common;
}

void block_other_heights(BitGrid& grid, const Map& map, const RobotModel& robot) {
  robot.altitude.block_other_layers(grid, map.geometry);
  if (robot.above_ground.is_bounded()) grid |= GroundBand(map, robot.above_ground).other_cells();
}

}  // namespace prm
