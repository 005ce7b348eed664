#include "kernels/search/path_finder.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/search/shorten.hpp"

namespace prm {
namespace {

/// A route more than this many times as long as another, or as the straight line, is suspicious.
constexpr double kTrustedStretch = 1.05;

}  // namespace

PathFinder::PathFinder(const CollisionChecker& checker, Point resolution,
                       std::span<const Cell> nodes, SearchGraph graph)
    : checker_(&checker),
      metric_{resolution},
      roadmap_(checker, resolution, nodes, std::move(graph)) {}

PathFinder::Result PathFinder::find(Cell start, Cell goal, const Monitor& monitor) const {
  if (!checker_->collides(start, goal)) return {{start, goal}};
  // Spares a search of the whole roadmap; the answer is the same without.
  if (has_grid_ && !grid_->connected(start, goal)) return {};

  Scratch scratch;
  if (const std::lock_guard lock(scratch_mutex_); !spare_scratch_.empty()) {
    scratch = std::move(spare_scratch_.back());
    spare_scratch_.pop_back();
  }
  Result result = search(start, goal, scratch, monitor);
  const std::lock_guard lock(scratch_mutex_);
  spare_scratch_.push_back(std::move(scratch));
  return result;
}

PathFinder::Result PathFinder::search(Cell start, Cell goal, Scratch& scratch,
                                      const Monitor& monitor) const {
  Path path = roadmap_.find(start, goal, scratch.roadmap, monitor);
  // A route is free whatever the roadmap claims.
  const auto collides = [&](Cell a, Cell b) { return checker_->collides(a, b); };
  if (std::ranges::adjacent_find(path, collides) != path.end()) path.clear();

  double length_m = std::numeric_limits<double>::infinity();
  if (!path.empty()) {
    path = shorten(path, *checker_, metric_, monitor);
    length_m = metric_(path);
    if (length_m <= kTrustedStretch * metric_(start, goal)) return {std::move(path)};
  }
  if (!grid(monitor).connected(start, goal)) return {};
  if (Path other = grid_->find(start, goal, length_m, scratch.grid, monitor); !other.empty()) {
    other = shorten(other, *checker_, metric_, monitor);
    const double other_m = metric_(other);
    if (other_m < length_m) return {std::move(other), length_m > kTrustedStretch * other_m};
  }
  return {std::move(path)};
}

const GridSearch& PathFinder::grid(const Monitor& monitor) const {
  const std::lock_guard lock(grid_mutex_);
  if (!grid_) {
    grid_.emplace(*checker_, metric_.cell_m, monitor);
    has_grid_ = true;
  }
  return *grid_;
}

}  // namespace prm
