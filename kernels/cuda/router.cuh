#pragma once

#include "kernels/cuda/passages.cuh"
#include "kernels/search/device_router.hpp"

namespace prm::cuda {

/// Null if the table does not fit the job's room.
std::shared_ptr<DeviceRouter> make_router(const RouterJob& job, const CudaExecutor& executor,
                                          const Monitor& monitor);

/// Null if so many targets do not fit the room.
std::unique_ptr<Weigher> make_weigher(const GraphView& graph, std::span<const Cell> targets,
                                      double room_bytes, const CudaExecutor& executor);

}  // namespace prm::cuda
