#pragma once

#include <memory>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/route.hpp"

// The seam between planning and the robot. Its cases are a robot of whole cells, a ball at its true
// size, and a vehicle (kernels/vehicle), whose places have a yaw for their z. Everything here is
// safe on any thread.

namespace prm {

class CollisionChecker;
class CollisionWorld;
class Lattice;

/// Evenly spaced valid places of a robot, as the free cells of a grid. The motion between two
/// neighbours is valid, so a search of this grid never claims a way that is not there.
class RobotGrid {
 public:
  virtual ~RobotGrid() = default;

  virtual const std::shared_ptr<const CollisionChecker>& checker() const = 0;
  virtual Point spacing_m() const = 0;
  /// What it holds beyond the collision world.
  virtual double bytes() const = 0;
  /// Its cells whose places lie in these cells of the map.
  virtual CellBox covering(const CellBox& cells) const = 0;

  virtual Point place(Cell cell) const = 0;
  /// The free cell by which a valid place joins the grid. None in a spot that is too tight for one.
  virtual std::optional<Cell> anchor(Point place) const = 0;
  /// Short valid motions between two different places, given a free path between their anchors.
  virtual std::vector<Point> along(const Query& ends, std::span<const Cell> path) const = 0;
  /// Whether `along` takes so little time that a path is better kept than its points.
  virtual bool is_quick() const = 0;
};

/// All that planning knows of a robot on its map.
class Robot {
 public:
  virtual ~Robot() = default;

  /// Whether it may be at this point of the world.
  virtual bool is_valid(Point place) const = 0;
  /// Whether it may take the direct way between two valid places.
  virtual bool is_valid(Point from, Point to) const = 0;
  virtual double length_m(Point from, Point to) const { return distance(from, to); }
};

/// A robot that moves straight in any direction, so that a grid of places finds all its routes.
class RoundRobot : public Robot {
 public:
  /// `earlier` may be the same robot's grid on a map that differed only in the `changed` cells.
  virtual std::shared_ptr<const RobotGrid> grid(ThreadPool& threads, const Monitor& monitor,
                                                const RobotGrid* earlier = nullptr,
                                                std::span<const CellBox> changed = {}) const = 0;
};

/// The world must be that of this map and model.
std::shared_ptr<const RoundRobot> make_robot(const Map& map, const RobotModel& model,
                                             CollisionWorld& world, ThreadPool& threads,
                                             const Monitor& monitor = {});

/// `centres` is the lattice of its cells' centres.
std::shared_ptr<const RoundRobot> make_ball_robot(const Lattice& centres);
std::shared_ptr<const RobotGrid> make_lattice_grid(const Lattice& lattice, ThreadPool& threads,
                                                   const Monitor& monitor);

}  // namespace prm
