#include "kernels/model/ground.hpp"

#include <cmath>
#include <limits>

namespace prm {

double ground_z(const Map& map, Cell column) {
  constexpr double kNotKnown = std::numeric_limits<double>::quiet_NaN();
  const Extent extent = map.extent();
  if (extent.nz == 1) return kNotKnown;
  if (map.surface) return map.surface->ground_z[extent.index({column.x, column.y, 0})];

  // A scan leaves unknown cells under the ground, and sometimes over it. The last occupied cell of
  // the stack is then the ground.
  std::int32_t occupied_layers = 0;
  for (column.z = 0; column.z < extent.nz; ++column.z) {
    if (map.occupied.test(column)) {
      occupied_layers = column.z + 1;
    } else if (!map.unknown.test(column)) {
      break;
    }
  }
  if (occupied_layers == 0 && column.z == extent.nz) return kNotKnown;
  return map.geometry.to_world({0, 0, 1.0 * (occupied_layers > 0 ? occupied_layers : column.z)}).z;
}

std::vector<double> ground_heights(const Map& map) {
  const Extent columns{map.extent().nx, map.extent().ny, 1};
  std::vector<double> heights(columns.cells());
  for (std::int64_t i = 0; i < columns.cells(); ++i) heights[i] = ground_z(map, columns.cell(i));
  return heights;
}

std::optional<double> ground_under(const Map& map, Point point) {
  const std::optional<Cell> column = column_under(map, point);
  if (!column) return std::nullopt;
  const double z = ground_z(map, *column);
  return std::isnan(z) ? std::nullopt : std::optional(z);
}

std::optional<Cell> column_under(const Map& map, Point point) {
  return map.locate({point.x, point.y, map.geometry.centre({}).z});
}

}  // namespace prm
