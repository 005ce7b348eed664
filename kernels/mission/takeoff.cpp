#include "kernels/mission/takeoff.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/model/cell_box.hpp"

namespace prm {
namespace {

/// PX4 has refused a take-off of less than its acceptance radius, by default 2 m, and 1 m more.
constexpr double kTakeoffM = 3;
/// How far a height that someone measured may be off.
constexpr double kMeasuringM = 0.5;
/// The steepest that the ground around a pad may rise, beyond a step of one cell.
constexpr double kGroundSlope = 0.3;

/// Along one axis, from a coordinate to a cell, both in cells.
double gap_to(double at, std::int32_t cell) {
  return std::max({cell - at, at - (cell + 1), 0.0});
}

}  // namespace

std::optional<Pad> Pad::at(Point point, const Map& map, const RobotModel& robot) {
  // A point on the map's floor may be rounded to just below it.
  const double z = std::max(point.z, map.geometry.origin().z);
  const std::optional<Cell> cell = map.locate({point.x, point.y, z});
  if (!cell) return std::nullopt;
  return Pad(point, *cell, map, robot);
}

Pad::Pad(Point point, Cell cell, const Map& map, const RobotModel& robot)
    : map_(map), point_(point), margin_m_(robot.vertical_radius_m.value_or(robot.robot_radius_m)) {
  const std::int32_t nz = map.extent().nz;
  while (cell.z < nz && map.occupied.test(cell)) ++cell.z;
  while (cell.z > 0 && !map.occupied.test({cell.x, cell.y, cell.z - 1})) --cell.z;
  surface_z_ = floor_of(cell.z);
  ceiling_z_ = floor_of(nz);

  const Point side = map.geometry.resolution();
  const Point in_cells = map.geometry.to_cells(point);
  const double radius_m = robot.robot_radius_m;
  const auto reach = [&](double side_m) {
    return static_cast<int>(std::min(radius_m / side_m + 1, 1e6));
  };
  const auto [low, high] = grown({cell, cell}, {reach(side.x), reach(side.y)}, map.extent());
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const double away_m =
          distance({}, {gap_to(in_cells.x, x) * side.x, gap_to(in_cells.y, y) * side.y});
      const bool is_own = x == cell.x && y == cell.y;
      if (!is_own && away_m >= radius_m) continue;
      lower_ceiling({x, y, cell.z}, is_own ? 0 : side.z + kGroundSlope * away_m,
                    robot.unknown_is_free);
    }
  }
}

double Pad::floor_of(std::int32_t layer) const {
  return map_.geometry.to_world({0, 0, 1.0 * layer}).z;
}

void Pad::lower_ceiling(Cell lowest, double ground_m, bool unknown_is_free) {
  const double layer_m = map_.geometry.resolution().z;
  for (Cell cell = lowest; cell.z < map_.extent().nz; ++cell.z) {
    const bool is_solid = map_.occupied.test(cell) || (!unknown_is_free && map_.unknown.test(cell));
    const bool is_ground = (cell.z + 1 - lowest.z) * layer_m <= ground_m;
    if (map_.in_zone(cell) || (is_solid && !is_ground)) {
      ceiling_z_ = std::min(ceiling_z_, floor_of(cell.z));
      return;
    }
  }
}

bool Pad::is_on_ground() const {
  // A cell is occupied up to its highest point, which on a slope is well above the pad.
  const Point side = map_.geometry.resolution();
  const double above_m = point_.z - surface_z_;
  return -above_m <= side.z + kGroundSlope * side.x + kMeasuringM &&
         above_m <= std::max(side.z, kMeasuringM);
}

bool Pad::is_near_ground() const {
  const double above_m = point_.z - surface_z_;
  return is_on_ground() || (above_m > 0 && above_m < margin_m_ + map_.geometry.resolution().z);
}

std::optional<Point> Pad::top_of_climb(const std::function<bool(Point)>& is_usable) const {
  std::optional<Point> top;
  for (std::int32_t layer = 0; layer < map_.extent().nz; ++layer) {
    const Point next{point_.x, point_.y, map_.geometry.centre({0, 0, layer}).z};
    if (!is_clear_up_to(next.z) || (top && top->z >= point_.z + kTakeoffM)) break;
    if (next.z > point_.z && is_usable(next)) top = next;
  }
  return top;
}

}  // namespace prm
