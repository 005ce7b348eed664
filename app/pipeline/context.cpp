#include "app/pipeline/context.hpp"

#include <future>
#include <mutex>

#include "kernels/backend/backend.hpp"
#include "kernels/base/locking.hpp"

namespace prm {

struct Context::Shared {
  Shared(const RuntimeSettings& runtime, GpuStarter starter, StartGpu when)
      : settings(runtime),
        start_gpu(runtime.backend == BackendChoice::kCpu ? nullptr : std::move(starter)),
        starting(start_gpu && when == StartGpu::kAtOnce
                     ? std::async(std::launch::async, start_gpu, runtime.mapped_memory)
                     : std::future<std::unique_ptr<Backend>>()),
        threads(runtime.threads) {}

  std::recursive_timed_mutex turn;  ///< At the GPU and the members about it.
  RuntimeSettings settings;
  GpuStarter start_gpu;  ///< Null once the GPU is out of the question.
  std::future<std::unique_ptr<Backend>> starting;
  ThreadPool threads;
  std::shared_ptr<Backend> cpu = make_cpu_backend(threads);
  std::shared_ptr<Backend> gpu;
  std::string gpu_problem;
};

Context::Context(const RuntimeSettings& settings, StartGpu when)
    : Context(settings, make_cuda_backend, when) {}

Context::Context(const RuntimeSettings& settings, GpuStarter start_gpu, StartGpu when)
    : shared_(std::make_shared<Shared>(settings, std::move(start_gpu), when)) {}

const RuntimeSettings& Context::settings() const {
  return shared_->settings;
}

ThreadPool& Context::threads() const {
  return shared_->threads;
}

std::shared_ptr<Backend> Context::cpu() const {
  return shared_->cpu;
}

bool Context::has_started() const {
  const std::unique_lock turn(shared_->turn, std::try_to_lock);
  if (!turn) return true;  // Another call is at the GPU, or pays for its start.
  const auto& starting = shared_->starting;
  if (starting.valid())
    return starting.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return shared_->gpu || !shared_->start_gpu || !shared_->gpu_problem.empty();
}

bool Context::has_idle_gpu() const {
  const std::unique_lock turn(shared_->turn, std::try_to_lock);
  return turn && shared_->gpu;
}

std::shared_ptr<Backend> Context::backend(const Monitor& monitor) const {
  Shared& s = *shared_;
  const StageTimer timer(monitor.profile, "start", 0, "");
  const auto turn = lock_unless_cancelled(s.turn, monitor);
  const bool insists = s.settings.backend == BackendChoice::kCuda;
  if (!s.gpu && s.start_gpu) {
    try {
      s.gpu = s.starting.valid() ? s.starting.get() : s.start_gpu(s.settings.mapped_memory);
    } catch (const Error& error) {
      if (!insists && s.gpu_problem.empty())
        monitor.note(std::string("using the CPU: ") + error.what());
      s.gpu_problem = error.what();
    }
  }
  if (s.gpu) return s.gpu;
  if (!insists) return s.cpu;
  throw Error(Failure::kUnavailable,
              "--backend cuda is not available: " + s.gpu_problem + ", or use --backend cpu");
}

void Context::run(const std::function<void(const std::shared_ptr<Backend>&)>& work,
                  const Monitor& monitor) const {
  auto turn = lock_unless_cancelled(shared_->turn, monitor);
  try {
    if (const std::shared_ptr<Backend> chosen = backend(monitor); chosen != cpu()) {
      return work(chosen);
    }
  } catch (const Error& error) {
    if (error.failure() != Failure::kDevice) throw;
    const bool passes = dynamic_cast<const DeviceShortage*>(&error) != nullptr;
    const std::string cause =
        error.what() +
        std::string(passes ? "; close other programs on the GPU or lower --memory-limit" : "");
    if (settings().backend == BackendChoice::kCuda) {
      throw Error(Failure::kDevice, cause + "; --backend cpu gives the same result");
    }
    monitor.warn("the GPU failed, so the CPU finishes the work: " + cause);
    if (!passes) {
      shared_->gpu.reset();
      shared_->start_gpu = nullptr;
    }
  }
  turn.unlock();
  work(cpu());
}

}  // namespace prm
