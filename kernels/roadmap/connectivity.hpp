#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/row_block.hpp"

namespace prm {

struct Connectivity {
  std::int64_t edges = 0;
  std::int64_t components = 0;
};

/// The nodes that the edges added so far join, as a disjoint-set forest.
class Components {
 public:
  explicit Components(std::int32_t nodes,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// Returns whether the two were apart.
  bool join(std::int32_t a, std::int32_t b);
  /// The lowest node of the component.
  std::int32_t of(std::int32_t node);
  /// That of every node.
  std::pmr::vector<std::int32_t> labels() &&;

 private:
  std::pmr::vector<std::int32_t> parents_;
};

/// An edge joins its nodes, whichever way it runs.
Connectivity connectivity_of(const Graph& graph, ThreadPool& threads);

/// The same for the free pairs of N, as its rows stream past.
class ConnectivityCounter {
 public:
  void add(const RowBlock& block);
  Connectivity result() const { return result_; }

 private:
  std::vector<std::int32_t> components_;  ///< Of the nodes whose rows have come.
  Connectivity result_;
};

}  // namespace prm
