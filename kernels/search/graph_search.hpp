#pragma once

#include <mutex>
#include <shared_mutex>

#include "kernels/search/route_index.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

/// Finds the lightest paths through one graph. The first queries use A*, and later ones an
/// all-pairs table once there are enough to pay for it; the results are the same. Any number of
/// threads may search at once; a search that does not fit the memory even alone throws OverBudget.
class GraphSearch {
 public:
  /// The graph and the threads must outlive the search. `degree` is a rough number of edges per
  /// vertex. `hurry` may be given only for a graph that is too large for any table.
  GraphSearch(const SearchGraph& graph, double degree, ThreadPool& threads,
              std::optional<Hurry> hurry = {})
      : graph_(graph),
        degree_(degree),
        hurry_(hurry),
        threads_(threads),
        // Landmarks come only after some queries, and a hurried result must not depend on those.
        index_(graph, /*wants_landmarks=*/!hurry) {}

  const SearchGraph& graph() const { return graph_; }
  RouteIndex& index() const { return index_; }
  /// The router that holds the graph's table on that GPU. It is null if `gpu` is, or if the table
  /// does not fit.
  std::shared_ptr<DeviceRouter> router_on(const std::shared_ptr<Backend>& gpu,
                                          const Monitor& monitor) const {
    return gpu ? index_.router_on(gpu, threads_, monitor) : nullptr;
  }

  /// Returns the lightest path that passes at least one vertex.
  Way find(const GraphEnd& start, const GraphEnd& goal, const Monitor& monitor) const;
  /// Measures each source against each target as a Weigher does, and passes the rows on in blocks.
  void measure(const MatrixPoints& sources, const MatrixPoints& targets, const LengthRule& rule,
               const Settle& settle, const LengthSink& sink, const std::shared_ptr<Backend>& gpu,
               const Monitor& monitor) const;

  /// Estimates the time that a GPU would save on this work, counting its preparation but not CUDA's
  /// start. `route_s` is the time of one core that a GPU saves on each route, once both have the
  /// table.
  double seconds_saved_by_gpu(Workload work, double route_s) const;

  /// Calls `search` and returns its result. If it runs out of memory, it is called again while no
  /// other search runs.
  template <class Search>
  auto alone_if_need_be(const Search& search) const {
    try {
      const std::shared_lock together(searching_);
      return search();
    } catch (const OverBudget&) {
      const std::unique_lock alone(searching_);
      spare_searches_.clear();
      return search();
    }
  }

 private:
  const SearchGraph& graph_;
  double degree_;
  std::optional<Hurry> hurry_;
  ThreadPool& threads_;
  mutable RouteIndex index_;

  mutable std::shared_mutex searching_;
  mutable std::mutex spare_mutex_;
  mutable std::vector<std::unique_ptr<AStar>> spare_searches_;
};

}  // namespace prm
