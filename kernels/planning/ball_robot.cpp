// A robot at its true size: it may be wherever it keeps its radius, and its routes turn anywhere.

#include "kernels/collision/collision_checker.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/trajectory/lattice_lines.hpp"

namespace prm {
namespace {

class LatticeGrid : public RobotGrid {
 public:
  /// `earlier` and `changed` are as for RoundRobot::grid.
  LatticeGrid(const Lattice& lattice, ThreadPool& threads, const Monitor& monitor,
              const RobotGrid* earlier = nullptr, std::span<const CellBox> changed = {})
      : lines_(lattice, monitor) {
    std::vector<CellBox> entries;
    for (const CellBox& cells : changed) entries.push_back(lattice.entries_of(cells));
    checker_ = earlier == nullptr
                   ? std::make_shared<CollisionChecker>(lattice.blocked(), threads, monitor)
                   : std::make_shared<CollisionChecker>(lattice.blocked(), *earlier->checker(),
                                                        entries, threads, monitor);
  }

  const Lattice& lattice() const { return lines_.lattice(); }

  const std::shared_ptr<const CollisionChecker>& checker() const override { return checker_; }
  Point spacing_m() const override { return lattice().spacing_m(); }
  double bytes() const override {
    const BitGrid& grid = *lattice().blocked();
    return static_cast<double>(grid.words().size_bytes() + leap_field_bytes(grid.extent()) +
                               space().obstacles().bytes());
  }
  CellBox covering(const CellBox& cells) const override { return lattice().entries_of(cells); }
  Point place(Cell cell) const override { return space().to_world(lattice().place(cell)); }
  std::optional<Cell> anchor(Point place) const override {
    return lattice().anchor(space().from_world(place));
  }
  bool is_quick() const override { return false; }

  std::vector<Point> along(const Query& ends, std::span<const Cell> path) const override {
    const Vec start = space().from_world(ends.start);
    const Vec goal = space().from_world(ends.goal);
    if (space().is_legal(start, goal)) return {ends.start, ends.goal};
    return space().to_world(lines_.along(start, path, goal), ends.start, ends.goal);
  }

 private:
  const FreeSpace& space() const { return lines_.space(); }

  LatticeLines lines_;
  std::shared_ptr<const CollisionChecker> checker_;
};

class BallRobot : public RoundRobot {
 public:
  explicit BallRobot(Lattice centres) : centres_(std::move(centres)) {}

  bool is_valid(Point place) const override { return centres_.space().holds(place); }
  bool is_valid(Point from, Point to) const override {
    const FreeSpace& space = centres_.space();
    return space.is_legal(space.from_world(from), space.from_world(to));
  }

  std::shared_ptr<const RobotGrid> grid(ThreadPool& threads, const Monitor& monitor,
                                        const RobotGrid* earlier,
                                        std::span<const CellBox> changed) const override {
    const FreeSpace& space = centres_.space();
    const Lattice::Spacing spacing = Lattice::finest_for(space);
    const auto* before = dynamic_cast<const LatticeGrid*>(earlier);
    const Lattice lattice = spacing == Lattice::Spacing::kCentres ? centres_
                            : before == nullptr
                                ? Lattice(space, spacing, threads, monitor)
                                : Lattice(space, before->lattice(), changed, threads, monitor);
    return std::make_shared<LatticeGrid>(lattice, threads, monitor, before, changed);
  }

 private:
  Lattice centres_;
};

}  // namespace

std::shared_ptr<const RoundRobot> make_ball_robot(const Lattice& centres) {
  return std::make_shared<BallRobot>(centres);
}

std::shared_ptr<const RobotGrid> make_lattice_grid(const Lattice& lattice, ThreadPool& threads,
                                                   const Monitor& monitor) {
  return std::make_shared<LatticeGrid>(lattice, threads, monitor);
}

}  // namespace prm
