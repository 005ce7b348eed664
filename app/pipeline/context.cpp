#include "app/pipeline/context.hpp"

#include "kernels/backend/backend.hpp"

namespace prm {

Context::Context(const RuntimeSettings& settings) : Context(settings, make_cuda_backend) {}

Context::Context(const RuntimeSettings& settings, const GpuStarter& start_gpu)
    : settings_(settings),
      starting_gpu_(settings.backend == BackendChoice::kCpu
                        ? std::future<std::unique_ptr<Backend>>()
                        : std::async(std::launch::async, start_gpu, settings.mapped_memory)),
      threads_(settings.threads),
      cpu_(make_cpu_backend(threads_)) {}

Context::~Context() = default;

Backend& Context::backend(const Monitor& monitor) {
  const bool insist = settings_.backend == BackendChoice::kCuda;
  if (starting_gpu_.valid()) {
    try {
      gpu_ = starting_gpu_.get();
    } catch (const Error& error) {
      gpu_problem_ = error.what();
      if (!insist) monitor.note("using the CPU: " + gpu_problem_);
    }
  }
  if (gpu_) return *gpu_;
  if (!insist) return *cpu_;
  throw Error(Failure::kUnavailable,
              "--backend cuda is not available: " + gpu_problem_ + ", or use --backend cpu");
}

void Context::give_up_gpu() {
  gpu_.reset();
}

}  // namespace prm
