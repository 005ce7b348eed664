#pragma once

#include "kernels/search/lists.hpp"
#include "kernels/search/query_end.hpp"

namespace prm {

/// An all-pairs table: the weights of the lightest ways between all vertices. A query then needs no
/// search: it joins its ends to the vertices that they see, and takes the least sum.
class RouteTable {
 public:
  /// The table of this many vertices takes 400 MiB.
  static constexpr std::int32_t kMostVertices = 10'240;
  static double bytes_for(double vertices) { return vertices * (vertices + 32) * sizeof(Weight); }

  /// The reversed graph must have kept all its edges. The graph and `nearby` must outlive the
  /// table.
  RouteTable(const SearchGraph& graph, NearbyView nearby, ThreadPool& threads,
             const Monitor& monitor);

  /// Returns the same path as AStar does. Safe on any thread.
  Way find(const GraphEnd& start, const GraphEnd& goal) const;

 private:
  const Weight* from(std::int64_t vertex) const { return weights_.data() + vertex * stride_; }
  Passage pair_up(std::span<const Edge> entries, std::span<const Edge> exits, Cell goal,
                  Passage best) const;

  const SearchGraph& graph_;
  NearbyView nearby_;
  std::vector<VertexColumns> columns_;
  std::int64_t stride_;
  SearchMemory::Lease lease_;
  HostBuffer<Weight> weights_;
};

}  // namespace prm
