#include "kernels/cuda/min_plus.cuh"

namespace prm::cuda {
namespace {

constexpr int kSide = WeightMatrix::kSide;
/// Each thread keeps 4 x 4 entries of a tile in registers.
constexpr int kThreadsPerSide = kSide / 4;

__device__ uint4& four_at(Weight* first) {
  return *reinterpret_cast<uint4*>(first);
}

__device__ void lower(uint4& least, Weight a, uint4 b) {
  least = {min(least.x, a + b.x), min(least.y, a + b.y), min(least.z, a + b.z),
           min(least.w, a + b.w)};
}

/// A tile of `result` may also be a tile of `a` or `b`, as it is read whole before it is written.
__global__ void __launch_bounds__(kThreadsPerSide* kThreadsPerSide)
    min_plus_kernel(WeightMatrix result, WeightMatrix a, WeightMatrix b) {
  __shared__ uint4 left[kSide][kThreadsPerSide + 1];
  __shared__ uint4 right[kSide][kThreadsPerSide];
  const int x = threadIdx.x;
  const int y = threadIdx.y * 4;
  const int row = blockIdx.y * kSide + y;
  const int column = blockIdx.x * kSide + x * 4;
  uint4 before[4];
  uint4 least[4];
  for (int i = 0; i < 4; ++i) least[i] = before[i] = four_at(result.row(row + i) + column);
  for (int first = 0; first < a.columns; first += kSide) {
    for (int i = 0; i < 4; ++i) {
      left[y + i][x] = four_at(a.row(row + i) + first + x * 4);
      right[y + i][x] = four_at(b.row(first + y + i) + column);
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < kThreadsPerSide; ++k) {
      const uint4 below[] = {right[4 * k][x], right[4 * k + 1][x], right[4 * k + 2][x],
                             right[4 * k + 3][x]};
      for (int i = 0; i < 4; ++i) {
        const uint4 beside = left[y + i][k];
        lower(least[i], beside.x, below[0]);
        lower(least[i], beside.y, below[1]);
        lower(least[i], beside.z, below[2]);
        lower(least[i], beside.w, below[3]);
      }
    }
    __syncthreads();
  }
  // Only changes are written, so a tile that is final may be read by other blocks meanwhile.
  for (int i = 0; i < 4; ++i) {
    if (least[i].x != before[i].x || least[i].y != before[i].y || least[i].z != before[i].z ||
        least[i].w != before[i].w) {
      four_at(result.row(row + i) + column) = least[i];
    }
  }
}

__global__ void close_tile_kernel(WeightMatrix whole) {
  __shared__ Weight tile[kSide][kSide];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < kSide; y += blockDim.y) tile[y][x] = whole.row(y)[x];
  for (int k = 0; k < kSide; ++k) {
    __syncthreads();
    for (int y = threadIdx.y; y < kSide; y += blockDim.y) {
      if (const Weight by_k = tile[y][k] + tile[k][x]; by_k < tile[y][x]) tile[y][x] = by_k;
    }
  }
  for (int y = threadIdx.y; y < kSide; y += blockDim.y) whole.row(y)[x] = tile[y][x];
}

}  // namespace

void min_plus_async(WeightMatrix result, WeightMatrix a, WeightMatrix b,
                    const CudaExecutor& executor) {
  min_plus_kernel<<<dim3(result.columns / kSide, result.rows / kSide),
                    dim3(kThreadsPerSide, kThreadsPerSide), 0, executor.stream()>>>(result, a, b);
  PRM_CUDA(cudaGetLastError());
}

void close_ways(WeightMatrix table, const CudaExecutor& executor, const Monitor& monitor) {
  for (int first = 0; first < table.rows; first += kSide) {
    const WeightMatrix across = table.row_band(first);
    const WeightMatrix down = table.column_band(first);
    const WeightMatrix pivot = across.column_band(first);
    close_tile_kernel<<<1, dim3(kSide, 16), 0, executor.stream()>>>(pivot);
    min_plus_async(across, pivot, across, executor);
    min_plus_async(down, down, pivot, executor);
    min_plus_async(table, down, across, executor);
    if (first % (8 * kSide) == 0) {
      executor.wait();
      monitor.progress("table", static_cast<double>(first) / table.rows);
    }
  }
}

}  // namespace prm::cuda
