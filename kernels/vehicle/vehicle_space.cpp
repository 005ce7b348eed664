#include "kernels/vehicle/vehicle_space.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/base/wide.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// The costs of a turn by one radian and of a change of gear, as shares of the body's reach.
constexpr double kTurnCost = 0.1;
constexpr double kGearCost = 1;
/// The number of yaws that are tried for a place without one.
constexpr int kYawsTried = 72;
/// The most motions that link() tests for collisions, with curves and again without.
constexpr int kMotionsTried = 3;

PRM_WIDE Motion shortest_forwards(const Pose& from, const Pose& to, double radius) {
  return steering::forwards(from, to, radius);
}

VehicleBody body_in_cells(const Map& map, const RobotModel& robot, double cell_m) {
  const Extent extent = map.extent();
  const Point side = map.geometry.resolution();
  if (extent.nz > 1) {
    throw Error(Failure::kInput, fmt::format("a vehicle needs a 2D map, and this one has {} "
                                             "layers; make one with --flatten MIN_Z,MAX_Z",
                                             extent.nz));
  }
  if (std::max(extent.nx * side.x, extent.ny * side.y) / cell_m > limits::kVehicleMapCells) {
    throw Error(Failure::kLimit, fmt::format("the map is past the limit of {} cells a side for a "
                                             "vehicle; give a part of it, or coarser cells",
                                             limits::kVehicleMapCells));
  }
  std::vector<Point> polygon;
  double reach = 0;
  for (const Point corner : robot.vehicle.footprint) {
    reach = std::max(
        reach, distance({}, polygon.emplace_back(Point{corner.x / cell_m, corner.y / cell_m})));
  }
  if (reach + robot.robot_radius_m / cell_m > limits::kFootprintCells ||
      robot.vehicle.turning_radius_m / cell_m > limits::kVehicleMapCells) {
    throw Error(
        Failure::kLimit,
        fmt::format("on cells of {} m, --footprint may reach {:g} m from the pivot, and "
                    "--turning-radius be {:g} m; give both in metres, or use coarser cells",
                    cell_m, limits::kFootprintCells * cell_m, limits::kVehicleMapCells * cell_m));
  }
  return {std::move(polygon), robot.robot_radius_m / cell_m};
}

}  // namespace

VehicleSpace::VehicleSpace(const Map& map, const RobotModel& robot, const CpuExecutor& executor)
    : vehicle_(robot.vehicle),
      geometry_(map.geometry),
      cell_m_(std::min(geometry_.resolution().x, geometry_.resolution().y)),
      turning_radius_(vehicle_.turning_radius_m / cell_m_),
      body_(body_in_cells(map, robot, cell_m_)),
      prices_{vehicle_.forward_only ? HUGE_VAL : vehicle_.reverse_cost, kTurnCost * body_.reach(),
              kGearCost * body_.reach()},
      field_(obstacles(map, robot), geometry_.resolution().x / cell_m_,
             geometry_.resolution().y / cell_m_, executor),
      swept_{field_.view(), body_.view(), {}} {}

bool VehicleSpace::is_valid(Point from, Point to) const {
  return is_free(pose_of(from), forwards(pose_of(from), pose_of(to)));
}

double VehicleSpace::length_m(Point from, Point to) const {
  return forwards(pose_of(from), pose_of(to)).length() * cell_m_;
}

Pose VehicleSpace::pose_of(Point place) const {
  const Point at = geometry_.to_cells(place);
  const Point side = geometry_.resolution();
  return Pose::at(at.x * (side.x / cell_m_), at.y * (side.y / cell_m_),
                  std::remainder(place.z - geometry_.yaw(), kFullTurn));
}

Point VehicleSpace::position_of(const Pose& pose) const {
  const Point side = geometry_.resolution();
  return geometry_.to_world({pose.x * (cell_m_ / side.x), pose.y * (cell_m_ / side.y), 0.5});
}

