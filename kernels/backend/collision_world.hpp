#pragma once

#include <memory>
#include <mutex>

#include "kernels/backend/backend.hpp"

namespace prm {

/// The cells that the robot may not enter, and the segment test on them: on a back end, on the
/// host or both, each made when first asked for and from the other where that is possible.
class CollisionWorld {
 public:
  /// Adds the robot's margin to the obstacles, on that back end.
  CollisionWorld(BitGrid obstacles, const RobotModel& robot, Point resolution,
                 std::shared_ptr<Backend> backend, const Monitor& monitor);

  const BitGrid& blocked() const { return *blocked_; }
  /// One thread at a time may use it, as for the back end itself.
  Scene& scene(const std::shared_ptr<Backend>& backend, const Monitor& monitor);
  /// Safe on any thread.
  std::shared_ptr<const CollisionChecker> checker(ThreadPool& threads, const Monitor& monitor);
  /// Frees the scene, but keeps its segment test for the host.
  void leave_backend();

 private:
  void fetch_checker();

  std::shared_ptr<const BitGrid> blocked_;
  Point resolution_;
  std::mutex mutex_;
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Scene> scene_;
  std::shared_ptr<const CollisionChecker> checker_;
};

}  // namespace prm
