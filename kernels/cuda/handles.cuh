#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "kernels/cuda/check.cuh"

// Move-only owners of CUDA's resources.

namespace prm::cuda {

struct Release {
  void operator()(cudaStream_t stream) const { PRM_CUDA_RELEASE(cudaStreamDestroy(stream)); }
  void operator()(cudaEvent_t event) const { PRM_CUDA_RELEASE(cudaEventDestroy(event)); }
  void operator()(cudaMemPool_t pool) const { PRM_CUDA_RELEASE(cudaMemPoolDestroy(pool)); }
  void operator()(std::byte* pinned) const { PRM_CUDA_RELEASE(cudaFreeHost(pinned)); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

using Stream = Owned<cudaStream_t>;
using Event = Owned<cudaEvent_t>;
using MemoryPool = Owned<cudaMemPool_t>;
using PinnedMemory = Owned<std::byte*>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  PRM_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  PRM_CUDA(cudaEventCreate(&event));
  return Event(event);
}

/// Returns the time between two events, both of which must have completed.
inline double seconds_between(const Event& start, const Event& end) {
  float milliseconds = 0;
  PRM_CUDA(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return milliseconds / 1e3;
}

/// Host memory that the GPU can copy to without the CPU, and write to directly.
inline PinnedMemory make_pinned(std::size_t bytes) {
  void* memory = nullptr;
  PRM_CUDA_ALLOCATING(bytes, cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
  return PinnedMemory(static_cast<std::byte*>(memory));
}

/// Makes a pool that keeps up to 256 MiB of freed memory, so that repeated builds do not go back to
/// the driver. Returns null on a device without pools.
inline MemoryPool make_memory_pool() {
  int supported = 0;
  PRM_CUDA(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, 0));
  if (supported == 0) return nullptr;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  PRM_CUDA(cudaMemPoolCreate(&pool, &properties));
  MemoryPool owner(pool);
  std::uint64_t kept_bytes = std::uint64_t{256} << 20;
  PRM_CUDA(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  return owner;
}

/// Uninitialised device memory, allocated and freed in the order of one stream.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(std::int64_t size, cudaMemPool_t pool, cudaStream_t stream) : size_(size) {
    if (size == 0) return;
    const std::size_t bytes = size * sizeof(T);
    void* memory = nullptr;
    if (pool != nullptr) {
      PRM_CUDA_ALLOCATING(bytes, cudaMallocFromPoolAsync(&memory, bytes, pool, stream));
    } else {
      PRM_CUDA_ALLOCATING(bytes, cudaMalloc(&memory, bytes));
    }
    data_ = {static_cast<T*>(memory), Free{pool != nullptr ? stream : nullptr}};
  }

  T* data() const { return data_.get(); }
  std::int64_t size() const { return size_; }

 private:
  struct Free {
    cudaStream_t stream;

    void operator()(T* data) const {
      if (stream != nullptr) {
        PRM_CUDA_RELEASE(cudaFreeAsync(data, stream));
      } else {
        PRM_CUDA_RELEASE(cudaFree(data));
      }
    }
  };

  std::unique_ptr<T, Free> data_{nullptr, Free{nullptr}};
  std::int64_t size_ = 0;
};

}  // namespace prm::cuda
