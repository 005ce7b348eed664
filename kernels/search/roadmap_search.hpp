#pragma once

#include <span>
#include <vector>

#include "kernels/collision/collision_checker.hpp"
#include "kernels/search/open_list.hpp"
#include "kernels/search/path.hpp"
#include "kernels/search/search_graph.hpp"

namespace prm {

/// A* on the roadmap, between two cells that need not be nodes. The ends are joined lazily: a node
/// is tested against one only when a route through it could still be the shortest.
class RoadmapSearch {
 public:
  /// One search's memory, worth keeping for the next.
  struct Scratch {
    struct Visit {
      float length_m;  ///< From the start; infinite until reached, negative once expanded.
      std::int32_t parent;
    };
    std::vector<Visit> visits;
    std::vector<std::int32_t> reached;
    OpenList open;
  };

  /// The checker must outlive the search.
  RoadmapSearch(const CollisionChecker& checker, Point resolution, std::span<const Cell> nodes,
                SearchGraph graph);

  /// The shortest way by one node or more.
  Path find(Cell start, Cell goal, Scratch& scratch, const Monitor& monitor) const;

 private:
  Path trace(Cell start, std::int32_t last, Cell goal, const Scratch& scratch) const;

  const CollisionChecker* checker_;
  Metric metric_;
  std::vector<Cell> nodes_;
  SearchGraph graph_;
  /// Around groups of consecutive nodes, which lie close together in Morton order.
  std::vector<CellBox> groups_;
};

}  // namespace prm
