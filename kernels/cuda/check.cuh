#pragma once

#include <cuda_runtime.h>

#include <cstddef>

/// Makes a CUDA call, and throws kDevice with the call, the place and CUDA's error if it fails.
#define PRM_CUDA(call) PRM_CUDA_ALLOCATING(0, call)
/// The same for a call that asks for memory, so that the message can say how much.
#define PRM_CUDA_ALLOCATING(bytes, call) \
  ::prm::cuda::check(PRM_CUDA_STATUS(call), {#call, __FILE__, __LINE__}, bytes)
/// For destructors: a failure is kept and thrown by the next check.
#define PRM_CUDA_RELEASE(call) ::prm::cuda::defer(call, {#call, __FILE__, __LINE__})
/// Makes a CUDA call, unless the fault hook fails it first.
#define PRM_CUDA_STATUS(call) ::prm::cuda::attempt(#call, [&] { return (call); })

namespace prm::cuda {

struct CallSite {
  const char* call;
  const char* file;
  int line;
};

/// The seam for tests: it sees each call's text and returns the error to fail it with, or success.
using FaultHook = cudaError_t (*)(const char* call);
inline FaultHook fault_hook = nullptr;

template <class Call>
cudaError_t attempt(const char* text, Call call) {
  const cudaError_t fault = fault_hook != nullptr ? fault_hook(text) : cudaSuccess;
  return fault != cudaSuccess ? fault : call();
}

void check(cudaError_t status, CallSite site, std::size_t bytes);
void defer(cudaError_t status, CallSite site) noexcept;

}  // namespace prm::cuda
