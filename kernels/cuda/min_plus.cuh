#pragma once

#include "kernels/cuda/executor.cuh"
#include "kernels/search/weights.hpp"

// Min-plus matrix products on the GPU, and all-pairs shortest paths made from them.

namespace prm::cuda {

/// A view of a matrix of weights in device memory, or of a part of one. Its numbers of rows and
/// columns are multiples of kSide.
struct WeightMatrix {
  static constexpr int kSide = 64;
  static constexpr int padded(std::int64_t size) {
    return static_cast<int>(divide_up<std::int64_t>(std::max<std::int64_t>(size, 1), kSide) *
                            kSide);
  }

  Weight* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::int64_t stride = columns;

  PRM_HD Weight* row(std::int64_t index) const { return data + index * stride; }
  WeightMatrix row_band(int first) const { return {row(first), kSide, columns, stride}; }
  WeightMatrix column_band(int first) const { return {data + first, rows, kSide, stride}; }
};

/// Sets `result[i][j]` to the least of itself and `a[i][k] + b[k][j]` over all k.
void min_plus_async(WeightMatrix result, WeightMatrix a, WeightMatrix b,
                    const CudaExecutor& executor);

/// Turns a matrix of edge weights, with 0 on the diagonal, into the weights of the shortest paths
/// between all pairs. The method is blocked Floyd-Warshall (Venkataraman, Sahni and Mukhopadhyaya,
/// 2003).
void close_ways(WeightMatrix table, const CudaExecutor& executor, const Monitor& monitor);

}  // namespace prm::cuda
