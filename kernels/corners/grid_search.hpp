#pragma once

#include <vector>

#include "kernels/collision/collision_checker.hpp"
#include "kernels/corners/free_boxes.hpp"
#include "kernels/corners/path.hpp"
#include "kernels/search/open_list.hpp"

namespace prm {

/// Finds ways on the grid itself, so it misses no passage. It is A* over the boxes of free space
/// and not over cells, of which one dead end in a large map holds millions. Each box is entered
/// where the line to the goal meets it, straight from the last turn if that is free (after Nash,
/// Koenig and Tovey's Lazy Theta*).
class GridSearch {
 public:
  /// A way to a cell of a box.
  struct Label {
    Cell cell;
    std::int32_t box;
    std::int32_t turn;      ///< The label that it comes straight from.
    std::int32_t previous;  ///< The label of the box before, until the last segment is tested.
    double length_m;
  };

  /// The checker and the memory must outlive the search.
  GridSearch(const CollisionChecker& checker, Point resolution, std::pmr::memory_resource& memory,
             const Monitor& monitor);

  /// The cells must be free.
  bool connected(Cell a, Cell b) const { return boxes_.connected(a, b); }
  /// Returns a path, or an empty one if it finds none shorter than `bound_m`. With an infinite
  /// bound it finds a path wherever one exists.
  Path find(Cell start, Cell goal, double bound_m, const Monitor& monitor) const;

 private:
  const CollisionChecker* checker_;
  std::pmr::memory_resource* memory_;
  PathMetric metric_;
  FreeBoxes boxes_;
};

}  // namespace prm
