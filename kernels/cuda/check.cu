#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "kernels/backend/backend.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/cuda/check.cuh"

namespace prm::cuda {
namespace {

thread_local std::optional<std::pair<cudaError_t, CallSite>> deferred;

[[noreturn]] void fail(cudaError_t status, CallSite site, std::size_t bytes) {
  static_cast<void>(cudaGetLastError());  // Or the next launch would be blamed for it.
  const std::string_view call = site.call;
  const std::string_view file = site.file;
  std::string message = std::string(call.substr(0, call.find('('))) + " failed at " +
                        std::string(file.substr(file.rfind('/') + 1)) + ":" +
                        std::to_string(site.line) + ": " + cudaGetErrorString(status) + " (" +
                        cudaGetErrorName(status) + ")";
  if (bytes > 0) message += ", asking for " + format_bytes(static_cast<double>(bytes));
  if (status == cudaErrorMemoryAllocation) throw DeviceShortage(message);
  throw Error(Failure::kDevice, message);
}

}  // namespace

void check(cudaError_t status, CallSite site, std::size_t bytes) {
  const auto earlier = std::exchange(deferred, std::nullopt);
  if (status != cudaSuccess) fail(status, site, bytes);
  if (earlier) fail(earlier->first, earlier->second, 0);
}

void defer(cudaError_t status, CallSite site) noexcept {
  // At exit the runtime may unload before its last user, and takes everything with it.
  if (status != cudaSuccess && status != cudaErrorCudartUnloading) deferred = {status, site};
}

}  // namespace prm::cuda
