#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/base/thread_pool.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/row_block.hpp"

// Counts a roadmap's edges and connected components.

namespace prm {

struct Connectivity {
  std::int64_t edges = 0;
  std::int64_t components = 0;
};

/// Connected components as a disjoint-set forest (union-find).
class Components {
 public:
  explicit Components(std::int32_t nodes,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// Merges the components of two nodes, and returns whether they were apart.
  bool join(std::int32_t a, std::int32_t b);
  /// The lowest node of the component.
  std::int32_t of(std::int32_t node);
  /// For each node, the lowest node of its component.
  std::pmr::vector<std::int32_t> labels() &&;

 private:
  std::pmr::vector<std::int32_t> parents_;
};

/// Counts edges and components. An edge joins its nodes, whichever way it runs.
Connectivity connectivity_of(const Graph& graph, ThreadPool& threads);

/// Counts edges and components of the free pairs of N, as its rows stream past.
class ConnectivityCounter {
 public:
  void add(const RowBlock& block);
  Connectivity result() const { return result_; }

 private:
  std::vector<std::int32_t> components_;  ///< The component of each node whose row has come.
  Connectivity result_;
};

}  // namespace prm
