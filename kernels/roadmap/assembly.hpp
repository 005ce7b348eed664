#pragma once

#include <span>
#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/model/row_block.hpp"
#include "kernels/roadmap/graph_budget.hpp"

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
  /// Per block, because one growing vector would need twice the room.
  std::vector<std::vector<std::int32_t>> indices_;
};

/// Gives each edge the length that D has for it.
void measure_edges(Graph& graph, std::span<const Cell> nodes, Metric metric, ThreadPool& threads);

}  // namespace prm
