#pragma once

#include <optional>

#include "kernels/motion/swept_body.hpp"
#include "kernels/planning/robot.hpp"

namespace prm {

/// A vehicle on its map: where it may be, how it may move, and what that costs. To a planner it is
/// a Robot whose places have a yaw for their z. Safe on any thread.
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
  /// By the path that drives forwards, as in D and N.
  bool is_valid(Point from, Point to) const override;
  double length_m(Point from, Point to) const override;

  Pose pose_of(Point place) const;
  Point position_of(const Pose& pose) const;
  double heading_of(const Pose& pose) const { return wrapped(pose.yaw + geometry_.yaw()); }
  /// The valid poses that a place stands for.
  std::vector<Pose> poses_at(Point place) const;

  bool is_free(const Pose& pose, SweepTolerance tolerance = {}) const;
  /// The pose must be free.
  bool is_free(const Pose& from, const Motion& motion) const { return !swept_.hits(from, motion); }
  /// Roughly how far the outline lies from the obstacles, but no more than `enough`.
  double room(const Pose& pose, double enough) const;

  Motion forwards(const Pose& from, const Pose& to) const;
  /// The length in cells, with a price on reversing, on each change of gear and on turning.
  double cost(const Motion& motion) const;
  double cost_of_changing_gear() const;
  /// The cheapest local path, whatever stands in its way.
  Priced cheapest(const Pose& from, const Pose& to) const;
  /// The cheapest free one among the few cheapest, of those that cost less than `most`.
  std::optional<Priced> link(const Pose& from, const Pose& to, double most = HUGE_VAL) const;
  /// A short path that moves it a little to the left, for a vehicle that may reverse.
  Motion shunt(double left) const;

  const Vehicle& vehicle() const { return vehicle_; }
  const VehicleBody& body() const { return body_; }
  const DistanceField& field() const { return field_; }
  const SweptBody& swept() const { return swept_; }
  const Geometry& geometry() const { return geometry_; }
  Cell cell_of(const Pose& pose) const;
  /// The length of the unit that poses are in.
  double cell_m() const { return cell_m_; }
  double turning_radius() const { return vehicle_.turning_radius_m / cell_m_; }
  /// That of its curves, which a vehicle that turns on the spot may also drive.
  double curve_radius() const { return turning_radius() > 0 ? turning_radius() : body_.reach(); }

 private:
  /// Calls `visit(motion)` for each local path that it may drive.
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
