#include <tuple>

#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/cuda/caller.cuh"
#include "kernels/cuda/diagnosis.cuh"

namespace prm {
namespace {

/// Gives a caller's thread its own GPU back, since it may be working with another than the first.
class KeptDevice {
 public:
  // Without a GPU there is none to give back, and the work itself says why it fails.
  KeptDevice() { std::ignore = cudaGetDevice(&device_); }
  ~KeptDevice() {
    if (device_ != 0) PRM_CUDA_RELEASE(cudaSetDevice(device_));
  }
  KeptDevice(const KeptDevice&) = delete;
  KeptDevice& operator=(const KeptDevice&) = delete;

 private:
  int device_ = 0;
};

}  // namespace

cuda::CudaExecutor cuda::executor_for_caller() {
  // The pool is never destroyed, since a caller's arrays may live until the process ends.
  static auto* const pool = [] {
    open_first_device();
    return make_memory_pool().release();
  }();
  PRM_CUDA(cudaSetDevice(0));
  return {cudaStreamLegacy, pool};
}

void wait_for_gpu() {
  cuda::executor_for_caller();
  PRM_CUDA(cudaDeviceSynchronize());
}

std::shared_ptr<void> cuda::allocate_lasting(std::size_t bytes, Lent lent) {
  struct Owner {
    DeviceBuffer<std::byte> buffer;
    Lent lent = Lent::kNo;

    ~Owner() {
      const KeptDevice kept;
      PRM_CUDA_RELEASE(cudaSetDevice(0));
      if (lent == Lent::kYes) PRM_CUDA_RELEASE(cudaDeviceSynchronize());
      buffer = {};
    }
  };
  const KeptDevice kept;
  const CudaExecutor executor = executor_for_caller();
  const auto owner = std::make_shared<Owner>();
  owner->buffer = executor.allocate<std::byte>(std::max<std::size_t>(bytes, 1));
  owner->lent = lent;
  executor.wait();
  return {owner, owner->buffer.data()};
}

std::shared_ptr<void> allocate_on_gpu(std::size_t bytes) {
  return cuda::allocate_lasting(bytes, cuda::Lent::kYes);
}

void copy_with_gpu(void* to, const void* from, std::size_t bytes) {
  const KeptDevice kept;
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  PRM_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, executor.stream()));
  executor.wait();
}

}  // namespace prm
