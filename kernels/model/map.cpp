#include "kernels/model/map.hpp"

#include <algorithm>
#include <bit>

namespace prm {

bool operator==(const Surface& a, const Surface& b) {
  const auto bits = [](float z) { return std::bit_cast<std::uint32_t>(z); };
  return std::ranges::equal(a.ground_z, b.ground_z, {}, bits, bits) &&
         std::ranges::equal(a.top_z, b.top_z, {}, bits, bits);
}

std::int64_t SourceLayout::index(Cell cell, Extent extent) const {
  const std::array size{extent.nx, extent.ny, extent.nz};
  const std::array at{cell.x, cell.y, cell.z};
  std::int64_t result = 0;
  for (const int axis : {axes[2], axes[1], axes[0]}) {
    result = result * size[axis] + (reversed[axis] ? size[axis] - 1 - at[axis] : at[axis]);
  }
  return result;
}

Cell SourceLayout::cell(std::int64_t index, Extent extent) const {
  const std::array size{extent.nx, extent.ny, extent.nz};
  std::array<std::int32_t, 3> at{};
  for (const int axis : axes) {
    const auto along = static_cast<std::int32_t>(index % size[axis]);
    at[axis] = reversed[axis] ? size[axis] - 1 - along : along;
    index /= size[axis];
  }
  return {at[0], at[1], at[2]};
}

void Altitude::block_other_layers(BitGrid& grid, const Geometry& geometry) const {
  const auto [nx, ny, nz] = grid.extent();
  for (std::int32_t z = 0; z < nz; ++z) {
    if (allows(geometry.centre({0, 0, z}).z)) continue;
    for (std::int32_t y = 0; y < ny; ++y) grid.set_run({0, y, z}, nx);
  }
}

void Map::freeze() {
  occupied.freeze();
  unknown.freeze();
  if (keep_out) keep_out->freeze();
  if (fixed_keep_out) fixed_keep_out->freeze();
}

BitGrid obstacles(const Map& map, const RobotModel& robot) {
  BitGrid result = map.occupied;
  if (!robot.unknown_is_free) result |= map.unknown;
  if (map.keep_out) result |= *map.keep_out;
  return result;
}

}  // namespace prm
