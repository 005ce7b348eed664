#include "kernels/collision/collision_checker.hpp"

#include <utility>

#include "kernels/collision/inflate.hpp"

namespace prm {

BitGrid blocked_cells(const Map& map, const RobotModel& robot, ThreadPool& threads,
                      const Monitor& monitor) {
  BitGrid grid = obstacles(map, robot);
  if (robot.has_margin()) {
    CpuExecutor executor(threads, monitor);
    inflate(executor, grid.words().data(), grid.extent(),
            Margin::of(robot, map.geometry.resolution()));
  }
  return grid;
}

CollisionChecker::CollisionChecker(BitGrid blocked, ThreadPool& threads, const Monitor& monitor)
    : blocked_(std::move(blocked)) {
  CpuExecutor executor(threads, monitor);
  field_ = build_leap_field(executor, blocked_.view());
}

}  // namespace prm
