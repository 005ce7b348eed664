#pragma once

#include "kernels/backend/backend.hpp"
#include "kernels/backend/pose_job.hpp"
#include "kernels/base/executor.hpp"

// D and N of a vehicle's poses on the CPU.

namespace prm {

/// One of the tests of a local path in kernels/motion/sweep.hpp.
using PathTest = bool (*)(const SweptBody&, const Glides&);

/// The source copies the job's poses and flags. Its map and body must outlive it.
std::unique_ptr<RowSource> stream_poses(const PoseJob& job, PathTest sweep,
                                        const BlockLayout& layout, const CpuExecutor& executor,
                                        Profile* profile);

/// Fills the block's rows of D.
void measure_poses(const RowBlock& block, const PosePaths& paths, const CpuExecutor& executor);

}  // namespace prm
