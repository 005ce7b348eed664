#include "kernels/roadmap/assembly.hpp"

#include <algorithm>
#include <utility>

#include "kernels/cpu/executor.hpp"

namespace prm {

void GraphCollector::add(const RowBlock& block) {
  // The diagonal is 0 too, but no edge.
  const std::int64_t found =
      std::count(block.collisions, block.collisions + block.entries(), 0) - block.rows;
  const std::int64_t before = graph_.indptr.back();
  const auto total = static_cast<double>(before + found);
  if (!budget_.holds(total, kBytesPerGraphEntry)) {
    budget_.require(total * block.columns / (block.first_row + block.rows), kBytesPerGraphEntry);
  }

  std::vector<std::int32_t>& indices = indices_.emplace_back(found + 1);
  std::int64_t kept = 0;
  for (std::int32_t r = 0; r < block.rows; ++r) {
    const std::uint8_t* row = block.collisions + std::int64_t{r} * block.columns;
    for (std::int32_t column = 0; column < block.columns; ++column) {
      indices[kept] = column;  // Kept or overwritten: no branch to mispredict.
      kept += int{row[column] == 0} & int{column != block.first_row + r};
    }
    graph_.indptr.push_back(before + kept);
  }
  indices.pop_back();
}

Graph GraphCollector::finish() {
  graph_.indices.reserve(graph_.indptr.back());
  for (const auto& indices : std::exchange(indices_, {})) {
    graph_.indices.insert(graph_.indices.end(), indices.begin(), indices.end());
  }
  return std::move(graph_);
}

void measure_edges(Graph& graph, std::span<const Cell> nodes, Metric metric, ThreadPool& threads) {
  graph.lengths_m.resize(graph.indices.size());
  CpuExecutor(threads).for_each(graph.node_count(), [&](std::int64_t node) {
    for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry) {
      graph.lengths_m[entry] = metric(nodes[node], nodes[graph.indices[entry]]);
    }
  });
}

}  // namespace prm
