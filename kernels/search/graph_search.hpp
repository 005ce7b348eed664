#pragma once

#include <mutex>
#include <shared_mutex>

#include "kernels/search/route_index.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

/// Finds the lightest ways through one graph: by A* at once, and from a table as soon as that has
/// paid, with the same result. Any number of threads may search at once; a search that does not
/// fit the memory even alone throws OverBudget.
class GraphSearch {
 public:
  /// Turns the weights from one source into that row of a matrix.
  using RowFinish = std::function<void(std::int64_t source, const Weight* weights, float* row)>;

  /// The graph and the threads must outlive the search. `degree` may be rough. Only a graph that is
  /// too large for any table may be searched in a hurry.
  GraphSearch(const SearchGraph& graph, double degree, ThreadPool& threads,
              std::optional<Hurry> hurry = {})
      : graph_(graph), degree_(degree), hurry_(hurry), threads_(threads), index_(graph) {}

  const SearchGraph& graph() const { return graph_; }
  RouteIndex& index() const { return index_; }
  /// The table on that GPU. Null without one, and where the table does not fit.
  std::shared_ptr<DeviceRouter> router_on(const std::shared_ptr<Backend>& gpu,
                                          const Monitor& monitor) const {
    return gpu ? index_.router_on(gpu, threads_, monitor) : nullptr;
  }

  /// By one vertex or more.
  Way find(const GraphEnd& start, const GraphEnd& goal, const Monitor& monitor) const;
  /// Weighs each source against each target as a Weigher does, and hands on some rows at a time.
  void measure(const GraphEnds& sources, const GraphEnds& targets, const RowFinish& finish,
               const LengthConsumer& consumer, const std::shared_ptr<Backend>& gpu,
               const Monitor& monitor) const;

  /// Roughly, and with its preparation counted but not CUDA's start. `route_s` is what a GPU saves
  /// a core for each route, once both have the table.
  double seconds_saved_by_gpu(Workload work, double route_s) const;

  /// Returns what `search` does. If memory runs out, it is tried again while no other runs.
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
