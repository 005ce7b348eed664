#include "kernels/collision/build_leap_field.hpp"
#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/matrices.cuh"
#include "tests/bench/baseline.hpp"
#include "tests/bench/contenders.hpp"

namespace prm::bench {
namespace {

using cuda::CudaExecutor;

struct Gpu {
  cuda::Stream stream = cuda::make_stream();
  cuda::MemoryPool pool = cuda::make_memory_pool();
  CudaExecutor executor{stream.get(), pool.get()};
};

/// D and N whole, in memory of their own, with N set to 1.
struct Matrices {
  Matrices(const Gpu& gpu, std::int64_t nodes)
      : distances(nodes * nodes, nullptr, nullptr), collisions(nodes * nodes, nullptr, nullptr) {
    PRM_CUDA(cudaMemsetAsync(collisions.data(), 1, collisions.size(), gpu.stream.get()));
  }

  std::int64_t zeros(const Gpu& gpu) const {
    std::vector<std::uint8_t> values(collisions.size());
    gpu.executor.download(collisions.data(), std::span(values));
    return std::count(values.begin(), values.end(), 0);
  }

  cuda::DeviceBuffer<float> distances;
  cuda::DeviceBuffer<std::uint8_t> collisions;
};

__global__ void baseline_kernel(Baseline baseline) {
  const std::int64_t i = blockIdx.y;
  const std::int64_t j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < j && j < baseline.count) baseline(i, j);
}

}  // namespace

Timing time_gpu_kernel(const Job& job, int runs) {
  Gpu gpu;
  const auto n = static_cast<std::int32_t>(job.nodes.size());
  const auto words = gpu.executor.upload(job.blocked.words());
  const auto nodes = gpu.executor.upload(std::span(job.nodes));
  const Matrices out(gpu, n);
  const TileJob tiles{nodes.data(),
                      Metric::of(job.resolution),
                      {0, n, n, out.collisions.data(), out.distances.data()}};
  const double seconds = median_seconds(runs, [&] {
    const auto field = build_leap_field(gpu.executor, {words.data(), job.blocked.extent()});
    cuda::launch_matrices(tiles, LeapingWalk{field.view()}, gpu.executor);
    gpu.executor.wait();
  });
  return {seconds, (out.zeros(gpu) - n) / 2};
}

Timing time_gpu_baseline(const Job& job, int runs) {
  const Gpu gpu;
  const auto n = static_cast<std::int32_t>(job.nodes.size());
  const auto grid = gpu.executor.upload<std::uint8_t>(job.byte_grid());
  const auto nodes = gpu.executor.upload<Cell>(job.shuffled_nodes());
  const Matrices out(gpu, n);
  const Baseline baseline{
      grid.data(),          job.blocked.extent(), nodes.data(), n, Metric::of(job.resolution),
      out.distances.data(), out.collisions.data()};
  const double seconds = median_seconds(runs, [&] {
    constexpr int kThreads = 128;
    baseline_kernel<<<dim3(divide_up(n, kThreads), n), kThreads, 0, gpu.stream.get()>>>(baseline);
    PRM_CUDA(cudaGetLastError());
    gpu.executor.wait();
  });
  return {seconds, out.zeros(gpu)};
}

double time_bare_copy(std::int64_t bytes, int runs) {
  const cuda::DeviceBuffer<std::byte> source(bytes, nullptr, nullptr);
  const cuda::PinnedMemory target = cuda::make_pinned(bytes);
  return median_seconds(runs, [&] {
    PRM_CUDA(cudaMemcpy(target.get(), source.data(), bytes, cudaMemcpyDeviceToHost));
  });
}

}  // namespace prm::bench
