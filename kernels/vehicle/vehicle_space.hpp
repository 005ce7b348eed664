#pragma once

#include <optional>

#include "kernels/backend/pose_job.hpp"
#include "kernels/motion/sweep.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/vehicle/local_paths.hpp"

namespace prm {

/// The state space of a vehicle on a map: which poses and motions are collision-free, and what
/// motions cost. As a Robot, it takes places whose z is the yaw. Safe on any thread.
class VehicleSpace : public Robot {
 public:
  /// Throws kInput or kLimit for a map that does not suit the vehicle.
  VehicleSpace(const Map& map, const RobotModel& robot, const CpuExecutor& executor);

  /// A place whose yaw is NaN is valid if some yaw is.
  bool is_valid(Point place) const override { return !poses_at(place).empty(); }
  /// Tests the shortest forward path between the places, which is the one that D and N describe.
  bool is_valid(Point from, Point to) const override;
  double length_m(Point from, Point to) const override;

  Pose pose_of(Point place) const;
  Point position_of(const Pose& pose) const;
  double heading_of(const Pose& pose) const { return wrapped(pose.yaw + geometry_.yaw()); }
  /// The collision-free poses at a place: at most one, or a sample of all yaws if its yaw is NaN.
  std::vector<Pose> poses_at(Point place) const;

  bool is_free(const Pose& pose, SweepTolerance tolerance = {}) const;
  /// Whether a motion is collision-free. The pose `from` must be so itself.
  bool is_free(const Pose& from, const Motion& motion) const {
    return !sweep_hits(swept_, glides_of(from, motion));
  }
  /// Roughly how far the outline lies from the obstacles, but no more than `enough`.
  double room(const Pose& pose, double enough) const;

  /// The shortest path that only drives forwards, which is what D and N describe.
  Motion forwards(const Pose& from, const Pose& to) const;
  PosePaths paths_between(std::span<const Pose> poses) const {
    return {poses, turning_radius_, cell_m_};
  }
  /// A motion's length in cells, plus penalties for reversing, for each change of gear and for
  /// turning.
  double cost(const Motion& motion) const { return prices_.of(motion); }
  double cost_of_changing_gear() const { return prices_.gear_change; }
  /// The local paths between two poses, ignoring obstacles.
  LocalPaths paths(const Pose& from, const Pose& to) const {
    return {from, to, turning_radius_, prices_};
  }
  /// A quick guess at whether a local path without a loop leads from one pose to the other. It
  /// always does for a vehicle that may reverse or turn on the spot.
  bool leads_to(const Pose& from, const Pose& to) const;
  /// Tests the few cheapest local paths that cost less than `most`, and returns the cheapest that
  /// is collision-free.
  std::optional<PricedMotion> link(const Pose& from, const Pose& to, double most = HUGE_VAL) const;
  /// A short manoeuvre that moves the vehicle sideways by `left` cells and keeps its yaw. It needs
  /// a vehicle that may reverse.
  Motion shunt(double left) const;

  const Vehicle& vehicle() const { return vehicle_; }
  const VehicleBody& body() const { return body_; }
  const DistanceField& field() const { return field_; }
  const SweptBody& swept() const { return swept_; }
  const Geometry& geometry() const { return geometry_; }
  Cell cell_of(const Pose& pose) const;
  /// A number that is the same for the poses within one square of 2^level cells, and one sector of
  /// yaws that turns the body about as far. The level is -3 or more.
  std::uint64_t square_of(const Pose& pose, int level) const;
  /// The unit of poses and motions in metres, which is a cell's shorter side.
  double cell_m() const { return cell_m_; }
  double turning_radius() const { return turning_radius_; }
  /// The radius of the vehicle's arcs, in cells. A vehicle that turns on the spot may drive arcs
  /// too, and uses its reach as their radius.
  double curve_radius() const { return turning_radius() > 0 ? turning_radius() : body_.reach(); }

 private:
  Vehicle vehicle_;
  Geometry geometry_;
  double cell_m_;
  double turning_radius_;
  VehicleBody body_;
  Prices prices_;
  DistanceField field_;
  SweptBody swept_;
};

}  // namespace prm
