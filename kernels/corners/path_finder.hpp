#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "kernels/corners/grid_search.hpp"
#include "kernels/corners/vertices.hpp"
#include "kernels/corners/visibility_graph.hpp"
#include "kernels/search/graph_search.hpp"

namespace prm {

struct Differences;

/// Finds paths between the free cells of a grid, and misses none. It follows the graph of the
/// obstacles' corners, and turns to the grid where that graph has no way or, being thinned, may
/// have missed a passage.
///
/// A path depends only on the grid, the effort and its ends. Any number of threads may search at
/// once; a search that does not fit the memory even alone throws OverBudget.
class PathFinder {
 public:
  /// The finder of an earlier grid, and how that grid differed. Reusing it saves work, and changes
  /// no path.
  struct Earlier {
    const PathFinder& finder;
    const Differences& differences;
  };

  struct Found {
    Path path;
    bool on_grid = false;  ///< The graph missed this way.
  };
  struct AllFound {
    Paths paths;
    std::vector<std::uint8_t> on_grid;
  };

  /// The threads must outlive the finder.
  PathFinder(std::shared_ptr<const CollisionChecker> checker, Point cell_m,
             const SceneSource& scenes, SearchOptions options, ThreadPool& threads,
             const Monitor& monitor, const Earlier* earlier = nullptr);

  const VisibilityGraph& graph() const { return *graph_; }
  const GraphSearch& search() const { return *search_; }
  /// Whether the graph leaves corners out.
  bool is_thinned() const { return is_thinned_; }
  /// Whether the graph holds all corners of a 2D map, and so joins all that is connected.
  bool is_complete() const { return !spread_; }

  /// The cells must be free.
  bool connected(Cell a, Cell b, const Monitor& monitor) const {
    return grid(monitor).connected(a, b);
  }
  Found find(Cell start, Cell goal, const Monitor& monitor) const;
  /// Like find(), but the query does not count towards building the index for later queries.
  Found find_alone(Cell start, Cell goal, const Monitor& monitor) const;
  /// Finds many paths on all threads, and on the GPU if one is given and the table fits on it. In
  /// `pairs`, each start is followed by its goal.
  AllFound find_all(std::span<const Cell> pairs, const std::shared_ptr<Backend>& gpu,
                    const Monitor& monitor) const;
  /// Searches the grid, and returns the shorter of its path and `known`, which may be empty.
  Found find_on_grid(Cell start, Cell goal, Path known, const Monitor& monitor) const;

  double seconds_saved_by_gpu(Workload work) const {
    return search_->seconds_saved_by_gpu(work, shortening_rounds_ > 0 ? 1e-4 : 2e-5);
  }

 private:
  /// Makes the graph, and returns its degree.
  double choose_vertices(const SceneSource& scenes, const Earlier* earlier,
                         const CpuExecutor& executor, const Monitor& monitor);
  /// Whether the graph's ways across the map are nearly straight, so that more corners gain little.
  bool is_open(const CpuExecutor& executor, const Monitor& monitor) const;
  /// With so many rounds of shortening. Empty if the way is.
  Path path_by(Cell start, const Way& way, Cell goal, int rounds, const Monitor& monitor) const;
  Path shortened(const Path& path, int rounds, const Monitor& monitor) const;
  template <class Cells>
  bool is_trusted(const Cells& path) const;
  /// The grid search, which is made when first needed.
  const GridSearch& grid(const Monitor& monitor) const;

  std::shared_ptr<const CollisionChecker> checker_;
  PathMetric metric_;
  SearchOptions options_;
  ThreadPool& threads_;
  std::optional<SpreadCorners> spread_;
  std::optional<VisibilityGraph> graph_;
  std::optional<GraphSearch> search_;
  bool is_thinned_ = false;
  int shortening_rounds_ = 0;

  mutable std::mutex grid_mutex_;
  mutable std::optional<GridSearch> grid_;
  mutable std::atomic<bool> has_grid_ = false;
};

}  // namespace prm
