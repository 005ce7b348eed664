#pragma once

#include <cstdint>
#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/collision/ball_walk.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/free_space.hpp"

namespace prm {

/// The obstacles grown by the robot's true radius, as the grids and lists that a BallWalk reads.
struct TrueMargin {
  /// Throws OverBudget if the lists of edges would need more than `memory_bytes`.
  TrueMargin(const FreeSpace& free_space, double memory_bytes, ThreadPool& threads,
             const Monitor& monitor = {});

  FreeSpace space;
  /// The core: the cells without a legal point, and those that reach outside the allowed heights
  /// above the ground.
  BitGrid core;
  /// The core and the rim. The rim is the other cells that come within the radius of an obstacle's
  /// convex edge.
  BitGrid core_and_rim;
  std::vector<MarginBrick> bricks;
  std::vector<ConvexEdge> edges;
};

/// Owns the memory that a BallWalk reads, on the host or the device, wherever `Executor` computes.
template <class Executor>
class BallField {
 public:
  BallField(Executor& executor, const TrueMargin& margin)
      : ball_(margin.space.ball()),
        core_(executor.upload(margin.core.words())),
        field_(build_leap_field(
            executor, {executor.upload(margin.core_and_rim.words()).data(), margin.core.extent()})),
        bricks_(executor.upload(std::span(margin.bricks))),
        edges_(executor.upload(std::span(margin.edges))) {
    field_.grid.words = core_.data();
  }

  BallWalk walk() const {
    return {field_.view(), ball_, bricks_.data(), edges_.data(), RoughBall(ball_)};
  }

 private:
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  Ball ball_;
  Buffer<std::uint64_t> core_;
  LeapField<Executor> field_;
  Buffer<MarginBrick> bricks_;
  Buffer<ConvexEdge> edges_;
};

}  // namespace prm
