#pragma once

#include "kernels/collision/ball_walk.hpp"
#include "kernels/collision/tiles.hpp"
#include "kernels/cuda/executor.cuh"

namespace prm::cuda {

/// Starts the kernels that fill a row block of D, N and the steps.
void launch_matrices(const TileJob& job, const LeapingWalk& walk, const CudaExecutor& executor);
void launch_matrices(const TileJob& job, const BallWalk& walk, const CudaExecutor& executor);

/// Success if this build has code that the current device can run.
cudaError_t probe_kernel_image();

}  // namespace prm::cuda
