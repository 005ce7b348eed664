#pragma once

#include <utility>

#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/cpu/executor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// The cells that the robot may not enter: the obstacles and its margin around them.
BitGrid blocked_cells(const Map& map, const RobotModel& robot, ThreadPool& threads,
                      const Monitor& monitor = {});

/// A grid and the exact segment test on it, for host code. Safe to read from any thread.
class CollisionChecker {
 public:
  CollisionChecker(BitGrid blocked, ThreadPool& threads, const Monitor& monitor = {});
  CollisionChecker(BitGrid blocked, LeapField<CpuExecutor> its_field)
      : blocked_(std::move(blocked)), field_(std::move(its_field)) {
    field_.grid = blocked_.view();  // The copy that it was built on may not last.
  }

  const BitGrid& blocked() const { return blocked_; }
  LeapFieldView field() const { return field_.view(); }
  /// Both cells must lie inside the grid.
  bool collides(Cell a, Cell b) const { return segment_collides(field(), a, b); }

 private:
  BitGrid blocked_;
  LeapField<CpuExecutor> field_;
};

}  // namespace prm
