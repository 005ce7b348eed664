#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/cuda/caller.cuh"
#include "kernels/cuda/steering.cuh"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace cuda {
namespace {

/// A thread fills so many rows of one column, which spreads the cost of finding its place.
constexpr int kRowsPerThread = 32;

/// NodePlaces on the GPU. The last two are null if all nodes are centred.
struct PlacesView {
  Metric metric;
  const Cell* cells;
  const Point* positions;
  const std::uint8_t* is_centred;

  __device__ float length_m(int a, int b, Cell cell_of_b) const {
    if (positions == nullptr || (is_centred[a] != 0 && is_centred[b] != 0))
      return metric({__ldg(&cells[a].x), __ldg(&cells[a].y), __ldg(&cells[a].z)}, cell_of_b);
    return static_cast<float>(distance(positions[a], positions[b]));
  }
};

void fill_rows(const RowBlock& block, const PlacesView& places, const std::uint8_t* bits,
               std::int64_t row_bytes, const CudaExecutor& executor) {
  const auto fill_strip = [=] __device__(std::int64_t strip) {
    const auto column = static_cast<int>(strip % block.columns);
    const int first = static_cast<int>(strip / block.columns) * kRowsPerThread;
    const int rows = min(kRowsPerThread, block.rows - first);
    const std::int64_t entry = std::int64_t{first} * block.columns + column;
    if (block.collisions != nullptr) {
      const std::uint8_t* __restrict__ bytes = bits + first * row_bytes + column / 8;
      std::uint8_t* __restrict__ entries = block.collisions + entry;
#pragma unroll 8
      for (int r = 0; r < rows; ++r)
        entries[std::int64_t{r} * block.columns] = __ldg(&bytes[r * row_bytes]) >> column % 8 & 1;
    }
    if (block.distances == nullptr) return;
    float* __restrict__ entries = block.distances + entry;
    const Cell to = places.cells[column];
#pragma unroll 4
    for (int r = 0; r < rows; ++r)
      entries[std::int64_t{r} * block.columns] =
          places.length_m(block.first_row + first + r, column, to);
  };
  executor.for_each(std::int64_t{divide_up(block.rows, kRowsPerThread)} * block.columns,
                    fill_strip);
}

}  // namespace
}  // namespace cuda

void fill_on_gpu(const RowBlock& block, const CollisionBits& collisions,
                 const RoadmapData& roadmap) {
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  const NodePlaces places(roadmap);
  std::vector<std::uint8_t> flags(roadmap.positions.size());
  for (int node = 0; node < std::ssize(flags); ++node)
    flags[node] = places.is_centred(node) ? 1 : 0;
  const auto cells = executor.upload<Cell>(roadmap.nodes);
  const auto positions = executor.upload<Point>(roadmap.positions);
  const auto is_centred = executor.upload<std::uint8_t>(flags);
  const std::shared_ptr<const void> there = collisions.on_gpu();
  const bool needs_upload = !there && block.collisions != nullptr;
  const auto uploaded = needs_upload ? executor.upload(collisions.rows(block.first_row, block.rows))
                                     : cuda::DeviceBuffer<std::uint8_t>();
  const std::uint8_t* bits = there ? static_cast<const std::uint8_t*>(there.get()) +
                                         block.first_row * collisions.row_bytes()
                                   : uploaded.data();
  cuda::fill_rows(block,
                  {Metric::of(roadmap.map.geometry.resolution()), cells.data(), positions.data(),
                   is_centred.data()},
                  bits, collisions.row_bytes(), executor);
  executor.wait();
}

void measure_poses_on_gpu(const RowBlock& block, const PosePaths& paths) {
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  const auto poses = executor.upload(paths.poses);
  const PosePaths there{{poses.data(), paths.poses.size()}, paths.turning_radius, paths.cell_m};
  executor.for_each(block.entries(), [=] __device__(std::int64_t entry) {
    const auto from = static_cast<std::int32_t>(block.first_row + entry / block.columns);
    block.distances[entry] = there.length_m(
        cuda::path_of(there, from, static_cast<std::int32_t>(entry % block.columns)));
  });
  executor.wait();
}

}  // namespace prm
