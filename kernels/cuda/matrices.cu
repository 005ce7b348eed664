#include "kernels/common/leaping_walk.hpp"
#include "kernels/cuda/check.cuh"
#include "kernels/cuda/matrices.cuh"

namespace prm::cuda {
namespace {

constexpr int kWarps = 4;
/// A warp tests a patch of 4 x 8 pairs: its segments start and end near each other, so they read
/// the same boxes and take about as many leaps.
constexpr int kPatchRows = 4;
constexpr int kPatchColumns = kTile / kPatchRows;

/// One thread block makes one tile.
__global__ void __launch_bounds__(kWarps* kTile)
    matrices_kernel(const TileJob job, const LeapFieldView field) {
  __shared__ Cell row_nodes[kTile];
  __shared__ Cell column_nodes[kTile];
  __shared__ TileRow hits[kTile];

  const int tile_row = job.first_tile_row() + blockIdx.y;
  const int tile_column = blockIdx.x;
  const TileJob::Work work = job.work(tile_row, tile_column);
  if (work == TileJob::Work::kNone) return;
  const bool recall = work == TileJob::Work::kRecall;
  const int first_row = tile_row * kTile;
  const int first_column = tile_column * kTile;
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;

  if (warp == 0) {
    row_nodes[lane] = job.nodes[min(first_row + lane, job.block.columns - 1)];
    column_nodes[lane] = job.nodes[min(first_column + lane, job.block.columns - 1)];
    hits[lane] = recall ? job.saved_tile(tile_column, tile_row)[lane] : 0;
  }
  __syncthreads();

  if (!recall) {
#pragma unroll 1
    for (int patch = warp; patch < kTile; patch += kWarps) {
      const int r = patch / kPatchRows * kPatchRows + lane / kPatchColumns;
      const int c = patch % kPatchRows * kPatchColumns + lane % kPatchColumns;
      if (job.tests(first_row + r, first_column + c) &&
          segment_collides(field, row_nodes[r], column_nodes[c])) {
        atomicOr(&hits[r], TileRow{1} << c);
      }
    }
    __syncthreads();
  }

  // Each warp writes whole rows of the tile, so that its stores coalesce.
  const bool diagonal = tile_row == tile_column;
  const bool mirror = !diagonal && job.mirrors(tile_row, tile_column);
  for (int r = warp; r < kTile; r += kWarps) {
    const bool straight = (hits[r] >> lane & 1) != 0;
    const bool turned = (hits[lane] >> r & 1) != 0;
    job.write(first_row + r, first_column + lane, row_nodes[r], column_nodes[lane],
              recall ? turned : straight || (diagonal && turned));
    if (mirror)
      job.write(first_column + r, first_row + lane, column_nodes[r], row_nodes[lane], turned);
  }
  if (warp == 0 && job.saves(tile_row, tile_column)) {
    job.saved_tile(tile_row, tile_column)[lane] = hits[lane];
  }
}

}  // namespace

void launch_matrices(const TileJob& job, const LeapFieldView& field, cudaStream_t stream) {
  matrices_kernel<<<dim3(job.tile_columns(), job.tile_rows()), dim3(kTile, kWarps), 0, stream>>>(
      job, field);
  PRM_CUDA(cudaGetLastError());
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return PRM_CUDA_STATUS(cudaFuncGetAttributes(&attributes, matrices_kernel));
}

}  // namespace prm::cuda
