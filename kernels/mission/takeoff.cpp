#include "kernels/mission/takeoff.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/model/cell_box.hpp"
#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// PX4 has refused a take-off of less than its acceptance radius, by default 2 m, and 1 m more.
constexpr double kTakeoffM = 3;
/// How far a height that someone measured may be off.
constexpr double kMeasuringM = 0.5;
/// How far the ground may dip unseen within a column, as a share of the column's width.
constexpr double kUnevenness = 0.3;
/// What stands higher above the ground's slope is an obstacle.
constexpr double kStandingM = 1;
/// No steeper rise counts as the ground's slope.
constexpr double kSteepest = 1;
/// The rounding of a survey's heights, which are floats, and of points in degrees.
constexpr double kSameHeightM = 2e-3;

constexpr Cell kSides[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

/// Along one axis, from a coordinate to a cell, both in cells.
double gap_to(double at, std::int32_t cell) {
  return std::max({cell - at, at - (cell + 1), 0.0});
}

/// The layer that holds the world z, or the nearest one.
std::int32_t layer_at(double z, const Map& map) {
  const double layer = map.geometry.to_cells({0, 0, z + kSameHeightM}).z;
  return static_cast<std::int32_t>(std::clamp<double>(layer, 0, map.extent().nz - 1));
}

/// The layer that rests on the occupied cells which the cell is in or above, or else on the floor.
std::int32_t layer_on_stack(Cell cell, const Map& map) {
  while (cell.z < map.extent().nz && map.occupied.test(cell)) ++cell.z;
  while (cell.z > 0 && !map.occupied.test({cell.x, cell.y, cell.z - 1})) --cell.z;
  return cell.z;
}

/// NaN on a map without a survey's heights.
double top_of(Cell column, const Map& map) {
  return map.surface ? map.surface->top_z[map.extent().index({column.x, column.y})] : NAN;
}

}  // namespace

std::optional<Pad> Pad::at(Point point, const Map& map, const RobotModel& robot) {
  if (!std::isfinite(point.z) || !ground_under(map, point)) return std::nullopt;
  return Pad(point, *column_under(map, point), map, robot);
}

Pad::Pad(Point point, Cell cell, const Map& map, const RobotModel& robot)
    : map_(map), robot_(robot), point_(point), cell_(cell), level_z_(ground_z(map, cell)) {
  const Point side = map.geometry.resolution();
  const auto reach = [&](double side_m) {
    return static_cast<int>(std::min(robot.robot_radius_m / side_m + 1, 1e6));
  };
  reach_ = {reach(side.x), reach(side.y)};

  const double roof_z =
      map.surface ? top_of(cell, map)
                  : floor_of(layer_on_stack({cell.x, cell.y, layer_at(point.z, map)}, map));
  is_on_top_ = point.z <= roof_z + kMeasuringM && roof_z - point.z < point.z - level_z_;
  if (is_on_top_) level_z_ = roof_z;
  cell_.z = layer_at(level_z_, map);
  rounding_m_ = map.surface ? 0 : side.z;

  std::ranges::transform(kSides, rises_m_.begin(), [&](Cell step) { return rise_towards(step); });
  tilt_m_ = std::max(std::abs(rises_m_[0]), std::abs(rises_m_[1])) +
            std::max(std::abs(rises_m_[2]), std::abs(rises_m_[3]));

  lowest_z_ = std::max(level_z_ - rounding_m_, std::min(level_z_, floor_of(0)));
  highest_z_ = level_z_;
  if (!map.surface) return;
  // A cloud gives each column its lowest ground, and a raster or a mesh its highest.
  highest_z_ = std::fmin(level_z_ + tilt_m_, top_of(cell, map));
  const auto [low, high] = grown({cell, cell}, {1, 1}, map.extent());
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) lowest_z_ = std::fmin(lowest_z_, level_of({x, y}));
  }
}

double Pad::floor_of(std::int32_t layer) const {
  return map_.geometry.to_world({0, 0, 1.0 * layer}).z;
}

double Pad::level_of(Cell column) const {
  if (!map_.extent().contains({column.x, column.y})) return NAN;
  if (!is_on_top_) return ground_z(map_, column);
  return map_.surface ? top_of(column, map_)
                      : floor_of(layer_on_stack({column.x, column.y, cell_.z}, map_));
}

