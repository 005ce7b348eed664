#pragma once

#include <functional>
#include <memory>

#include "config/settings/settings.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

class Backend;

/// What is slow to set up and worth keeping between calls: the threads, the device and its pinned
/// ring. Copies share them. Any number of threads may `run` work, and take turns on the GPU.
class Context {
 public:
  using GpuStarter = std::function<std::unique_ptr<Backend>(bool mapped_memory)>;
  enum class StartGpu { kAtOnce, kWhenNeeded };

  /// Returns at once: CUDA starts in the background, so make the context before reading the map.
  explicit Context(const RuntimeSettings& settings, StartGpu when = StartGpu::kAtOnce);
  /// With another source of the GPU, for tests of its failures.
  Context(const RuntimeSettings& settings, GpuStarter start_gpu, StartGpu when = StartGpu::kAtOnce);

  const RuntimeSettings& settings() const;
  ThreadPool& threads() const;

  /// The back end that the settings ask for, once it is ready. Without a usable GPU, `auto` tells
  /// the monitor why, once, and gives the CPU; `cuda` throws kUnavailable. A GPU that did not start
  /// is tried again on each call, as another program may have held its memory.
  std::shared_ptr<Backend> backend(const Monitor& monitor) const;
  std::shared_ptr<Backend> cpu() const;
  /// Whether `backend` has no start of CUDA to wait for.
  bool has_started() const;
  /// Whether a GPU is running, and no other thread is using it.
  bool has_idle_gpu() const;

  /// Runs the work on `backend()`. If that is a GPU and fails, `auto` warns and runs it again on
  /// the CPU, which also gets all later work unless the GPU only lacked memory.
  void run(const std::function<void(const std::shared_ptr<Backend>&)>& work,
           const Monitor& monitor) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace prm
