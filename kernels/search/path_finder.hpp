#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "kernels/search/grid_search.hpp"
#include "kernels/search/route_index.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

struct Differences;

/// Finds ways between the free cells of a grid, and misses none. It follows a visibility graph of
/// its own, and turns to the grid where that fails or may have missed a passage.
///
/// A way depends only on the grid, the effort and its ends. Any number of threads may search at
/// once; a search that does not fit the memory even alone throws OverBudget.
class PathFinder {
 public:
  struct Result {
    Path path;             ///< Empty if there is no way.
    bool on_grid = false;  ///< The graph had none, or only a detour.
  };

  /// In `measure`, stands for an end that nothing reaches.
  static constexpr Cell kNowhere{-1, 0, 0};

  /// The threads must outlive the finder.
  PathFinder(std::shared_ptr<const CollisionChecker> checker, Point resolution,
             const SearchOptions& options, ThreadPool& threads, const Monitor& monitor);
  /// For a grid that differs so from the earlier finder's. Spread vertices stay
  /// where they can, so its ways also depend on the earlier grids.
  PathFinder(std::shared_ptr<const CollisionChecker> checker, const PathFinder& earlier,
             const Differences& differences, const SearchOptions& options, const Monitor& monitor);

  const VisibilityGraph& graph() const { return *graph_; }
  RouteIndex& index() const { return *index_; }

  Result find(Cell start, Cell goal, const Monitor& monitor) const;
  /// On all threads, and on the GPU if one is given and the table fits on it.
  Paths find_all(std::span<const CellPair> pairs, const std::shared_ptr<Backend>& gpu,
                 const Monitor& monitor) const;
  /// Gives `consumer` the lengths of ways from each source to each target, some rows at a time.
  /// They are not shortened, and infinite only where there is no way.
  void measure(std::span<const Cell> sources, std::span<const Cell> targets,
               const std::shared_ptr<Backend>& gpu, const LengthConsumer& consumer,
               const Monitor& monitor) const;

  bool fits_on(const std::shared_ptr<Backend>& gpu, const Monitor& monitor) const {
    return router_on(gpu, monitor) != nullptr;
  }
  /// Roughly, and with its preparation counted but not CUDA's start.
  double seconds_saved_by_gpu(Workload work) const;

 private:
  /// Stands in for a cell that sees no vertex of the graph's main part, but has a way to one.
  struct Anchor {
    Cell cell;
    double way_m = 0;
  };

  void choose_vertices(const Monitor& monitor);
  /// False if they are better chosen anew.
  bool keep_vertices(const PathFinder& earlier, std::span<const CellBox> changed,
                     const Monitor& monitor);
  /// No table can hold so many vertices, so there is no other search that A* must agree with.
  bool is_greedy() const {
    return effort_ == Effort::kUsual && graph_->size() > RouterJob::kMostVertices;
  }
  Result search(Cell start, Cell goal, const Monitor& monitor) const;
  Path search_graph(Cell start, Cell goal, const Monitor& monitor) const;
  Path shortened(const Path& path, int rounds, const Monitor& monitor) const;
  /// The obstacles lie closer together than a thinned graph's vertices, so its ways zigzag.
  bool is_cluttered() const;
  /// There, and on oblong cells, a thinned graph's detours are long enough to lose to plain steps.
  bool checks_axis_steps() const {
    return is_cluttered() || (!has_all_corners_ && metric_.cell_m.x != metric_.cell_m.y);
  }
  template <class Cells>
  bool is_trusted(const Cells& path) const;
  /// The best of the graph's way, which may be empty, and the grid's.
  Result check_on_grid(CellPair ends, Path path, const Monitor& monitor) const;
  /// This finder, or one with more vertices.
  const PathFinder& finder_for_lengths(const Monitor& monitor) const;
  /// Where the cells of a matrix join that part of the graph. Without one, each stands for itself.
  std::vector<Anchor> anchors_of(std::span<const Cell> cells, std::span<const std::int32_t> part,
                                 const Monitor& monitor) const;
  /// Made when first needed, which may be never.
  const GridSearch& grid(const Monitor& monitor) const;
  template <class Search>
  auto alone_if_need_be(const Search& search) const;
  std::shared_ptr<DeviceRouter> router_on(const std::shared_ptr<Backend>& gpu,
                                          const Monitor& monitor) const;

  std::shared_ptr<const CollisionChecker> checker_;
  PathMetric metric_;
  Effort effort_;
  ThreadPool& threads_;
  mutable SearchMemory memory_;
  std::optional<VisibilityGraph> graph_;
  mutable std::optional<RouteIndex> index_;
  int shortening_rounds_ = 0;
  std::int32_t chosen_vertices_ = 0;  ///< How many there were when last chosen anew.
  bool has_all_corners_ = false;
  double degree_ = 0;

  mutable std::mutex grid_mutex_;
  mutable std::optional<GridSearch> grid_;
  mutable std::atomic<bool> has_grid_ = false;

  mutable std::mutex finer_mutex_;
  mutable std::unique_ptr<PathFinder> finer_;

  mutable std::shared_mutex searching_;
  mutable std::mutex spare_mutex_;
  mutable std::vector<std::unique_ptr<GraphSearch>> spare_searches_;
};

}  // namespace prm
