#include "kernels/backend/backend.hpp"
#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/backend/scene.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/cuda/caller.cuh"
#include "kernels/cuda/connectivity.cuh"
#include "kernels/cuda/diagnosis.cuh"
#include "kernels/cuda/matrices.cuh"
#include "kernels/cuda/poses.cuh"
#include "kernels/cuda/router.cuh"
#include "kernels/cuda/rows.cuh"
#include "kernels/roadmap/collision_bits.hpp"

namespace prm {
namespace cuda {
namespace {

class CudaScene : public SceneOn<CudaExecutor> {
 public:
  CudaScene(const CudaExecutor& executor, Ring& ring, std::span<const std::uint64_t> words,
            Extent extent, Point resolution, const Monitor& monitor)
      : SceneOn(executor, words, extent, resolution, monitor), ring_(ring) {}

  std::unique_ptr<RowSource> all_pairs(std::span<const Cell> nodes, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    const CudaExecutor executor = executor_for(monitor);
    const auto cells = std::make_shared<DeviceBuffer<Cell>>(executor.upload(nodes));
    const auto saved = std::make_shared<DeviceBuffer<TileRow>>(
        executor.allocate<TileRow>(launches_of(layout, ring_).saved_words()));
    return with_walk(monitor, [&](const auto& walk) {
      const auto make = [=, metric = metric()](const RowBlock& block) {
        const TileJob job{cells->data(), metric, block, saved->data()};
        launch_matrices(job, walk, executor);
        return job.tested_pairs();
      };
      return stream_rows(make, layout, ring_, executor, monitor.profile);
    });
  }

  std::optional<Connectivity> all_pairs_as_bits(std::span<const Cell> nodes,
                                                CollisionBits& collisions,
                                                const Monitor& monitor) override {
    const CudaExecutor executor = executor_for(monitor);
    const auto count = static_cast<std::int32_t>(nodes.size());
    const auto cells = executor.upload(nodes);
    const auto bits = allocate_lasting(CollisionBits::bytes_for(count), Lent::kNo);
    // After a failure or a cancellation, a kernel may still be writing the bits.
    const std::shared_ptr<void> drain(
        nullptr, [&](void*) { PRM_CUDA_RELEASE(cudaStreamSynchronize(executor.stream())); });
    const TileJob job{.nodes = cells.data(),
                      .block = {0, count, count},
                      .bits = static_cast<TileRow*>(bits.get())};
    with_walk(monitor, [&](const auto& walk) {
      const StageTimer timer(monitor.profile, "edges", job.tested_pairs(), "pairs");
      launch_matrices(job, walk, executor);
    });
    collisions.take_from_gpu({bits, copy_with_gpu});
    const StageTimer timer(monitor.profile, "graph", count, "nodes");
    return count_free_pairs(job.bits, count, executor);
  }

  std::shared_ptr<const CollisionChecker> checker(
      const std::shared_ptr<const BitGrid>& blocked) override {
    if (!field()) return nullptr;
    const auto fetch = [&]<class T>(const DeviceBuffer<T>& buffer) {
      HostBuffer<T> copy(buffer.size());
      executor_for({}).download(buffer.data(), std::span(copy.data(), copy.size()));
      return copy;
    };
    LeapField<CpuExecutor> copy{blocked->view(), field()->bricks, fetch(field()->blocked),
                                fetch(field()->boxes), fetch(field()->lines)};
    return std::make_shared<CollisionChecker>(
        blocked, std::make_shared<LeapField<CpuExecutor>>(std::move(copy)));
  }

  std::shared_ptr<DeviceRouter> load_router(const RouterJob& job, const Monitor& monitor) override {
    return with_walk({monitor.cancel}, [&](const AnyWalk& walk) {
      return make_router(job, walk, extent(), executor_for({}), monitor);
    });
  }

 private:
  Ring& ring_;
};

class CudaBackend : public Backend {
 public:
  CudaBackend(const Device& device, bool mapped_memory)
      : device_(device), ring_{mapped_memory || device.integrated, make_stream()} {}

  std::string name() const override { return "cuda"; }
  std::string device() const override { return device_.name; }

  std::optional<std::uint64_t> device_memory() override {
    // An integrated GPU shares the host's memory, and CUDA under-reports how much of it is free.
    if (device_.integrated) return std::nullopt;
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    PRM_CUDA(cudaSetDevice(device_.index));
    PRM_CUDA(cudaMemGetInfo(&free_bytes, &total_bytes));
    return free_bytes;
  }

  std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution,
                              const Monitor& monitor) override {
    PRM_CUDA(cudaSetDevice(device_.index));
    const std::shared_ptr<const void> there = blocked.on_gpu();
    const auto words = there ? std::span(static_cast<const std::uint64_t*>(there.get()),
                                         BitGridView{nullptr, blocked.extent()}.word_count())
                             : blocked.words();
    return std::make_unique<CudaScene>(CudaExecutor(stream_.get(), pool_.get()), ring_, words,
                                       blocked.extent(), resolution, monitor);
  }
  std::unique_ptr<RowSource> all_poses(const PoseJob& job, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    PRM_CUDA(cudaSetDevice(device_.index));
    const CudaExecutor executor(stream_.get(), pool_.get(), monitor);
    return stream_rows(maker_of_poses(job, executor), layout, ring_, executor, monitor.profile);
  }

 private:
  Device device_;
  Stream stream_ = make_stream();
  MemoryPool pool_ = make_memory_pool();
  Ring ring_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(bool mapped_memory) {
  try {
    return std::make_unique<cuda::CudaBackend>(cuda::open_first_device(), mapped_memory);
  } catch (const Error& error) {
    throw Error(Failure::kUnavailable, error.what());
  }
}

}  // namespace prm
