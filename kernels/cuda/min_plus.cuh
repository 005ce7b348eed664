#pragma once

#include "kernels/cuda/executor.cuh"
#include "kernels/search/weights.hpp"

namespace prm::cuda {

/// Part of a matrix of weights in device memory. Its sides are multiples of kSide.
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

/// Lowers each entry of `result` to that of the min-plus product of `a` and `b`.
void min_plus_async(WeightMatrix result, WeightMatrix a, WeightMatrix b,
                    const CudaExecutor& executor);

/// Turns the weights of edges, with 0 on the diagonal, into those of the lightest ways: blocked
/// Floyd-Warshall (Venkataraman, Sahni and Mukhopadhyaya, 2003).
void close_ways(WeightMatrix table, const CudaExecutor& executor, const Monitor& monitor);

}  // namespace prm::cuda
