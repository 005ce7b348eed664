#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/search/lists.hpp"
#include "kernels/search/many_sources.hpp"
#include "kernels/search/open_list.hpp"

namespace prm {

/// Each vertex's weights from a few vertices round the map's rim. By the triangle inequality they
/// bound the way that is left far better than a straight line does (Goldberg and Harrelson, 2005).
using Landmarks = std::pmr::vector<SourceWeights>;
Landmarks find_landmarks(const SearchGraph& graph, const Monitor& monitor);

/// How a search may fall short, on a graph so large that an exact one would take too long.
struct Hurry {
  /// Estimates are so much too high, and a way may be so much heavier than the lightest (Pohl's
  /// weighted A*).
  double overestimate = 1;
  /// The search gives up after so many vertices.
  std::int32_t most_visits = INT32_MAX;
};

/// A* on the graph, which needs no preparation. It serves one thread, and is worth keeping.
class AStar {
 public:
  explicit AStar(const SearchGraph& graph, std::optional<Hurry> hurry = {});

  /// The lightest way by one vertex or more. The landmarks may be empty, and change no result.
  Way find(const GraphEnd& start, const GraphEnd& goal, std::span<const SourceWeights> landmarks,
           const Monitor& monitor);

 private:
  static constexpr std::uint64_t kUnreached = ~0ULL;

  struct Label {
    /// The weight from the start, above the first vertex of that way.
    std::uint64_t way = kUnreached;
    std::int32_t parent = -1;
    Weight estimate = 0;  ///< Of the way that is left, once the vertex is reached.
    Weight exit = kFar;   ///< Of its edge to the goal.
    bool expanded = false;
  };

  const SearchGraph& graph_;
  std::optional<Hurry> hurry_;
  std::pmr::vector<Label> labels_;
  std::pmr::vector<std::int32_t> touched_;
  OpenList open_;
  std::vector<Edge> edges_;
};

}  // namespace prm
