#pragma once

#include <memory>
#include <utility>

#include "kernels/base/executor.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/map.hpp"

// The collision test that planners call on the host, and the grid of blocked cells that it reads.

namespace prm {

/// The cells that the robot may not enter: the obstacles, its margin around them, and those
/// outside its heights. For a continuous robot, those whose centres are not legal.
BitGrid blocked_cells(const Map& map, const RobotModel& robot, ThreadPool& threads,
                      const Monitor& monitor = {});

/// A grid and the exact segment test on it, for host code. Safe to read from any thread.
class CollisionChecker {
 public:
  CollisionChecker(std::shared_ptr<const BitGrid> blocked, ThreadPool& threads,
                   const Monitor& monitor = {});
  CollisionChecker(BitGrid blocked, ThreadPool& threads, const Monitor& monitor = {})
      : CollisionChecker(std::make_shared<BitGrid>(std::move(blocked)), threads, monitor) {}
  /// Reuses a leap field that was built on any copy of that grid.
  CollisionChecker(std::shared_ptr<const BitGrid> blocked,
                   std::shared_ptr<const LeapField<CpuExecutor>> field);
  /// Repairs the `earlier` checker's field, for a grid that differs only in the `changed` boxes.
  CollisionChecker(std::shared_ptr<const BitGrid> blocked, const CollisionChecker& earlier,
                   std::span<const CellBox> changed, ThreadPool& threads, const Monitor& monitor);

  const BitGrid& blocked() const { return *blocked_; }
  const LeapFieldView& field() const { return view_; }
  /// Both cells must lie inside the grid.
  bool collides(Cell a, Cell b) const { return segment_collides(field(), a, b); }

 private:
  std::shared_ptr<const BitGrid> blocked_;
  std::shared_ptr<const LeapField<CpuExecutor>> field_;
  LeapFieldView view_;
  int repairs_ = 0;  ///< How often the field has been repaired since it was built.
};

}  // namespace prm
