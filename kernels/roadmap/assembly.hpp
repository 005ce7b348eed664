#pragma once

#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/model/row_block.hpp"
#include "kernels/roadmap/graph_budget.hpp"

// Assembles a roadmap's sparse Graph, and gives its edges their lengths and speed limits.

namespace prm {

/// Gathers the free pairs of N into a graph, without lengths, as its rows stream past.
class GraphCollector {
 public:
  explicit GraphCollector(const GraphBudget& budget) : budget_(budget) {}

  /// Throws kLimit as soon as the graph outgrows its budget.
  void add(const RowBlock& block);
  Graph finish();

 private:
  GraphBudget budget_;
  Graph graph_;
  /// The neighbours are kept per block, because one growing vector would need twice the room.
  std::vector<std::vector<std::int32_t>> indices_;
};

/// Gives each edge between the roadmap's nodes the length that D has for it, and the speed limit of
/// the map's zones. An `earlier` graph of the same nodes and zones saves work on its own edges.
void measure_edges(Graph& graph, const RoadmapData& roadmap, ThreadPool& threads,
                   const Graph* earlier = nullptr);

/// A graph keeps no speed limits or penalties where no edge has one.
void drop_if_all_zero(std::vector<float>& costs);

}  // namespace prm
