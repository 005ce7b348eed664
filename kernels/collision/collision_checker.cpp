#include "kernels/collision/collision_checker.hpp"

#include <utility>

#include "kernels/collision/inflate.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/collision/repair.hpp"
#include "kernels/collision/sides.hpp"
#include "kernels/model/regions.hpp"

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
  block_near_sides(grid, all_of(grid.extent()), map, robot);
  block_other_heights(grid, map, robot);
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

CollisionChecker::CollisionChecker(std::shared_ptr<const BitGrid> blocked,
                                   const CollisionChecker& earlier,
                                   std::span<const CellBox> changed, ThreadPool& threads,
                                   const Monitor& monitor)
    : blocked_(std::move(blocked)) {
  // Each repair shortens some leaps.
  constexpr int kMostRepairs = 250;
  CpuExecutor executor(threads, monitor);
  const BitGridView grid = blocked_->view();
  const bool anew = earlier.repairs_ >= kMostRepairs || cover_much(changed, grid.extent);
  repairs_ = anew ? 0 : earlier.repairs_ + 1;
  field_ = std::make_shared<LeapField<CpuExecutor>>(
      anew ? build_leap_field(executor, grid)
           : repaired_field(earlier.field(), grid, changed, executor));
  view_ = field_->view();
}

}  // namespace prm
