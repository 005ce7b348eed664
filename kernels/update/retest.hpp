#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/base/executor.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/regions.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/roadmap/collision_bits.hpp"

// Updates a roadmap's edges after a change of the map.

namespace prm {

/// The edges that a change closes and opens, as pairs with a < b in row order.
struct EdgeChanges {
  std::vector<NodePair> closed;
  std::vector<NodePair> opened;
};

/// Finds the edges that a change closes and opens. It tests only the pairs that pass the change.
class Retest {
 public:
  using Nodes = std::vector<std::int32_t>;
  /// Those of the others that are joined to `a` on the new map, in their order.
  using Joined = std::function<Nodes(std::int32_t a, std::span<const std::int32_t> others)>;

  /// The roadmap's nodes must outlive this object. The nodes from `first_added` on are new, and all
  /// their pairs are tested.
  Retest(const RoadmapData& roadmap, std::int32_t first_added, const Differences& differences,
         Joined joined, const CpuExecutor& executor);

  bool may_open() const { return !opening_.empty() || first_added_ < std::ssize(nodes_); }

  EdgeChanges of(const CollisionBits& collisions) const;
  /// The changes to a graph that has every free pair.
  EdgeChanges of_all_pairs(const Graph& graph) const;
  /// The changes to a graph that is to have the free pairs of `tried`.
  EdgeChanges of(const Graph& graph, const Graph& tried) const;
  /// The changes to a graph that may have only its own edges and `others`, which are in row order.
  EdgeChanges of(const Graph& graph, std::span<const NodePair> others) const;

 private:
  bool may_close(std::int32_t a, std::int32_t b) const;
  bool may_open(std::int32_t a, std::int32_t b) const;
  /// Appends the new nodes after `a` to some earlier ones.
  Nodes with_added(std::int32_t a, Nodes others) const;
  /// The edges of the graph from `a` to later nodes that may close.
  Nodes closing_in(const Graph& graph, std::int32_t a) const;
  /// Tests each node `a` with the nodes in `closing(a)`, to which it was joined, and in
  /// `opening(a)`, to which it was not. Both lists ascend.
  template <class Closing, class Opening>
  EdgeChanges test(const Closing& closing, const Opening& opening) const;

  std::span<const Cell> nodes_;
  std::int32_t first_added_;
  std::vector<CellBox> closing_;
  std::vector<CellBox> opening_;
  Joined joined_;
  CpuExecutor executor_;
};

/// The pairs that `knn` or `radius` tries, without lengths.
Graph tried_pairs(const RoadmapData& roadmap, Connect connect, CpuExecutor executor);

/// Applies the changes to a graph. The result has no lengths.
Graph changed_graph(const Graph& graph, const EdgeChanges& changes);

}  // namespace prm
