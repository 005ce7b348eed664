#include "kernels/collision/collision_checker.hpp"

#include <utility>

#include "kernels/collision/inflate.hpp"
#include "kernels/collision/lattice.hpp"

namespace prm {

BitGrid blocked_cells(const Map& map, const RobotModel& robot, ThreadPool& threads,
                      const Monitor& monitor) {
  if (robot.continuous && robot.has_margin()) {
    return *Lattice({map, robot, monitor}, Lattice::Spacing::kCentres, threads, monitor).blocked();
  }
  BitGrid grid = obstacles(map, robot);
  if (robot.has_margin()) {
    CpuExecutor executor(threads, monitor);
    inflate(executor, grid.words().data(), grid.extent(),
            Margin::of(robot, map.geometry.resolution()));
  }
  robot.altitude.block_other_layers(grid, map.geometry);
  return grid;
}

CollisionChecker::CollisionChecker(std::shared_ptr<const BitGrid> blocked, ThreadPool& threads,
                                   const Monitor& monitor)
    : blocked_(std::move(blocked)) {
  CpuExecutor executor(threads, monitor);
  field_ = std::make_shared<LeapField<CpuExecutor>>(build_leap_field(executor, blocked_->view()));
  view_ = field_->view();
}

CollisionChecker::CollisionChecker(std::shared_ptr<const BitGrid> blocked,
                                   std::shared_ptr<const LeapField<CpuExecutor>> field)
    : blocked_(std::move(blocked)), field_(std::move(field)), view_(field_->view()) {
  view_.cells = reinterpret_cast<const std::uint8_t*>(blocked_->words().data());
}

}  // namespace prm
