#include "kernels/planning/robot.hpp"

#include "kernels/backend/collision_world.hpp"

namespace prm {

std::shared_ptr<const RoundRobot> make_robot(const Map& map, const RobotModel& model,
                                             CollisionWorld& world, ThreadPool& threads,
                                             const Monitor& monitor) {
  if (model.continuous) return make_ball_robot(*world.centres());
  return make_cell_robot(map.geometry, model.altitude, world.checker(threads, monitor));
}

}  // namespace prm
