#pragma once

#include <span>
#include <vector>

#include "kernels/search/many_sources.hpp"
#include "kernels/search/open_list.hpp"
#include "kernels/search/path.hpp"

namespace prm {

/// Each vertex's weights from a few vertices round the map's rim. By the triangle inequality they
/// bound the way that is left far better than a straight line does (Goldberg and Harrelson, 2005).
using Landmarks = std::pmr::vector<SourceWeights>;
Landmarks find_landmarks(const VisibilityGraph& graph, const Monitor& monitor);

/// A* on the graph, which needs no preparation. It serves one thread, and is worth keeping.
class GraphSearch {
 public:
  /// A greedy one takes no landmarks. It looks at far fewer vertices, for ways up to 4% heavier.
  GraphSearch(const VisibilityGraph& graph, bool greedy);

  /// The lightest way by one vertex or more. The landmarks may be empty, and change no result.
  Path find(Cell start, Cell goal, std::span<const SourceWeights> landmarks,
            const Monitor& monitor);

 private:
  struct Label {
    /// The weight from the start, above the first vertex of that way.
    std::uint64_t way = ~0ULL;
    std::int32_t parent = -1;
    Weight estimate = 0;  ///< Of the way that is left; 0 until it is needed.
    Weight exit = kFar;   ///< Of its edge to the goal.
    bool expanded = false;
  };

  const VisibilityGraph& graph_;
  bool greedy_;
  std::pmr::vector<Label> labels_;
  std::pmr::vector<std::int32_t> touched_;
  OpenList open_;
  std::vector<Edge> edges_;
};

}  // namespace prm
