#pragma once

#include "kernels/collision/tiles.hpp"
#include "kernels/cuda/executor.cuh"
#include "kernels/roadmap/connectivity.hpp"

namespace prm::cuda {

/// Counts the edges and components of a symmetric N, which lies on the device as TileJob::bits.
Connectivity count_free_pairs(const TileRow* bits, std::int32_t nodes,
                              const CudaExecutor& executor);

}  // namespace prm::cuda
