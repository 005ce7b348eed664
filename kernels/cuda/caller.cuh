#pragma once

#include "kernels/cuda/executor.cuh"

namespace prm::cuda {

/// Makes the first GPU this thread's, and gives an executor on the legacy default stream, for work
/// on a caller's arrays. Throws kUnavailable without a usable GPU.
CudaExecutor executor_for_caller();

/// Whether a caller's streams may use some memory. They are then waited for before it is freed.
enum class Lent { kNo, kYes };
/// Memory that may outlive every back end, and that any stream may use at once.
std::shared_ptr<void> allocate_lasting(std::size_t bytes, Lent lent);

}  // namespace prm::cuda
