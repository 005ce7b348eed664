#pragma once

#include <optional>

#include "kernels/motion/swept_body.hpp"
#include "kernels/planning/robot.hpp"

namespace prm {

/// The state space of a vehicle on a map: which poses and motions are collision-free, and what
/// motions cost. As a Robot, it takes places whose z is the yaw. Safe on any thread.
class VehicleSpace : public Robot {
 public:
  /// A local path, and what it costs.
  struct Priced {
    Motion motion;
    double cost = 0;
  };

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
  bool is_free(const Pose& from, const Motion& motion) const { return !swept_.hits(from, motion); }
  /// Roughly how far the outline lies from the obstacles, but no more than `enough`.
  double room(const Pose& pose, double enough) const;

  Motion forwards(const Pose& from, const Pose& to) const;
  /// A motion's length in cells, plus penalties for reversing, for each change of gear and for
  /// turning.
  double cost(const Motion& motion) const;
  double cost_of_changing_gear() const;
  /// The cheapest local path between two poses, ignoring obstacles.
  Priced cheapest(const Pose& from, const Pose& to) const;
  /// Tests the few cheapest local paths that cost less than `most`, and returns the cheapest that
  /// is collision-free.
  std::optional<Priced> link(const Pose& from, const Pose& to, double most = HUGE_VAL) const;
  /// A short manoeuvre that moves the vehicle sideways by `left` cells and keeps its yaw. It needs
  /// a vehicle that may reverse.
  Motion shunt(double left) const;

  const Vehicle& vehicle() const { return vehicle_; }
  const VehicleBody& body() const { return body_; }
  const DistanceField& field() const { return field_; }
  const SweptBody& swept() const { return swept_; }
  const Geometry& geometry() const { return geometry_; }
  Cell cell_of(const Pose& pose) const;
  /// The unit of poses and motions in metres, which is a cell's shorter side.
  double cell_m() const { return cell_m_; }
  double turning_radius() const { return vehicle_.turning_radius_m / cell_m_; }
  /// The radius of the vehicle's arcs, in cells. A vehicle that turns on the spot may drive arcs
  /// too, and uses its reach as their radius.
  double curve_radius() const { return turning_radius() > 0 ? turning_radius() : body_.reach(); }

 private:
  /// Calls `visit(motion)` for each local path that the vehicle may drive.
  template <class Visit>
  void for_each_motion(const Pose& from, const Pose& to, bool with_curves, Visit visit) const;

  Vehicle vehicle_;
  Geometry geometry_;
  double cell_m_;
  VehicleBody body_;
  DistanceField field_;
  SweptBody swept_;
};

}  // namespace prm
