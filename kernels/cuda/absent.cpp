// Stands in for this folder in a build without CUDA.

#include "kernels/backend/backend.hpp"
#include "kernels/backend/devices.hpp"

namespace prm {

DeviceList list_devices() {
  return {{}, "this prm was built without CUDA; install the CUDA Toolkit and build it again"};
}

std::string describe_cuda_build() {
  return "no CUDA";
}

std::unique_ptr<Backend> make_cuda_backend(bool /*mapped_memory*/) {
  throw Error(Failure::kUnavailable, list_devices().problem);
}

}  // namespace prm
