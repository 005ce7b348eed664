#include "kernels/backend/collision_world.hpp"

#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/collision/repair.hpp"
#include "kernels/collision/sides.hpp"
#include "kernels/collision/true_margin.hpp"

namespace prm {

CollisionWorld::CollisionWorld(const Map& map, const RobotModel& robot,
                               std::shared_ptr<Backend> backend, ThreadPool& threads,
                               const Monitor& monitor, double spare_bytes)
    : has_true_margin_(robot.continuous && robot.has_margin()),
      altitude_(robot.altitude),
      resolution_(map.geometry.resolution()),
      threads_(threads),
      spare_bytes_(spare_bytes) {
  if (robot.continuous) {
    const StageTimer timer(monitor.profile, "inflate", map.extent().cells(), "cells");
    centres_ = std::make_shared<Lattice>(FreeSpace(map, robot, monitor), Lattice::Spacing::kCentres,
                                         threads, monitor);
    blocked_ = centres_->blocked();
    return;
  }
  std::optional<BitGrid> on_gpu;
  if (!robot.unknown_is_free && !map.keep_out) on_gpu = united_on_gpu(map.occupied, map.unknown);
  BitGrid blocked = on_gpu ? *std::move(on_gpu) : obstacles(map, robot);
  if (robot.has_margin()) {
    backend_ = std::move(backend);
    scene_ = backend_->load(blocked, resolution_, monitor);
    blocked = scene_->inflate(robot, monitor);
  }
  const bool minds_sides = !robot.open_border && robot.robot_radius_m > 0;
  if (minds_sides || robot.altitude.is_bounded() || robot.above_ground.is_bounded()) {
    block_near_sides(blocked, all_of(map.extent()), map, robot);
    block_other_heights(blocked, map, robot);
    scene_.reset();
  }
  blocked_ = std::make_shared<BitGrid>(std::move(blocked));
}

CollisionWorld::CollisionWorld(CollisionWorld& earlier, const Map& map, const RobotModel& robot,
                               std::span<const CellBox> changed, const Monitor& monitor)
    : has_true_margin_(earlier.has_true_margin_),
      altitude_(earlier.altitude_),
      resolution_(earlier.resolution_),
      threads_(earlier.threads_),
      spare_bytes_(earlier.spare_bytes_) {
  if (earlier.centres_) {
    const FreeSpace space = earlier.centres_->space().changed_to(map, robot, changed, monitor);
    centres_ = std::make_shared<Lattice>(space, *earlier.centres_, changed, threads_, monitor);
    blocked_ = centres_->blocked();
  } else {
    const CpuExecutor executor(threads_, monitor);
    BitGrid blocked = copy_of(earlier.blocked(), executor);
    repair_margin(blocked, map, robot, changed, executor);
    blocked_ = std::make_shared<BitGrid>(std::move(blocked));
  }
  if (has_true_margin_) return;  // Its segments are tested in the free space.
  checker_ = std::make_shared<CollisionChecker>(blocked_, *earlier.checker(threads_, monitor),
                                                changed, threads_, monitor);
}

Scene& CollisionWorld::scene(const std::shared_ptr<Backend>& backend, const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!scene_ || backend_ != backend) {
    scene_.reset();
    backend_ = backend;
    scene_ = lent_scene(backend, monitor);
  }
  return *scene_;
}

std::shared_ptr<Scene> CollisionWorld::lent_scene(const std::shared_ptr<Backend>& backend,
                                                  const Monitor& monitor) const {
  std::shared_ptr<Scene> scene = scene_of(*blocked_, backend, monitor);
  if (has_true_margin_)
    scene->use_true_margin(TrueMargin(centres_->space(), spare_bytes_, threads_, monitor), monitor);
  return scene;
}

std::shared_ptr<Scene> CollisionWorld::scene_of(const BitGrid& grid,
                                                const std::shared_ptr<Backend>& backend,
                                                const Monitor& monitor) const {
  return backend->load(grid, resolution_, monitor);
}

AnyWalk CollisionWorld::walk(ThreadPool& threads, const Monitor& monitor) {
  if (!has_true_margin_) return LeapingWalk{checker(threads, monitor)->field()};
  const std::scoped_lock lock(mutex_);
  if (!ball_field_) {
    CpuExecutor executor(threads, monitor);
    ball_field_ = std::make_shared<BallField<CpuExecutor>>(
        executor, TrueMargin(centres_->space(), spare_bytes_, threads, monitor));
  }
  return ball_field_->walk();
}

std::shared_ptr<const CollisionChecker> CollisionWorld::checker(ThreadPool& threads,
                                                                const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  fetch_checker();
  if (!checker_) {
    const StageTimer timer(monitor.profile, "structure", blocked_->extent().cells(), "cells");
    checker_ = std::make_shared<CollisionChecker>(blocked_, threads, monitor);
  }
  return checker_;
}

void CollisionWorld::keep_checker() {
  const std::scoped_lock lock(mutex_);
  fetch_checker();
}

void CollisionWorld::leave_backend() {
  const std::scoped_lock lock(mutex_);
  scene_.reset();
  backend_.reset();
}

void CollisionWorld::fetch_checker() {
  if (checker_ || !scene_) return;
  try {
    checker_ = scene_->checker(blocked_);
  } catch (const Error& error) {
    // A roadmap outlives its GPU: the host can build the same.
    if (error.failure() != Failure::kDevice) throw;
  }
}

}  // namespace prm
