#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "kernels/model/occupancy.hpp"
#include "kernels/model/row_block.hpp"

/// Arrays that a caller has, or wants, in the memory of the first GPU, whichever back end builds
/// and plans. The work is queued on CUDA's legacy default stream, and is done when a call returns.
/// Those that start CUDA throw kUnavailable without a usable GPU, and kDevice if it fails.
namespace prm {

class CollisionBits;
struct PosePaths;
struct RoadmapData;

/// It never starts CUDA. Throws kUsage for memory of another GPU than the first.
bool is_on_gpu(const void* memory);
/// For all the work that any stream has queued.
void wait_for_gpu();

/// Any stream may still be using the memory when it is released.
std::shared_ptr<void> allocate_on_gpu(std::size_t bytes);
/// In either direction.
void copy_with_gpu(void* to, const void* from, std::size_t bytes);

/// The grids stay on the GPU until the host reads them.
ClassifiedCells classify_on_gpu(const StridedCells& cells, FreeRange free);
/// The cells of two grids that share none, on the GPU. Nullopt unless both grids lie there.
std::optional<BitGrid> united_on_gpu(const BitGrid& a, const BitGrid& b);
/// As `CollisionBits::fill`, for a block that lies on the GPU.
void fill_on_gpu(const RowBlock& block, const CollisionBits& collisions,
                 const RoadmapData& roadmap);
/// Fills a vehicle's D into a block that lies on the GPU.
void measure_poses_on_gpu(const RowBlock& block, const PosePaths& paths);

}  // namespace prm
