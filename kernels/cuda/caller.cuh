#pragma once

#include "kernels/cuda/executor.cuh"

namespace prm::cuda {

/// Makes the first GPU this thread's, and gives an executor on the legacy default stream, for work
/// on a caller's arrays. Throws kUnavailable without a usable GPU.
CudaExecutor executor_for_caller();

}  // namespace prm::cuda
