#pragma once

#include <memory>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/route.hpp"

// The interfaces through which planning sees a robot. There are three kinds: a robot whose radius
// is rounded up to whole cells, a ball at its true size, and a vehicle (kernels/vehicle), whose
// places have a yaw for their z. Everything here is safe on any thread.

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
  /// The memory that the grid takes in addition to the collision world's.
  virtual double bytes() const = 0;
  /// The cells of this grid whose places lie in the given cells of the map.
  virtual CellBox covering(const CellBox& cells) const = 0;

  virtual Point place(Cell cell) const = 0;
  /// The anchor of a valid place: the free cell by which it joins the grid. A place in a spot too
  /// tight for such a cell has none.
  virtual std::optional<Cell> anchor(Point place) const = 0;
  /// Returns the points of a short valid route between two different places, given a free path
  /// between their anchors.
  virtual std::vector<Point> along(const Query& ends, std::span<const Cell> path) const = 0;
  /// Whether `along` takes so little time that a path is better kept than its points.
  virtual bool is_quick() const = 0;
};

/// All that planning knows of a robot on its map.
class Robot {
 public:
  virtual ~Robot() = default;

  /// Whether the robot may be at this point of the world.
  virtual bool is_valid(Point place) const = 0;
  /// Whether the robot may move directly from one valid place to another.
  virtual bool is_valid(Point from, Point to) const = 0;
  virtual double length_m(Point from, Point to) const { return distance(from, to); }
};

/// A robot that moves straight in any direction, so that a grid of places finds all its routes.
class RoundRobot : public Robot {
 public:
  /// Makes the robot's grid. `earlier` may be the same robot's grid on a map that differed only in
  /// the `changed` cells.
  virtual std::shared_ptr<const RobotGrid> grid(ThreadPool& threads, const Monitor& monitor,
                                                const RobotGrid* earlier = nullptr,
                                                std::span<const CellBox> changed = {}) const = 0;
};

/// Makes the robot that the model describes. The world must be that of this map and model.
std::shared_ptr<const RoundRobot> make_robot(const Map& map, const RobotModel& model,
                                             CollisionWorld& world, ThreadPool& threads,
                                             const Monitor& monitor = {});

/// Makes a robot of whole cells, from a checker whose blocked cells include its margin.
std::shared_ptr<const RoundRobot> make_cell_robot(const Geometry& geometry, Altitude altitude,
                                                  std::shared_ptr<const CollisionChecker> checker);
/// Makes a ball at its true size, from the lattice of the map's cell centres.
std::shared_ptr<const RoundRobot> make_ball_robot(const Lattice& centres);
std::shared_ptr<const RobotGrid> make_lattice_grid(const Lattice& lattice, ThreadPool& threads,
                                                   const Monitor& monitor);

}  // namespace prm
