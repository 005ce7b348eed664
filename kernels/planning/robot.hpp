#pragma once

#include <memory>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

class CollisionWorld;

/// All that planning knows of a robot on its map. Safe on any thread.
class Robot {
 public:
  virtual ~Robot() = default;

  /// Whether it may be at this point of the world.
  virtual bool is_valid(Point place) const = 0;
  /// Whether it may move straight between two valid places, in either direction.
  virtual bool is_valid(Point from, Point to) const = 0;
};

/// The world must be that of this map and model.
std::shared_ptr<const Robot> make_robot(const Map& map, const RobotModel& model,
                                        CollisionWorld& world, ThreadPool& threads,
                                        const Monitor& monitor = {});

}  // namespace prm
