#include "kernels/trajectory/lattice_planner.hpp"

#include "kernels/trajectory/lattice_route.hpp"

namespace prm {

LatticePlanner::LatticePlanner(Lattice lattice, ThreadPool& threads, const Monitor& monitor)
    : lattice_(std::move(lattice)),
      checker_(lattice_.blocked(), threads, monitor),
      finder_(checker_, lattice_.spacing_m(), {}, {}) {
  const FreeSpace& space = lattice_.space();
  if (space.is_flat()) corners_.emplace(space.obstacles().blocked().view(), monitor);
}

Polyline LatticePlanner::route(Vec start, Vec goal, const Monitor& monitor) const {
  if (lattice_.space().is_legal(start, goal)) return {start, goal};
  const std::vector<Cell> first = lattice_.in_sight(start, 1);
  const std::vector<Cell> last = lattice_.in_sight(goal, 1);
  if (first.empty() || last.empty()) return {};
  const Path path = finder_.find(first[0], last[0], monitor).path;
  if (path.empty()) return {};
  return line_along(start, path, goal, lattice_, corners_ ? &*corners_ : nullptr);
}

}  // namespace prm
