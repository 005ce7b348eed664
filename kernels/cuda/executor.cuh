#pragma once

#include <algorithm>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/cuda/handles.cuh"
#include "kernels/model/cell.hpp"

namespace prm::cuda {

/// How much work the first GPU gets through, in multiprocessors of a data-centre chip: at least 1.
/// Every launch is sized by it, so that none comes near a display's watchdog.
int card_strength();
/// Tests set this above 0, to take the place of the measured strength.
inline int pretended_strength = 0;

template <class Body>
__global__ void for_each_kernel(std::int64_t first, std::int64_t end, Body body) {
  const std::int64_t i = first + std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < end) body(i);
}

/// Runs the shared stages on one stream. CpuExecutor documents the members.
class CudaExecutor {
 public:
  template <class T>
  using Buffer = DeviceBuffer<T>;
  static constexpr int kSideBySide = 1;

  CudaExecutor(cudaStream_t stream, cudaMemPool_t pool, const Monitor& monitor = {})
      : stream_(stream), pool_(pool), monitor_{monitor.cancel} {}
  CudaExecutor watching(const Monitor& monitor) const { return {stream_, pool_, monitor}; }

  cudaStream_t stream() const { return stream_; }

  template <class T>
  Buffer<T> allocate(std::int64_t size) const {
    return Buffer<T>(size, pool_, stream_);
  }
  template <class T>
  Buffer<T> upload(std::span<const T> values) const {
    Buffer<T> buffer = allocate<T>(std::ssize(values));
    copy(buffer.data(), values.data(), values.size_bytes(), cudaMemcpyDefault);
    return buffer;
  }
  template <class T>
  void download(const T* source, std::span<T> values) const {
    copy(values.data(), source, values.size_bytes(), cudaMemcpyDeviceToHost);
    wait();
  }

  /// Calls whose numbers differ only in the lowest five bits make one warp.
  template <class Body>
  void for_each(std::int64_t count, Body body, std::int64_t effort = 1) const {
    constexpr std::int64_t kThreads = 128;
    // Short launches also let a cancellation through.
    const std::int64_t most = std::int64_t{card_strength()} << 15;
    const std::int64_t share =
        std::clamp(4 * most / effort / kThreads, std::int64_t{32}, most / kThreads) * kThreads;
    for (std::int64_t first = 0; first < count; first += share) {
      if (first > 0) wait();
      const std::int64_t end = std::min(first + share, count);
      for_each_kernel<<<divide_up(end - first, kThreads), kThreads, 0, stream_>>>(first, end, body);
      PRM_CUDA(cudaGetLastError());
    }
  }

  std::int64_t counts_to_offsets(std::int64_t* counts, std::int64_t size) const;
  void sort(std::uint64_t* keys, std::int64_t size) const;
  void wait() const {
    PRM_CUDA(cudaStreamSynchronize(stream_));
    monitor_.check();
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    if (bytes > 0) PRM_CUDA(cudaMemcpyAsync(to, from, bytes, kind, stream_));
  }

  cudaStream_t stream_;
  cudaMemPool_t pool_;
  Monitor monitor_;
};

}  // namespace prm::cuda
