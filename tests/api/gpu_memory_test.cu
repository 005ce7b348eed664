// The C API on arrays in GPU memory, from a program with a CUDA runtime of its own.

#include "kernels/cuda/executor.cuh"
#include "tests/api/handles.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"

namespace prm::handles {

/// Writes its values long after the host has gone on.
template <class T>
__global__ void copy_late(T* to, const T* from, std::int64_t count) {
  constexpr long long kTicks = 50'000'000;
  for (const long long start = clock64(); clock64() - start < kTicks;) {
  }
  for (std::int64_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from[i];
}

/// An array on the GPU, whose values a stream of the caller's is still writing.
template <class T>
class Pending {
 public:
  explicit Pending(const std::vector<T>& values)
      : source_(executor_.upload(std::span(values))),
        array_(executor_.allocate<T>(source_.size())) {
    PRM_CUDA(cudaMemsetAsync(data(), 0, values.size() * sizeof(T), stream_.get()));
    copy_late<<<1, 256, 0, stream_.get()>>>(data(), source_.data(), source_.size());
  }

  T* data() const { return array_.data(); }
  std::vector<T> values() const {
    std::vector<T> values(array_.size());
    executor_.download(data(), std::span(values));
    return values;
  }

 private:
  cuda::Stream stream_ = cuda::make_stream();
  cuda::CudaExecutor executor_{stream_.get(), nullptr};
  cuda::DeviceBuffer<T> source_;
  cuda::DeviceBuffer<T> array_;
};

namespace {

TEST(ApiGpuMemory, ArraysThereGiveAndGetWhatTheHostsDo) {
  PRM_NEED_GPU()
  constexpr std::int64_t kNodes = 201;
  const Extent extent{77, 40, 3};
  const BitGrid blocked = scenes::boxes(extent, 20, 6, 1);
  std::vector<std::int8_t> cells(extent.cells());
  for (std::int64_t i = 0; i < extent.cells(); ++i)
    cells[i] = static_cast<std::int8_t>(blocked.test(extent.cell(i)) ? 100 - i % 2 * 101 : 0);

  for (const char* backend : {"cuda", "cpu"}) {
    const auto workers = context({{"backend", backend}});
    const auto roadmap_of = [&](const std::int8_t* values) {
      const auto site = make(prm_map_destroy, prm_map_create, workers.get(), values, extent.nx,
                             extent.ny, extent.nz, kResolution.data(), kOrigin.data(), 0.0);
      return build(workers.get(), site.get(), {{"nodes", std::to_string(kNodes)}});
    };
    const auto expected = roadmap_of(cells.data());
    const auto found = roadmap_of(Pending(cells).data());

    constexpr std::int64_t kFirstRow = 7;
    constexpr std::int64_t kRows = 150;
    std::vector<float> distances(kRows * kNodes, -1);
    std::vector<std::uint8_t> collisions(kRows * kNodes, 9);
    const Pending distances_on_gpu(distances);
    const Pending collisions_on_gpu(collisions);
    expect_ok(prm_roadmap_matrices(found.get(), kFirstRow, kRows, distances_on_gpu.data(),
                                   collisions_on_gpu.data()));
    expect_ok(prm_roadmap_matrices(expected.get(), kFirstRow, kRows, distances.data(),
                                   collisions.data()));
    EXPECT_TRUE(distances_on_gpu.values() == distances);
    EXPECT_TRUE(collisions_on_gpu.values() == collisions);

    std::vector<float> apart(distances.size());
    const Pending only_collisions(std::vector<std::uint8_t>(collisions.size(), 9));
    expect_ok(
        prm_roadmap_matrices(found.get(), kFirstRow, kRows, apart.data(), only_collisions.data()));
    EXPECT_TRUE(apart == distances && only_collisions.values() == collisions);

    std::vector<double> points(3 * kNodes);
    expect_ok(prm_roadmap_nodes(expected.get(), points.data()));
    std::vector<float> lengths(kNodes * 20, -1);
    const Pending lengths_on_gpu(lengths);
    const Pending points_on_gpu(points);
    expect_ok(prm_matrix(found.get(), points_on_gpu.data(), kNodes, points_on_gpu.data(), 20,
                         nullptr, lengths_on_gpu.data()));
    expect_ok(prm_matrix(expected.get(), points.data(), kNodes, points.data(), 20, nullptr,
                         lengths.data()));
    EXPECT_TRUE(lengths_on_gpu.values() == lengths);
  }
}

}  // namespace
}  // namespace prm::handles
