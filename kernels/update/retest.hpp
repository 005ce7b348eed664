#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/cpu/executor.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/update/regions.hpp"

namespace prm {

/// Pairs with a < b, in row order.
struct EdgeChanges {
  std::vector<NodePair> closed;
  std::vector<NodePair> opened;
};

/// Finds the edges that a change closes and opens. It tests only the pairs that pass the change.
class Retest {
 public:
  /// The segment test on the new map.
  using Collides = std::function<bool(Cell a, Cell b)>;

  /// The nodes and the differences must outlive it.
  Retest(std::span<const Cell> nodes, const Differences& differences, Collides collides,
         const CpuExecutor& executor);

  EdgeChanges of(const CollisionBits& collisions) const;
  /// For a graph that has every free pair.
  EdgeChanges of_all_pairs(const Graph& graph) const;
  /// For one that is to have the free ones among these pairs.
  EdgeChanges of(const Graph& graph, const Graph& tried) const;
  /// For one that has only the free ones among its own edges and these, which are in row order.
  EdgeChanges of(const Graph& graph, std::span<const NodePair> others) const;

 private:
  bool closes(std::int32_t a, std::int32_t b) const;
  bool opens(std::int32_t a, std::int32_t b) const;
  /// The pairs that `find(a, add)` names by calling `add(b)`.
  template <class Find>
  std::vector<NodePair> collect(const Find& find) const;
  std::vector<NodePair> closed_in(const Graph& graph) const;

  std::span<const Cell> nodes_;
  const Differences& differences_;
  Collides collides_;
  CpuExecutor executor_;
};

/// The pairs that `knn` or `radius` tries, without lengths.
Graph tried_pairs(std::span<const Cell> nodes, const Map& map, Connect connect,
                  CpuExecutor executor);

/// Without lengths.
Graph changed_graph(const Graph& graph, const EdgeChanges& changes);

}  // namespace prm
