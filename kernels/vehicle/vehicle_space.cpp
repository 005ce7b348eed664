#include "kernels/vehicle/vehicle_space.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/model/limits.hpp"
#include "kernels/motion/steering.hpp"

namespace prm {
namespace {

/// The costs of a turn by one radian and of a change of gear, as shares of the body's reach.
constexpr double kTurnCost = 0.1;
constexpr double kGearCost = 0.4;
/// The number of yaws that are tried for a place without one.
constexpr int kYawsTried = 72;
/// The most motions that link() tests for collisions, with curves and again without.
constexpr std::size_t kMotionsTried = 3;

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
      body_(body_in_cells(map, robot, cell_m_)),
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
  const Glide still(pose, {});
  const auto hits = [&, swept = SweptBody{swept_.field, swept_.body, tolerance}](
                        const BodyLine& line) { return swept.line_hits(line, still); };
  return std::ranges::none_of(body_.outline(), hits) &&
         std::ranges::none_of(body_.hatching(), hits);
}

double VehicleSpace::room(const Pose& pose, double enough) const {
  const Glide still(pose, {});
  auto least = static_cast<float>(enough);
  for (const BodyLine& line : body_.outline()) {
    const float dx = line.to_x - line.from_x;
    const float dy = line.to_y - line.from_y;
    const float length = std::sqrt(dx * dx + dy * dy);
    for (float along = 0; along < length && least > 0;) {
      const Glide::Place place =
          still.place(line.from_x + along / length * dx, line.from_y + along / length * dy, 0);
      const float here = swept_.field.at(place.x, place.y);
      least = std::min(least, here);
      along += std::max({here - least, 0.7F * here, 0.5F});
    }
  }
  return least;
}

Motion VehicleSpace::forwards(const Pose& from, const Pose& to) const {
  return steering::forwards(from, to, turning_radius());
}

double VehicleSpace::cost_of_changing_gear() const {
  return kGearCost * body_.reach();
}

double VehicleSpace::cost(const Motion& motion) const {
  double sum = 0;
  int gear = 0;
  for (const Bend bend : motion.bends) {
    sum += (bend.length < 0 ? -vehicle_.reverse_cost : 1) * bend.length +
           kTurnCost * body_.reach() * std::abs(bend.turn);
    if (bend.gear() * gear < 0) sum += cost_of_changing_gear();
    if (bend.gear() != 0) gear = bend.gear();
  }
  return sum;
}

// Each local path is an arc, a straight and an arc. With the arcs in whichever gear is shorter, two
// poses that lie close together have a short path, which is what lets a vehicle out of any tight
// place.
template <class Visit>
void VehicleSpace::for_each_motion(const Pose& from, const Pose& to, bool with_curves,
                                   Visit visit) const {
  const double radius = curve_radius();
  for (int gear = 1; gear >= (vehicle_.forward_only ? 1 : -1); gear -= 2) {
    if (!with_curves) visit(steering::turn_drive_turn(from, to, gear));
    for (int word = 0; word < 4 && with_curves; ++word) {
      const int first = word < 2 ? 1 : -1;
      const int last = word % 2 == 0 ? 1 : -1;
      const steering::Tangent line(from, first, to, last, radius, gear);
      if (!line.exists) continue;
      const Motion steady{{steering::arc(line.yaw - from.yaw, first, gear, radius),
                           {line.length, 0},
                           steering::arc(to.yaw - line.yaw, last, gear, radius)}};
      visit(steady);
      if (vehicle_.forward_only ||
          std::max(std::abs(steady.bends[0].turn), std::abs(steady.bends[2].turn)) <= kPi)
        continue;
      visit(Motion{{steering::short_arc(line.yaw - from.yaw, first, radius),
                    {line.length, 0},
                    steering::short_arc(to.yaw - line.yaw, last, radius)}});
    }
  }
}

VehicleSpace::Priced VehicleSpace::cheapest(const Pose& from, const Pose& to) const {
  Priced best{{}, HUGE_VAL};
  for_each_motion(from, to, turning_radius() > 0, [&](const Motion& motion) {
    if (const double its = cost(motion); its < best.cost) best = {motion, its};
  });
  return best;
}

std::optional<VehicleSpace::Priced> VehicleSpace::link(const Pose& from, const Pose& to,
                                                       double most) const {
  // A path that costs this much more than the cheapest is a loop, and is not tried.
  const double loop = kPi * curve_radius();
  for (int with_curves = turning_radius() > 0 ? 1 : 0; with_curves < 2; ++with_curves) {
    std::array<Priced, 16> all;
    std::size_t count = 0;
    for_each_motion(from, to, with_curves == 1, [&](const Motion& motion) {
      all[count] = {motion, cost(motion)};
      count += all[count].cost < most ? 1 : 0;
    });
    double tried = -1;
    for (std::size_t tries = 0; tries < kMotionsTried && count > 0;) {
      Priced& next = *std::ranges::min_element(all.begin(), all.begin() + count, {}, &Priced::cost);
      if (next.cost >= most) break;
      if (next.cost > tried + Bend::kNothing) {
        if (is_free(from, next.motion)) return next;
        most = std::min(most, vehicle_.reverse_cost * next.cost + loop);
        tried = next.cost;
        ++tries;
      }
      next = all[--count];
    }
  }
  return std::nullopt;
}

Motion VehicleSpace::shunt(double left) const {
  const Pose to = Pose{}.moved(0, left);
  const int first = left > 0 ? -1 : 1;
  const steering::Tangent line({}, first, to, -first, curve_radius(), 1);
  return {{steering::short_arc(line.yaw, first, curve_radius()),
           {line.length, 0},
           steering::short_arc(-line.yaw, -first, curve_radius())}};
}

}  // namespace prm
