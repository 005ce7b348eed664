#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "kernels/search/grid_search.hpp"
#include "kernels/search/roadmap_search.hpp"

namespace prm {

/// Short paths between free cells: on the roadmap, and on the grid where the roadmap finds none or
/// a suspiciously long one. Safe on any thread.
class PathFinder {
 public:
  struct Result {
    Path path;                 ///< Empty exactly when the cells are not connected.
    bool grid_search = false;  ///< The roadmap had no path, or only a detour.
  };

  /// The checker must outlive the finder.
  PathFinder(const CollisionChecker& checker, Point resolution, std::span<const Cell> nodes,
             SearchGraph graph);

  Result find(Cell start, Cell goal, const Monitor& monitor) const;

 private:
  struct Scratch {
    RoadmapSearch::Scratch roadmap;
    GridSearch::Scratch grid;
  };

  Result search(Cell start, Cell goal, Scratch& scratch, const Monitor& monitor) const;
  /// Made when first needed, which on a good roadmap may be never.
  const GridSearch& grid(const Monitor& monitor) const;

  const CollisionChecker* checker_;
  PathMetric metric_;
  RoadmapSearch roadmap_;

  mutable std::mutex grid_mutex_;
  mutable std::optional<GridSearch> grid_;
  mutable std::atomic<bool> has_grid_ = false;

  mutable std::mutex scratch_mutex_;
  mutable std::vector<Scratch> spare_scratch_;
};

}  // namespace prm
