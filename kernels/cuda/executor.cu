// The only file with Thrust, which is slow to compile.

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <vector>

#include "kernels/cuda/executor.cuh"

namespace prm::cuda {
namespace {

/// Gives Thrust its scratch memory from the executor's pool.
class Scratch {
 public:
  using value_type = char;

  explicit Scratch(const CudaExecutor& executor) : executor_(executor) {}

  char* allocate(std::ptrdiff_t bytes) {
    return buffers_.emplace_back(executor_.allocate<char>(bytes)).data();
  }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {}

 private:
  const CudaExecutor& executor_;
  std::vector<DeviceBuffer<char>> buffers_;
};

/// Turns Thrust's exception into the status that every other CUDA call returns.
template <class Algorithm>
cudaError_t run_thrust(const CudaExecutor& executor, Algorithm algorithm) {
  try {
    Scratch scratch(executor);
    algorithm(thrust::cuda::par_nosync(scratch).on(executor.stream()));
    return cudaSuccess;
  } catch (const thrust::system_error& error) {
    return static_cast<cudaError_t>(error.code().value());
  }
}

}  // namespace

int card_strength() {
  static const int strength = [] {
    int multiprocessors = 0;
    int cost_of_doubles = 0;
    PRM_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    PRM_CUDA(
        cudaDeviceGetAttribute(&cost_of_doubles, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0));
    // Doubles are a small part of the work, so even the slowest count only fourfold.
    return std::max(multiprocessors / std::clamp(cost_of_doubles / 2, 1, 4), 1);
  }();
  return pretended_strength > 0 ? pretended_strength : strength;
}

std::int64_t CudaExecutor::counts_to_offsets(std::int64_t* counts, std::int64_t size) const {
  const auto scan = [=](auto policy) {
    thrust::exclusive_scan(policy, counts, counts + size + 1, counts);
  };
  PRM_CUDA(cudaMemsetAsync(counts + size, 0, sizeof *counts, stream_));
  PRM_CUDA(run_thrust(*this, scan));
  std::int64_t total = 0;
  download(counts + size, std::span(&total, 1));
  return total;
}

void CudaExecutor::sort(std::uint64_t* keys, std::int64_t size) const {
  PRM_CUDA(run_thrust(*this, [=](auto policy) { thrust::sort(policy, keys, keys + size); }));
}

}  // namespace prm::cuda
