#pragma once

#include <functional>
#include <memory>

#include "kernels/backend/backend.hpp"
#include "kernels/cuda/executor.cuh"

// Streams the matrices from the GPU to the host: one block of rows is copied while the next is
// made.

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

/// Starts the kernels that fill a row block in memory that the device can write, and returns the
/// number of pairs that they test. It is called for the blocks in order.
using BlockMaker = std::function<double(const RowBlock&)>;

/// The rows of a layout in the larger blocks that a BlockMaker is given.
BlockLayout launches_of(BlockLayout layout, const Ring& ring);

/// Streams the rows to the host. While the caller handles one block, the next is being copied and
/// the one after computed.
std::unique_ptr<RowSource> stream_rows(BlockMaker make, const BlockLayout& layout, Ring& ring,
                                       const CudaExecutor& executor, Profile* profile);

}  // namespace prm::cuda
