#include "kernels/cuda/executor.cuh"
#include "tests/bench/vehicles.hpp"

namespace prm::bench {

EdgeTiming time_textbook_on_gpu(const VehicleSpace& space, std::span<const Pose> poses) {
  const cuda::Stream stream = cuda::make_stream();
  const cuda::MemoryPool pool = cuda::make_memory_pool();
  return time_textbook(cuda::CudaExecutor(stream.get(), pool.get()), space, poses);
}

}  // namespace prm::bench
