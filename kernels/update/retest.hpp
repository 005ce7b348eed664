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

class PassingPairs;

/// The edges that a change closes and opens, as pairs with a < b in row order.
struct EdgeChanges {
  std::vector<NodePair> closed;
  std::vector<NodePair> opened;
};

/// Finds the edges that a change closes and opens. It tests only the pairs that pass the change.
class Retest {
 public:
  /// Whether two nodes are joined on the new map.
  using Joins = std::function<bool(std::int32_t a, std::int32_t b)>;

  /// The roadmap's nodes must outlive this object. The nodes from `first_added` on are new, and all
  /// their pairs are tested.
  Retest(const RoadmapData& roadmap, std::int32_t first_added, const Differences& differences,
         Joins joins, const CpuExecutor& executor);

  bool may_open() const { return !opening_.empty() || first_added_ < std::ssize(nodes_); }

  EdgeChanges of(const CollisionBits& collisions) const;
  /// The changes to a graph that has every free pair.
  EdgeChanges of_all_pairs(const Graph& graph) const;
  /// The changes to a graph that is to have the free pairs of `tried`.
  EdgeChanges of(const Graph& graph, const Graph& tried) const;
  /// The changes to a graph that may have only its own edges and `others`, which are in row order.
  EdgeChanges of(const Graph& graph, std::span<const NodePair> others) const;

 private:
  bool closes(std::int32_t a, std::int32_t b) const;
  bool opens(std::int32_t a, std::int32_t b) const;
  /// The later nodes whose pairs with this one may open.
  std::vector<std::int32_t> may_open_from(std::int32_t a, const PassingPairs& passing) const;
  /// The pairs that `find(a, add)` names by calling `add(b)`.
  template <class Find>
  std::vector<NodePair> collect(const Find& find) const;
  std::vector<NodePair> closed_in(const Graph& graph) const;

  std::span<const Cell> nodes_;
  std::int32_t first_added_;
  std::vector<CellBox> closing_;
  std::vector<CellBox> opening_;
  Joins joins_;
  CpuExecutor executor_;
};

/// The pairs that `knn` or `radius` tries, without lengths.
Graph tried_pairs(const RoadmapData& roadmap, Connect connect, CpuExecutor executor);

/// Applies the changes to a graph. The result has no lengths.
Graph changed_graph(const Graph& graph, const EdgeChanges& changes);

}  // namespace prm
