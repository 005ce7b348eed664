// A robot whose radius is rounded up: it may be anywhere in a free cell, and touch no other.

#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/point_walk.hpp"
#include "kernels/planning/robot.hpp"

namespace prm {
namespace {

/// This robot's grid is the map's own, so one object is both the robot and its grid.
class CellRobot : public RoundRobot,
                  public RobotGrid,
                  public std::enable_shared_from_this<CellRobot> {
 public:
  CellRobot(const Geometry& geometry, Altitude altitude,
            std::shared_ptr<const CollisionChecker> checker)
      : geometry_(geometry), altitude_(altitude), checker_(std::move(checker)) {}

  bool is_valid(Point place) const override {
    const std::optional<Cell> cell = anchor(place);
    return cell && !checker_->blocked().test(*cell) && altitude_.allows(place.z);
  }
  bool is_valid(Point from, Point to) const override {
    const std::optional<Cell> a = anchor(from);
    const std::optional<Cell> b = anchor(to);
    return a && b && sees(GridPoint::of(from, *a, geometry_), GridPoint::of(to, *b, geometry_));
  }
  std::shared_ptr<const RobotGrid> grid(ThreadPool& /*threads*/, const Monitor& /*monitor*/,
                                        const RobotGrid* /*earlier*/,
                                        std::span<const CellBox> /*changed*/) const override {
    return shared_from_this();
  }

  const std::shared_ptr<const CollisionChecker>& checker() const override { return checker_; }
  Point spacing_m() const override { return geometry_.resolution(); }
  double bytes() const override { return 0; }
  CellBox covering(const CellBox& cells) const override { return cells; }
  Point place(Cell cell) const override { return geometry_.centre(cell); }
  std::optional<Cell> anchor(Point place) const override {
    return geometry_.locate(place, checker_->blocked().extent());
  }
  bool is_quick() const override { return true; }

  /// An end that lies off its cell's centre skips each turn, starting with that centre, while it
  /// can see the next one. Otherwise a robot that replans would keep going back to the centre.
  std::vector<Point> along(const Query& ends, std::span<const Cell> path) const override {
    const GridPoint start = GridPoint::of(ends.start, path.front(), geometry_);
    const GridPoint goal = GridPoint::of(ends.goal, path.back(), geometry_);
    const bool are_centres = start.is_centre() && goal.is_centre();
    if (start.cell == goal.cell || (!are_centres && sees(start, goal)))
      return {ends.start, ends.goal};
    if (start.is_centre()) path = path.subspan(1);
    if (goal.is_centre()) path = path.first(path.size() - 1);
    while (!start.is_centre() && path.size() > 1 && sees(start, {path[1]})) path = path.subspan(1);
    while (!goal.is_centre() && path.size() > 1 && sees(goal, {path.end()[-2]}))
      path = path.first(path.size() - 1);

    std::vector<Point> points;
    points.reserve(path.size() + 2);
    points.push_back(ends.start);
    for (const Cell turn : path) points.push_back(place(turn));
    points.push_back(ends.goal);
    return points;
  }

 private:
  bool sees(const GridPoint& a, const GridPoint& b) const {
    return !collides(LeapingWalk{checker_->field()}, a, b);
  }

  Geometry geometry_;
  Altitude altitude_;
  std::shared_ptr<const CollisionChecker> checker_;
};

}  // namespace

std::shared_ptr<const RoundRobot> make_cell_robot(const Geometry& geometry, Altitude altitude,
                                                  std::shared_ptr<const CollisionChecker> checker) {
  return std::make_shared<CellRobot>(geometry, altitude, std::move(checker));
}

}  // namespace prm
