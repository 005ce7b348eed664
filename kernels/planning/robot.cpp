#include "kernels/planning/robot.hpp"

#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/collision/point_walk.hpp"

namespace prm {
namespace {

class CellRobot : public Robot {
 public:
  CellRobot(const Geometry& geometry, Altitude altitude,
            std::shared_ptr<const CollisionChecker> checker)
      : geometry_(geometry), altitude_(altitude), checker_(std::move(checker)) {}

  bool is_valid(Point place) const override {
    const std::optional<Cell> cell = geometry_.locate(place, checker_->blocked().extent());
    return cell && !checker_->blocked().test(*cell) && altitude_.allows(place.z);
  }
  bool is_valid(Point from, Point to) const override {
    return !point_walk_collides(LeapingWalk{checker_->field()}, in_cells(from, geometry_),
                                in_cells(to, geometry_));
  }

 private:
  Geometry geometry_;
  Altitude altitude_;
  std::shared_ptr<const CollisionChecker> checker_;
};

class BallRobot : public Robot {
 public:
  explicit BallRobot(FreeSpace space) : space_(std::move(space)) {}

  bool is_valid(Point place) const override {
    return space_.check({&place, 1}).fault == PathCheck::Fault::kNone;
  }
  bool is_valid(Point from, Point to) const override {
    return space_.is_legal(space_.from_world(from), space_.from_world(to));
  }

 private:
  FreeSpace space_;
};

}  // namespace

std::shared_ptr<const Robot> make_robot(const Map& map, const RobotModel& model,
                                        CollisionWorld& world, ThreadPool& threads,
                                        const Monitor& monitor) {
  if (model.continuous) return std::make_shared<BallRobot>(world.centres()->space());
  return std::make_shared<CellRobot>(map.geometry, model.altitude, world.checker(threads, monitor));
}

}  // namespace prm
