#include "kernels/vehicle/path_check.hpp"

#include <algorithm>

#include "kernels/vehicle/drive.hpp"

namespace prm {
namespace {

/// This tolerance is finer than the planner's margin, so every planned route passes.
constexpr SweepTolerance kStrict{.margin = 0, .finest = 0.02F};
/// Coordinates in files are rounded, so a step may slide sideways by this share of its length, and
/// turn too tightly by the same share.
constexpr double kSlip = 0.02;
constexpr double kRoundingOfStep = 1e-3;

/// A pivot that lies outside the body may swing past the map's side, so the core tells in its
/// place.
bool is_off_the_map(const Pose& pose, const VehicleSpace& space) {
  const Point spot = space.body().depth_of(0, 0) < 0 ? space.body().core() : Point{};
  return !space.geometry().locate(space.position_of(pose.moved(spot.x, spot.y)),
                                  space.field().blocked().extent());
}

}  // namespace

PathCheck check_poses(std::span<const Point> places, const VehicleSpace& space,
                      const Monitor& monitor) {
  using enum PathCheck::Fault;
  std::vector<Pose> poses;
  poses.reserve(places.size());
  for (const Point place : places) {
    if (std::isnan(place.z))
      throw Error(Failure::kUsage, "each point of a vehicle's path needs a yaw");
    poses.push_back(space.pose_of(place));
    if (is_off_the_map(poses.back(), space)) return {kOutside, poses.size() - 1};
  }
  PathCheck check{.clearance_m = clearance_at(poses, space)};
  if (!poses.empty() && !space.is_free(poses.front(), kStrict))
    return {kTooClose, 0, check.clearance_m};
  const SweptBody swept{space.swept().field, space.swept().body, kStrict};
  for (std::size_t k = 0; k + 1 < poses.size(); ++k) {
    monitor.check();
    const double turn = wrapped(poses[k + 1].yaw - poses[k].yaw);
    const Pose midway = Pose::at(0, 0, poses[k].yaw + turn / 2);
    const double dx = (poses[k + 1].x - poses[k].x) / HalfAngle<double>(turn).chord;
    const double dy = (poses[k + 1].y - poses[k].y) / HalfAngle<double>(turn).chord;
    const double ahead = dx * midway.cos + dy * midway.sin;
    const double left = dy * midway.cos - dx * midway.sin;
    if (lines_hit(swept, swept.body.lines(), Glide::of(poses[k], {ahead, turn}, left)))
      return {kTooClose, k, check.clearance_m};
    const double leeway = kSlip * std::abs(ahead) + kRoundingOfStep;
    const bool can_drive = std::abs(left) <= leeway &&
                           std::abs(turn) * space.turning_radius() <= std::abs(ahead) + leeway &&
                           (!space.vehicle().forward_only || ahead >= -kRoundingOfStep);
    if (!can_drive && check.fault == kNone) check = {kNotDrivable, k, check.clearance_m};
  }
  return check;
}

std::vector<Point> places_along(std::span<const Point> points,
                                std::span<const double> headings_rad) {
  std::vector<Point> places(points.begin(), points.end());
  for (std::size_t k = 0; k < headings_rad.size(); ++k) places[k].z = headings_rad[k];
  return places;
}

}  // namespace prm
