#pragma once

#include "kernels/collision/leaping_walk.hpp"
#include "kernels/cuda/min_plus.cuh"
#include "kernels/search/nearby_vertices.hpp"
#include "kernels/search/paths.hpp"

namespace prm::cuda {

/// A visibility graph and its table in device memory.
struct GraphView {
  LeapFieldView field;
  WeightMetric metric;
  const Vertex* vertices = nullptr;
  std::int32_t size = 0;
  NearbyView nearby;
  WeightMatrix table;

  __device__ bool sees(Cell a, Cell b) const {
    return !probes_hit<2, 2>(field, a, b) && !segment_collides(field, a, b);
  }
};

/// Stands for a pair that sees each other.
inline constexpr std::uint64_t kStraight = 0;

/// Room for the edges of both ends of a query, for each warp at work.
struct EdgeScratch {
  static constexpr int kWarpsPerBlock = 4;

  Edge* edges = nullptr;
  int per_end = 0;
  int blocks = 0;
};

/// Per pair, the passage that RouteTable finds.
void find_passages_async(const GraphView& graph, const CellPair* pairs, std::int32_t count,
                         EdgeScratch scratch, Passage* passages, const CudaExecutor& executor);

}  // namespace prm::cuda
