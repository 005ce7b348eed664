#pragma once

#include <limits>
#include <memory>
#include <mutex>

#include "kernels/backend/backend.hpp"
#include "kernels/collision/point_walk.hpp"

namespace prm {

class CpuExecutor;
class Lattice;
template <class Executor>
class BallField;
struct CellBox;

/// The cells that the robot may not enter, and the segment test on them: on a back end, on the
/// host or both, each made when first asked for and from the other where that is possible.
class CollisionWorld {
 public:
  /// Adds the robot's margin to the obstacles, on that back end. For a continuous robot the host
  /// does that, with these threads, and its lists of the obstacles' edges may take `spare_bytes`.
  /// The threads must outlive the world.
  CollisionWorld(const Map& map, const RobotModel& robot, std::shared_ptr<Backend> backend,
                 ThreadPool& threads, const Monitor& monitor,
                 double spare_bytes = std::numeric_limits<double>::infinity());
  /// For a map whose blocked cells can differ from the earlier world's
  /// only in these boxes. The host does the work, and only there.
  CollisionWorld(CollisionWorld& earlier, const Map& map, const RobotModel& robot,
                 std::span<const CellBox> changed, const Monitor& monitor);

  /// For a continuous robot, those whose centres are not legal.
  const BitGrid& blocked() const { return *blocked_; }
  /// It blocks whole layers, and any point outside it.
  Altitude altitude() const { return altitude_; }
  /// The cells' centres. Null unless the robot is continuous.
  const Lattice* centres() const { return centres_.get(); }
  /// The world keeps it until `leave_backend`. One thread at a time may use a scene, as for the
  /// back end itself.
  Scene& scene(const std::shared_ptr<Backend>& backend, const Monitor& monitor);
  /// A scene that lives only as long as its user needs it.
  std::shared_ptr<Scene> lent_scene(const std::shared_ptr<Backend>& backend,
                                    const Monitor& monitor) const;
  /// The same, which tests segments by the cells of that grid.
  std::shared_ptr<Scene> scene_of(const BitGrid& grid, const std::shared_ptr<Backend>& backend,
                                  const Monitor& monitor) const;
  /// The robot's segment test on the host. These two are safe on any thread.
  AnyWalk walk(ThreadPool& threads, const Monitor& monitor);
  std::shared_ptr<const CollisionChecker> checker(ThreadPool& threads, const Monitor& monitor);
  /// Takes the host's segment test from the scene, if that has built one.
  void keep_checker();
  /// Frees the scene.
  void leave_backend();

 private:
  void fetch_checker();

  std::shared_ptr<const BitGrid> blocked_;
  std::shared_ptr<const Lattice> centres_;
  bool has_true_margin_;
  Altitude altitude_;
  Point resolution_;
  ThreadPool& threads_;
  double spare_bytes_;
  std::mutex mutex_;
  std::shared_ptr<Backend> backend_;
  std::shared_ptr<Scene> scene_;
  std::shared_ptr<const BallField<CpuExecutor>> ball_field_;
  std::shared_ptr<const CollisionChecker> checker_;
};

}  // namespace prm
