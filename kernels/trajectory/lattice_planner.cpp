#include "kernels/trajectory/lattice_planner.hpp"

#include "kernels/search/path_finder.hpp"
#include "kernels/update/regions.hpp"

namespace prm {
namespace {

SearchOptions with_bytes_of(const Lattice& lattice, SearchOptions options) {
  const BitGrid& grid = *lattice.blocked();
  options.used_bytes +=
      static_cast<double>(grid.words().size_bytes() + leap_field_bytes(grid.extent()) +
                          lattice.space().obstacles().bytes());
  return options;
}

}  // namespace

std::unique_ptr<const PathFinder> make_finder(const Lattice& lattice, const SearchOptions& options,
                                              ThreadPool& threads, const Monitor& monitor) {
  return std::make_unique<PathFinder>(
      std::make_shared<CollisionChecker>(lattice.blocked(), threads, monitor), lattice.spacing_m(),
      with_bytes_of(lattice, options), threads, monitor);
}

std::unique_ptr<const PathFinder> updated_finder(const Lattice& lattice, const PathFinder& earlier,
                                                 Differences differences,
                                                 const SearchOptions& options, ThreadPool& threads,
                                                 const Monitor& monitor) {
  for (auto* boxes : {&differences.closing, &differences.opening, &differences.all}) {
    for (CellBox& box : *boxes) box = lattice.entries_of(box);
  }
  auto checker = std::make_shared<CollisionChecker>(lattice.blocked(), earlier.graph().checker(),
                                                    differences.all, threads, monitor);
  return std::make_unique<PathFinder>(std::move(checker), earlier, differences,
                                      with_bytes_of(lattice, options), monitor);
}

LatticePlanner::LatticePlanner(Lattice lattice, ThreadPool& threads, const Monitor& monitor,
                               const SearchOptions& options)
    : lines_(std::move(lattice), monitor),
      finder_(make_finder(lines_.lattice(), options, threads, monitor)) {}

LatticePlanner::~LatticePlanner() = default;

Polyline LatticePlanner::route(Vec start, Vec goal, const Monitor& monitor) const {
  if (lines_.space().is_legal(start, goal)) return {start, goal};
  const std::optional<Cell> first = lines_.lattice().anchor(start);
  const std::optional<Cell> last = lines_.lattice().anchor(goal);
  if (!first || !last) return {};
  const Path path = finder_->find(*first, *last, monitor).path;
  return path.empty() ? Polyline() : lines_.along(start, path, goal);
}

}  // namespace prm
