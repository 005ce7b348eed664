#include "kernels/backend/gpu_arrays.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>

#include "kernels/base/error.hpp"

namespace prm {
namespace {

/// The driver's cuPointerGetAttributes, and the numbers of cuda.h for it.
using PointerQuery = int (*)(unsigned count, const int* attributes, void** values,
                             const void* pointer);
constexpr int kMemoryTypeAndDevice[] = {2, 9};
constexpr unsigned kDeviceMemory = 2;

/// Null until something has loaded the driver, before which there is no GPU memory. The CUDA
/// runtime would start the driver to answer, which takes longer than most jobs.
PointerQuery pointer_query() {
  static std::atomic<PointerQuery> query = nullptr;
  if (query != nullptr) return query;
  if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD))
    query = reinterpret_cast<PointerQuery>(dlsym(driver, "cuPointerGetAttributes"));
  return query;
}

}  // namespace

bool is_on_gpu(const void* memory) {
  const PointerQuery query = memory != nullptr ? pointer_query() : nullptr;
  unsigned type = 0;
  int device = 0;
  void* values[] = {&type, &device};
  if (query == nullptr || query(2, kMemoryTypeAndDevice, values, memory) != 0 ||
      type != kDeviceMemory)
    return false;
  if (device == 0) return true;
  throw Error(Failure::kUsage,
              fmt::format("an array lies on GPU {}, and prm uses the first; move it there, or "
                          "choose the GPU with CUDA_VISIBLE_DEVICES",
                          device));
}

}  // namespace prm
