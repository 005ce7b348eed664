#pragma once

#include "kernels/backend/pose_job.hpp"
#include "kernels/cuda/rows.cuh"

namespace prm::cuda {

/// Copies a vehicle's job to the device, for making its D and N there.
BlockMaker maker_of_poses(const PoseJob& job, const CudaExecutor& executor);

}  // namespace prm::cuda
