#pragma once

#include "kernels/cuda/passages.cuh"
#include "kernels/search/device_router.hpp"

namespace prm::cuda {

/// `walk` reads a map in device memory, which must outlive the router. Null if the table does not
/// fit the job's room.
std::shared_ptr<DeviceRouter> make_router(const RouterJob& job, const AnyWalk& walk, Extent extent,
                                          const CudaExecutor& executor, const Monitor& monitor);

/// Null if so many targets do not fit the room.
std::unique_ptr<Weigher> make_weigher(const GraphView& graph, const AnyWalk& walk,
                                      const GraphEnds& targets, double room_bytes,
                                      const CudaExecutor& executor);

}  // namespace prm::cuda
