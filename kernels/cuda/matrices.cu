#include "kernels/collision/tile_walk.cuh"
#include "kernels/cuda/check.cuh"
#include "kernels/cuda/matrices.cuh"

namespace prm::cuda {
namespace {

/// Writes a tile whose rows are `rows`. Each warp takes whole rows, so that its stores coalesce.
template <class Collides>
__device__ void write_tile(const TileJob& job, int tile_row, int tile_column,
                           const SharedTile::Node* rows, const SharedTile::Node* columns,
                           Collides collides) {
  const RowBlock& block = job.block;
  const int column = tile_column * kTile + threadIdx.x;
  if (column >= block.columns) return;
  const Cell to = columns[threadIdx.x].cell();
  const int height = min(kTile, block.columns - tile_row * kTile);
#pragma unroll 1
  for (int r = threadIdx.y; r < height; r += kWarpsPerTile) {
    const std::int64_t entry = job.entry(tile_row * kTile + r, column);
    const Cell from = rows[r].cell();
    block.collisions[entry] = collides(r) & 1;
    if (block.distances != nullptr) block.distances[entry] = job.metric(from, to);
    if (block.steps != nullptr) block.steps[entry] = steps_between(from, to);
  }
}

/// Per multiprocessor. Measuring distances takes more registers.
template <class Walk>
constexpr int kResidentTiles = std::is_same_v<Walk, BallWalk> ? 6 : 8;

/// One thread block makes one tile of D, N and the steps, and its mirror image.
template <class Walk>
__global__ void __launch_bounds__(kWarpsPerTile* kTile, kResidentTiles<Walk>)
    matrices_kernel(const TileJob job, const Walk walk) {
  __shared__ SharedTile tile;
  const int tile_row = job.first_tile_row() + blockIdx.x;
  // Right to left: the longest segments start first, and the cheap tiles fill the launch's tail.
  const int tile_column = gridDim.y - 1 - blockIdx.y;
  const TileJob::Work work = job.work(tile_row, tile_column);
  if (work == TileJob::Work::kNone) return;
  const bool recall = work == TileJob::Work::kRecall;
  const bool diagonal = tile_row == tile_column;
  const int lane = threadIdx.x;

  if (threadIdx.y == 0) {
    // Past the matrices' edge the last node stands in; nothing is written there.
    const auto node = [&](int tile_index) {
      const Cell cell = job.nodes[min(tile_index * kTile + lane, job.block.columns - 1)];
      return SharedTile::Node{cell.x, cell.y, cell.z};
    };
    tile.rows[lane] = node(tile_row);
    tile.columns[lane] = node(tile_column);
    tile.hits[lane] = recall ? job.saved_tile(tile_column, tile_row)[lane] : 0;
    if (lane == 0) tile.queued = tile.taken = 0;
  }
  __syncthreads();
  if (!recall) {
    tile.probe(walk.field, diagonal);
    __syncthreads();
    tile.walk(walk);
    __syncthreads();
  }

  const TileRow own_row = tile.hits[lane];
  const TileRow straight = recall ? 0 : ~0U;
  const TileRow turned = recall || diagonal ? own_row : 0;
  write_tile(job, tile_row, tile_column, tile.rows, tile.columns,
             [&](int r) { return (tile.hits[r] & straight) >> lane | turned >> r; });
  if (job.mirrors(tile_row, tile_column)) {
    write_tile(job, tile_column, tile_row, tile.columns, tile.rows,
               [&](int r) { return own_row >> r; });
  }
  if (threadIdx.y == 0 && job.saves(tile_row, tile_column))
    job.saved_tile(tile_row, tile_column)[lane] = own_row;
}

template <class Walk>
void launch(const TileJob& job, const Walk& walk, cudaStream_t stream) {
  matrices_kernel<<<dim3(job.tile_rows(), job.tile_columns()), dim3(kTile, kWarpsPerTile), 0,
                    stream>>>(job, walk);
  PRM_CUDA(cudaGetLastError());
}

}  // namespace

void launch_matrices(const TileJob& job, const LeapingWalk& walk, cudaStream_t stream) {
  launch(job, walk, stream);
}

void launch_matrices(const TileJob& job, const BallWalk& walk, cudaStream_t stream) {
  launch(job, walk, stream);
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return PRM_CUDA_STATUS(cudaFuncGetAttributes(&attributes, matrices_kernel<LeapingWalk>));
}

}  // namespace prm::cuda
