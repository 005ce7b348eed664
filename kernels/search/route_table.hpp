#pragma once

#include "kernels/search/path.hpp"
#include "kernels/search/query_end.hpp"

namespace prm {

/// The weights of the lightest ways between all vertices. A query then needs no search: it joins
/// its ends to the vertices that they see, and takes the least sum.
class RouteTable {
 public:
  /// 400 MiB.
  static constexpr std::int32_t kMostVertices = 10'240;
  static double bytes_for(double vertices) { return vertices * (vertices + 32) * sizeof(Weight); }

  /// The graph must have kept all its edges. It and `nearby` must outlive the table.
  RouteTable(const VisibilityGraph& graph, NearbyView nearby, ThreadPool& threads,
             const Monitor& monitor);

  /// The same as GraphSearch finds. Safe on any thread.
  Path find(Cell start, Cell goal) const;

 private:
  const Weight* from(std::int64_t vertex) const { return weights_.data() + vertex * stride_; }
  Passage pair_up(std::span<const Edge> entries, std::span<const Edge> exits, Cell goal,
                  Passage best) const;

  const VisibilityGraph& graph_;
  NearbyView nearby_;
  std::vector<VertexColumns> columns_;
  std::int64_t stride_;
  SearchMemory::Lease lease_;
  HostBuffer<Weight> weights_;
};

}  // namespace prm