Cell VehicleSpace::cell_of(const Pose& pose) const {
  const DistanceView& map = field_.view();
  return {static_cast<std::int32_t>(std::clamp(pose.x / map.side_x, 0.0, map.nx - 1.0)),
          static_cast<std::int32_t>(std::clamp(pose.y / map.side_y, 0.0, map.ny - 1.0))};
}

std::uint64_t VehicleSpace::square_of(const Pose& pose, int level) const {
  const auto square = [per_side = std::ldexp(1, -level)](double value) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(value * per_side))) &
           0xF'FFFF;
  };
  const double lever = std::max(body_.reach(), turning_radius_);
  return square(pose.x) << 44 | square(pose.y) << 24 | square(pose.yaw * lever) << 4 | (level + 3);
}

std::vector<Pose> VehicleSpace::poses_at(Point place) const {
  std::vector<Pose> poses;
  if (!geometry_.locate({place.x, place.y, geometry_.centre({}).z}, field_.blocked().extent()))
    return poses;
  for (int k = 0; k < (std::isnan(place.z) ? kYawsTried : 1); ++k) {
    const double yaw = std::isnan(place.z) ? geometry_.yaw() + k * kFullTurn / kYawsTried : place.z;
    if (const Pose pose = pose_of({place.x, place.y, yaw}); is_free(pose)) poses.push_back(pose);
  }
  return poses;
}

bool VehicleSpace::is_free(const Pose& pose, SweepTolerance tolerance) const {
  if (swept_.field.at(static_cast<float>(pose.x), static_cast<float>(pose.y)) > body_.reach() + 1)
    return true;
  const SweptBody swept{swept_.field, swept_.body, tolerance};
  return !lines_hit(swept, body_.outline(), Glide::of(pose, {})) &&
         !lines_hit(swept, body_.hatching(), Glide::of(pose, {}));
}

double VehicleSpace::room(const Pose& pose, double enough) const {
  const Glide still = Glide::of(pose, {});
  auto least = static_cast<float>(enough);
  for (const BodyLine& line : body_.outline()) {
    for (float along = 0; along < line.length && least > 0;) {
      const float share = along / line.length;
      const Glide::Place place =
          still.place({line.x + share * line.dx, line.y + share * line.dy}, 0);
      const float here = swept_.field.at(place.x, place.y);
      least = std::min(least, here);
      along += std::max({here - least, 0.7F * here, 0.5F});
    }
  }
  return least;
}

Motion VehicleSpace::forwards(const Pose& from, const Pose& to) const {
  return shortest_forwards(from, to, turning_radius_);
}

bool VehicleSpace::leads_to(const Pose& from, const Pose& to) const {
  if (!vehicle_.forward_only || turning_radius_ == 0) return true;
  // Each pose must face along the line between them, and have the other outside its turning
  // circles.
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const auto suits = [&](const Pose& pose) {
    return dx * pose.cos + dy * pose.sin >= 0 &&
           dx * dx + dy * dy >= 2 * turning_radius_ * std::abs(dy * pose.cos - dx * pose.sin);
  };
  return suits(from) && suits(to);
}

std::optional<PricedMotion> VehicleSpace::link(const Pose& from, const Pose& to,
                                               double most) const {
  // A path that costs this much more than the cheapest is a loop, and is not tried.
  const double loop = kPi * curve_radius();
  for (double radius = turning_radius_;; radius = curve_radius()) {
    LocalPaths paths(from, to, radius, prices_);
    for (int tries = 0; tries < kMotionsTried && paths.least_cost() < most; ++tries) {
      const PricedMotion next = paths.take_cheapest();
      if (is_free(from, next.motion)) return next;
      most = std::min(most, vehicle_.reverse_cost * next.cost + loop);
    }
    if (radius > 0) return std::nullopt;
  }
}

Motion VehicleSpace::shunt(double left) const {
  const Pose to = Pose{}.moved(0, left);
  const steering::Word word{left > 0 ? -1.0 : 1.0, left > 0 ? 1.0 : -1.0};
  return steering::shunting({}, to, word, steering::Tangent::of({}, to, word, curve_radius()),
                            curve_radius());
}

}  // namespace prm
