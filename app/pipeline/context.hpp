#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>

#include "config/settings/settings.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

class Backend;

/// What is slow to set up and worth keeping between builds: the threads, the device and its pinned
/// ring. One build at a time.
class Context {
 public:
  using GpuStarter = std::function<std::unique_ptr<Backend>(bool mapped_memory)>;

  /// Returns at once: CUDA starts in the background, so make the context before reading the map.
  explicit Context(const RuntimeSettings& settings);
  /// With another source of the GPU, for tests of its failures.
  Context(const RuntimeSettings& settings, const GpuStarter& start_gpu);
  ~Context();

  const RuntimeSettings& settings() const { return settings_; }
  ThreadPool& threads() { return threads_; }

  /// The back end that the settings ask for, once it is ready. Without a usable GPU, `auto` tells
  /// the monitor why, once, and gives the CPU; `cuda` throws kUnavailable.
  Backend& backend(const Monitor& monitor);
  Backend& cpu() { return *cpu_; }
  /// After a device failure: later builds use the CPU.
  void give_up_gpu();

 private:
  RuntimeSettings settings_;
  std::future<std::unique_ptr<Backend>> starting_gpu_;
  ThreadPool threads_;
  std::unique_ptr<Backend> cpu_;
  std::unique_ptr<Backend> gpu_;
  std::string gpu_problem_;
};

}  // namespace prm
