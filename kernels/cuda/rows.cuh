#pragma once

#include <memory>
#include <span>

#include "kernels/backend/backend.hpp"
#include "kernels/collision/point_walk.hpp"
#include "kernels/cuda/executor.cuh"
#include "kernels/model/metric.hpp"

namespace prm::cuda {

/// The way by which row blocks reach the host. It is kept between builds, as pinning is slow.
struct Ring {
  /// The kernel writes straight into the pinned memory, with no copy. That suits a GPU that shares
  /// the host's DRAM; across PCIe the copy engine is faster.
  bool mapped = false;
  Stream copies;
  PinnedMemory memory;
  std::int64_t bytes = 0;
};

/// While the caller handles one block, the next is being copied and the one after computed.
std::unique_ptr<RowSource> stream_rows(const CudaExecutor& executor, Ring& ring,
                                       const AnyWalk& walk, std::span<const Cell> nodes,
                                       Metric metric, const BlockLayout& layout, Profile* profile);

}  // namespace prm::cuda
