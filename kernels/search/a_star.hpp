#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/search/lists.hpp"
#include "kernels/search/many_sources.hpp"
#include "kernels/search/open_list.hpp"

// A* search on a SearchGraph, with the landmark heuristic.

namespace prm {

/// Each vertex's weights from a few vertices round the map's rim. By the triangle inequality they
/// bound the remaining weight far better than a straight line does (Goldberg and Harrelson, 2005).
using Landmarks = std::pmr::vector<SourceWeights>;
Landmarks find_landmarks(const SearchGraph& graph, const Monitor& monitor);

/// Limits that trade exactness for speed, on a graph so large that an exact search would take too
/// long.
struct Hurry {
  /// The factor on the heuristic. The path found may be heavier than the lightest by this factor
  /// (Pohl's weighted A*).
  double overestimate = 1;
  /// The search gives up after expanding this many vertices.
  std::int32_t most_visits = INT32_MAX;
};

/// An A* search, which needs no preprocessing of the graph. An object serves one thread, and
/// reusing it saves allocating its labels again.
class AStar {
 public:
  explicit AStar(const SearchGraph& graph, std::optional<Hurry> hurry = {});

  /// Returns the lightest path that passes at least one vertex. The landmarks may be empty; they
  /// change only the speed. A hurried search takes none, since they would change its result.
  Way find(const GraphEnd& start, const GraphEnd& goal, std::span<const SourceWeights> landmarks,
           const Monitor& monitor);

 private:
  static constexpr std::uint64_t kUnreached = ~0ULL;

  struct Label {
    /// The weight from the start in the high 32 bits, and the path's first vertex in the low 32.
    std::uint64_t way = kUnreached;
    std::int32_t parent = -1;
    Weight estimate = 0;  ///< The heuristic, set when the vertex is first reached.
    Weight exit = kFar;   ///< The weight of the vertex's edge to the goal.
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
