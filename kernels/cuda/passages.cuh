#pragma once

#include "kernels/cuda/min_plus.cuh"
#include "kernels/search/ends.hpp"
#include "kernels/search/nearby_vertices.hpp"

// The first step of a batch of queries on the GPU: finding each query's Passage, that is, the
// vertices at which its shortest path enters and leaves the graph.

namespace prm::cuda {

/// A graph and its all-pairs table of weights, in device memory.
struct GraphView {
  WeightMetric metric;
  const Vertex* vertices = nullptr;
  const Vec* offsets = nullptr;  ///< Null if all vertices lie at centres.
  std::int32_t size = 0;
  NearbyView nearby;
  WeightMatrix table;
};

/// The line-of-sight test between a query's ends and the vertices. If `kAnywhere` is false, all
/// points are cell centres, and the kernels are compiled without the code for other points.
template <class Walk, bool kAnywhere>
struct Sight {
  Walk walk;

  __device__ static GridPoint point(Cell cell, const Vec* offsets, std::int64_t index) {
    return {cell, kAnywhere && offsets != nullptr ? offsets[index] : Vec{}};
  }
  __device__ static GraphEnd end(const GraphEnds& ends, std::int64_t index) {
    GraphEnd found = ends[index];
    if (!kAnywhere) found.point.offset = {};
    return found;
  }
  __device__ bool sees(const GridPoint& a, const GridPoint& b) const {
    if (kAnywhere && !(a.is_centre() && b.is_centre()))
      return !point_walk_collides(walk, a.in_cells(), b.in_cells());
    return !probes_hit<2, 2>(walk.field, a.cell, b.cell) && !walk(a.cell, b.cell);
  }
};

/// Calls `use(sight)` with the simplest Sight for that walk. `anywhere` says whether any point lies
/// off its cell's centre.
template <class Use>
void with_sight(const AnyWalk& walk, bool anywhere, Use use) {
  if (const auto* ball = std::get_if<BallWalk>(&walk)) return use(Sight<BallWalk, true>{*ball});
  if (anywhere) return use(Sight<LeapingWalk, true>{std::get<LeapingWalk>(walk)});
  use(Sight<LeapingWalk, false>{std::get<LeapingWalk>(walk)});
}

/// Owns a copy of GraphEnds in device memory.
struct DeviceEnds {
  DeviceEnds(const GraphEnds& ends, const CudaExecutor& executor)
      : cells(executor.upload(ends.cells)),
        offsets(executor.upload(ends.offsets)),
        lists(executor.upload(ends.lists)),
        edges(executor.upload(ends.edges)) {}

  GraphEnds view() const {
    const auto all = [](const auto& buffer) { return std::span(buffer.data(), buffer.size()); };
    return {all(cells), all(offsets), all(lists), all(edges)};
  }

  DeviceBuffer<Cell> cells;
  DeviceBuffer<Vec> offsets;
  DeviceBuffer<GraphEnds::List> lists;
  DeviceBuffer<Edge> edges;
};

/// The Passage key of a query whose start and goal see each other, and which so needs no vertex.
inline constexpr std::uint64_t kStraight = ~0ULL;

/// Scratch memory in which each warp lists the edges from both ends of its current query.
struct EdgeScratch {
  static constexpr int kWarpsPerBlock = 4;

  Edge* edges = nullptr;
  int per_end = 0;
  int blocks = 0;
};

/// Finds the same Passage as RouteTable for each pair of start and goal. It skips the pairs whose
/// entry in `passages` already has the key kStraight.
void find_passages_async(const GraphView& graph, const AnyWalk& walk, const GraphEnds& pairs,
                         EdgeScratch scratch, Passage* passages, const CudaExecutor& executor);

}  // namespace prm::cuda
