// Stands in for this folder in a build without CUDA.

#include "kernels/backend/backend.hpp"
#include "kernels/backend/devices.hpp"
#include "kernels/backend/gpu_arrays.hpp"

namespace prm {
namespace {

[[noreturn]] void refuse_without_cuda() {
  throw Error(Failure::kUnavailable, list_devices().problem);
}

}  // namespace

DeviceList list_devices() {
  return {{}, "this prm was built without CUDA; install the CUDA Toolkit and build it again"};
}

std::string describe_cuda_build() {
  return "no CUDA";
}

std::unique_ptr<Backend> make_cuda_backend(bool /*mapped_memory*/) {
  refuse_without_cuda();
}

void wait_for_gpu() {
  refuse_without_cuda();
}

std::shared_ptr<void> allocate_on_gpu(std::size_t /*bytes*/) {
  refuse_without_cuda();
}

void copy_with_gpu(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {
  refuse_without_cuda();
}

ClassifiedCells classify_on_gpu(const StridedCells& /*cells*/, FreeRange /*free*/) {
  refuse_without_cuda();
}

std::optional<BitGrid> united_on_gpu(const BitGrid& /*a*/, const BitGrid& /*b*/) {
  return std::nullopt;
}

void fill_on_gpu(const RowBlock& /*block*/, const CollisionBits& /*collisions*/,
                 const RoadmapData& /*roadmap*/) {
  refuse_without_cuda();
}

void measure_poses_on_gpu(const RowBlock& /*block*/, const PosePaths& /*paths*/) {
  refuse_without_cuda();
}

}  // namespace prm
