#pragma once

#include "kernels/cuda/passages.cuh"
#include "kernels/search/device_router.hpp"

// Makes the GPU's implementations of DeviceRouter and Weigher.

namespace prm::cuda {

/// Returns a router, or null if the all-pairs table does not fit `job.room_bytes`. `walk` reads a
/// map in device memory, which must outlive the router.
std::shared_ptr<DeviceRouter> make_router(const RouterJob& job, const AnyWalk& walk, Extent extent,
                                          const CudaExecutor& executor, const Monitor& monitor);

/// Returns a Weigher for these targets, or null if it would need more than `room_bytes`.
std::unique_ptr<Weigher> make_weigher(const GraphView& graph, const AnyWalk& walk,
                                      const WeigherJob& job, double room_bytes,
                                      const CudaExecutor& executor);

}  // namespace prm::cuda
