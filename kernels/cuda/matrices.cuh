#pragma once

#include <cuda_runtime.h>

#include "kernels/collision/ball_walk.hpp"
#include "kernels/collision/tiles.hpp"

namespace prm::cuda {

/// Starts the fused kernel that fills a row block of D, N and the steps.
void launch_matrices(const TileJob& job, const LeapingWalk& walk, cudaStream_t stream);
void launch_matrices(const TileJob& job, const BallWalk& walk, cudaStream_t stream);

/// Success if this build has code that the current device can run.
cudaError_t probe_kernel_image();

}  // namespace prm::cuda