double Pad::rise_towards(Cell step) const {
  const Point side = map_.geometry.resolution();
  const double steepest_m = kSteepest * (step.x != 0 ? side.x : side.y);
  const double wall_m = std::max({steepest_m, kStandingM, rounding_m_}) + kSameHeightM;
  const auto [low, high] = grown({cell_, cell_}, reach_, map_.extent());
  double sum_m = 0;
  std::int64_t steps = 0;
  for (Cell from{0, low.y}; from.y <= high.y; ++from.y) {
    for (from.x = low.x; from.x <= high.x; ++from.x) {
      if ((from.x - cell_.x) * step.x + (from.y - cell_.y) * step.y < 0) continue;
      const double rise_m = level_of(from + step) - level_of(from);
      if (!(std::abs(rise_m) <= wall_m)) continue;
      sum_m += rise_m;
      ++steps;
    }
  }
  return steps == 0 ? 0 : std::clamp(sum_m / static_cast<double>(steps), -steepest_m, steepest_m);
}

bool Pad::is_buried() const {
  // A cell is occupied up to its highest point, which on a slope is well above the pad.
  const double unseen_m = kUnevenness * map_.geometry.resolution().x + (map_.surface ? 0 : tilt_m_);
  return point_.z < lowest_z_ - unseen_m - kMeasuringM;
}

bool Pad::is_on_ground() const {
  return !is_buried() && point_.z <= highest_z_ + kMeasuringM + kSameHeightM;
}

bool Pad::is_near_ground() const {
  const double margin_m = robot_.vertical_radius_m.value_or(robot_.robot_radius_m);
  return is_on_ground() ||
         (!is_buried() && point_.z < highest_z_ + margin_m + 2 * map_.geometry.resolution().z);
}

double Pad::ceiling_z() const {
  const Point side = map_.geometry.resolution();
  const Point in_cells = map_.geometry.to_cells(point_);
  // A column that holds both the pad and the edge of a roof has the roof's level.
  const double base_z = std::min(level_z_, point_.z + rounding_m_ + tilt_m_ + kUnevenness * side.x);
  const auto rise_m = [&](int axis, int columns) {
    return rises_m_[2 * axis + int{columns > 0}] * std::abs(columns);
  };
  double ceiling_z = floor_of(map_.extent().nz);
  const auto [low, high] = grown({cell_, cell_}, reach_, map_.extent());
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const double away_m =
          distance({}, {gap_to(in_cells.x, x) * side.x, gap_to(in_cells.y, y) * side.y});
      if (away_m >= robot_.robot_radius_m && (x != cell_.x || y != cell_.y)) continue;
      const double above_m = rise_m(0, x - cell_.x) + rise_m(1, y - cell_.y) + tilt_m_ +
                             std::max(kStandingM, rounding_m_);
      // What stays as low as the pad is never in the way, however the ground falls beyond it.
      const double allowed_z = base_z + std::max(above_m, kMeasuringM) + kSameHeightM;
      ceiling_z = std::min(ceiling_z, ceiling_over({x, y, layer_at(base_z, map_)}, allowed_z));
    }
  }
  return ceiling_z;
}

double Pad::ceiling_over(Cell column, double allowed_z) const {
  // The cell that holds a survey's top is filled only up to that.
  const double top_z = top_of(column, map_);
  for (Cell cell = column; cell.z < map_.extent().nz; ++cell.z) {
    const double floor_z = floor_of(cell.z);
    const bool is_occupied = map_.occupied.test(cell);
    const bool is_solid = is_occupied || (!robot_.unknown_is_free && map_.unknown.test(cell));
    const double filled_z = is_occupied && top_z >= floor_z - kSameHeightM
                                ? std::min(top_z, floor_of(cell.z + 1))
                                : floor_of(cell.z + 1);
    if (map_.in_zone(cell) || (is_solid && filled_z > allowed_z)) return floor_z;
  }
  return floor_of(map_.extent().nz);
}

std::optional<Point> Pad::top_of_climb(const IsUsable& is_usable) const {
  const double most_z = ceiling_z();
  std::optional<Point> top;
  for (std::int32_t layer = cell_.z; layer < map_.extent().nz; ++layer) {
    const Point next{point_.x, point_.y, map_.geometry.centre({0, 0, layer}).z};
    if (next.z > most_z || (top && top->z >= point_.z + kTakeoffM)) break;
    if (next.z > point_.z && is_usable(next)) top = next;
  }
  return top;
}

bool has_flights(const Map& map, const RobotModel& robot) {
  return map.extent().nz > 1 && (map.georeference || robot.above_ground.is_bounded());
}

Point lifted_end(Point end, const Map& map, const RobotModel& robot,
                 const Pad::IsUsable& is_usable) {
  if (!map.waypoints.empty() && map.waypoints.front().ground_z) {
    const Waypoint& home = map.waypoints.front();
    if (distance(end, {home.position.x, home.position.y, *home.ground_z}) <= kSameHeightM)
      return home.position;
  }
  const std::optional<Pad> pad = Pad::at(end, map, robot);
  return pad && pad->is_on_ground() ? pad->top_of_climb(is_usable).value_or(end) : end;
}

}  // namespace prm
