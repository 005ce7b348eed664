#include "kernels/collision/sides.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/collision/ball.hpp"

namespace prm {

std::vector<Bounds> side_walls(Extent extent, const RobotModel& robot) {
  if (robot.open_border) return {};
  const Vec far{extent.nx + 1.0, extent.ny + 1.0, extent.nz + 1.0};
  return {{{-1, -1, -1}, {0, far.y, far.z}},
          {{-1, -1, -1}, {far.x, 0, far.z}},
          {{far.x - 1, -1, -1}, far},
          {{-1, far.y - 1, -1}, far}};
}

void block_near_sides(BitGrid& grid, const CellBox& box, const Map& map, const RobotModel& robot) {
  if (robot.open_border) return;
  const auto [nx, ny, nz] = grid.extent();
  const auto cells = [&](double side_m, std::int32_t count) {
    const double whole = std::ceil(robot.robot_radius_m * (1 - Ball::kTolerance) / side_m);
    return static_cast<std::int32_t>(std::min<double>(whole, count));
  };
  const std::int32_t columns = cells(map.geometry.resolution().x, nx);
  const std::int32_t rows = cells(map.geometry.resolution().y, ny);
  for (std::int32_t z = box.low.z; z <= box.high.z; ++z) {
    for (std::int32_t y = box.low.y; y <= box.high.y; ++y) {
      grid.set_run({0, y, z}, y < rows || y >= ny - rows ? nx : columns);
      grid.set_run({nx - columns, y, z}, nx);
    }
  }
}

}  // namespace prm
