#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/model/row_block.hpp"

namespace prm {

/// The edges that searches follow. Of a node's free edges it keeps the shortest in each of many
/// narrow cones (a Yao graph), so its size is linear in the nodes while routes barely grow.
struct SearchGraph {
  struct Edge {
    std::int32_t to = 0;
    float length_m = 0;

    friend bool operator==(Edge, Edge) = default;
  };

  std::vector<std::int64_t> offsets{0};
  std::vector<Edge> edges;

  std::span<const Edge> edges_from(std::int32_t node) const {
    return {edges.data() + offsets[node], edges.data() + offsets[node + 1]};
  }

  friend bool operator==(const SearchGraph&, const SearchGraph&) = default;
};

/// Prunes a roadmap's edges as they stream past. The same edges give the same graph, whether they
/// come as rows of N, in blocks of any size, or as a Graph.
class SearchGraphBuilder {
 public:
  /// The nodes and the threads must outlive the builder.
  SearchGraphBuilder(std::span<const Cell> nodes, Point resolution, ThreadPool& threads,
                     const Monitor& monitor = {});

  /// Every row once, in order. Only `collisions` is read.
  void add(const RowBlock& block);
  /// In place of all the rows.
  void add(const Graph& graph);
  /// Call it once, last. Nodes whose rows never came have no edges.
  SearchGraph finish();

 private:
  /// `neighbours(row, list)` gives the nodes that the row's node sees, and may use `list` for them.
  template <class Neighbours>
  void add_rows(std::int32_t rows, const Neighbours& neighbours);

  std::span<const Cell> nodes_;
  Metric metric_;
  ThreadPool* threads_;
  Monitor monitor_;
  bool flat_;
  SearchGraph graph_;
};

/// The most memory that the search graph of so many nodes takes while it is built.
std::int64_t search_graph_bytes(std::int64_t nodes);

}  // namespace prm
