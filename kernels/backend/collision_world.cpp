#include "kernels/backend/collision_world.hpp"

#include "kernels/collision/collision_checker.hpp"

namespace prm {

CollisionWorld::CollisionWorld(BitGrid obstacles, const RobotModel& robot, Point resolution,
                               std::shared_ptr<Backend> backend, const Monitor& monitor)
    : resolution_(resolution) {
  if (robot.has_margin()) {
    backend_ = std::move(backend);
    scene_ = backend_->load(obstacles, resolution, monitor);
    obstacles = scene_->inflate(robot, monitor);
  }
  blocked_ = std::make_shared<BitGrid>(std::move(obstacles));
}

Scene& CollisionWorld::scene(const std::shared_ptr<Backend>& backend, const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!scene_ || backend_ != backend) {
    scene_.reset();
    backend_ = backend;
    scene_ = backend->load(*blocked_, resolution_, monitor);
  }
  return *scene_;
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

void CollisionWorld::leave_backend() {
  const std::scoped_lock lock(mutex_);
  fetch_checker();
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
