#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/base/host_buffer.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// Runs the shared stages on CPU threads. CudaExecutor has the same members, so each
/// stage is written once, as a template.
class CpuExecutor {
 public:
  template <class T>
  using Buffer = HostBuffer<T>;
  /// How many bytes one call should work on, where it has the choice.
  static constexpr int kSideBySide = 256;

  /// Every loop checks the monitor's cancel flag as it goes.
  explicit CpuExecutor(ThreadPool& threads, const Monitor& monitor = {})
      : threads_(&threads), monitor_{monitor.cancel} {}
  CpuExecutor watching(const Monitor& monitor) const { return CpuExecutor(*threads_, monitor); }

  template <class T>
  Buffer<T> allocate(std::int64_t size) const {
    return Buffer<T>(size);
  }
  template <class T>
  Buffer<T> upload(std::span<const T> values) const {
    Buffer<T> buffer(std::ssize(values));
    std::ranges::copy(values, buffer.data());
    return buffer;
  }
  template <class T>
  void download(const T* source, std::span<T> values) const {
    std::copy_n(source, values.size(), values.begin());
  }

  /// Calls `body(i)` for each i below `count`, in any order. `effort` says roughly how many light
  /// calls one call is worth, so that the work is cut into pieces that end soon.
  template <class Body>
  void for_each(std::int64_t count, Body body, std::int64_t effort = 1) const {
    const std::int64_t share =
        std::max<std::int64_t>(std::min(count / (8 * threads_->size()), kLargestShare / effort), 1);
    threads_->for_each((count + share - 1) / share, [&](std::int64_t task, int /*worker*/) {
      monitor_.check();
      const Body local = body;  // Lets the compiler keep the captures in registers.
      const std::int64_t end = std::min(count, (task + 1) * share);
      for (std::int64_t i = task * share; i < end; ++i) local(i);
    });
  }

  /// Replaces each count by the sum of those before it. The total goes into one more place after
  /// them, and is returned.
  std::int64_t counts_to_offsets(std::int64_t* counts, std::int64_t size) const {
    std::int64_t sum = 0;
    for (std::int64_t i = 0; i < size; ++i) sum += std::exchange(counts[i], sum);
    return counts[size] = sum;
  }
  void wait() const {}
  /// Throws kCancelled once the flag is set, for a loop on one thread.
  void check() const { monitor_.check(); }
  void sort(std::uint64_t* keys, std::int64_t size) const;

 private:
  static constexpr std::int64_t kLargestShare = 4096;

  ThreadPool* threads_;
  Monitor monitor_;
};

}  // namespace prm
