#include "kernels/model/map.hpp"

namespace prm {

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

BitGrid obstacles(const Map& map, const RobotModel& robot) {
  BitGrid result = map.occupied;
  if (!robot.unknown_is_free) result |= map.unknown;
  if (map.keep_out) result |= *map.keep_out;
  return result;
}

}  // namespace prm
