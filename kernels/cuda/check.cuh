#pragma once

#include <cuda_runtime.h>

#include <cstddef>

// Error checks for CUDA calls, with a hook through which tests make those calls fail.

/// Makes a CUDA call, and throws kDevice with the call, the place and CUDA's error if it fails.
#define PRM_CUDA(call) PRM_CUDA_ALLOCATING(0, call)
/// Works as PRM_CUDA for a call that allocates, and adds the number of bytes to the message.
#define PRM_CUDA_ALLOCATING(bytes, call) \
  ::prm::cuda::check(PRM_CUDA_STATUS(call), {#call, __FILE__, __LINE__}, bytes)
/// Makes a CUDA call in a destructor. A failure is stored, and the thread's next check throws it.
#define PRM_CUDA_RELEASE(call) ::prm::cuda::defer(call, {#call, __FILE__, __LINE__})
/// Makes a CUDA call and returns its status, unless the fault hook fails it first.
#define PRM_CUDA_STATUS(call) ::prm::cuda::attempt(#call, [&] { return (call); })

namespace prm::cuda {

struct CallSite {
  const char* call;
  const char* file;
  int line;
};

/// A hook for tests. It gets the text of each call, and returns the error to fail that call with,
/// or cudaSuccess to let it run.
using FaultHook = cudaError_t (*)(const char* call);
inline FaultHook fault_hook = nullptr;

template <class Call>
cudaError_t attempt(const char* text, Call call) {
  const cudaError_t fault = fault_hook != nullptr ? fault_hook(text) : cudaSuccess;
  return fault != cudaSuccess ? fault : call();
}

/// Throws if `status` or a deferred call failed: DeviceShortage for a lack of memory, else kDevice.
void check(cudaError_t status, CallSite site, std::size_t bytes);
/// Stores a failure for this thread's next `check`.
void defer(cudaError_t status, CallSite site) noexcept;

}  // namespace prm::cuda
