#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

namespace prm {

/// Memory of the GPU, with the function that copies from it.
struct GpuMemory {
  std::shared_ptr<const void> data;
  void (*copy)(void* to, const void* from, std::size_t bytes);
};

/// The values of a host array, which were made on the GPU and still lie only there. They move to
/// the host when it first needs them, so work that stays on the GPU never copies them. Safe on any
/// thread.
class GpuOriginal {
 public:
  static std::shared_ptr<GpuOriginal> make(GpuMemory memory, std::shared_ptr<void> array,
                                           std::size_t bytes);
  /// Moves all that exist, as before a fork, whose child cannot reach the GPU.
  static void move_all_to_host();

  /// The GPU's memory, which lives as long as the result. It is null once the values have moved.
  std::shared_ptr<const void> memory() const;
  /// Throws kDevice if the GPU fails.
  void move_to_host() {
    if (!has_moved_.load(std::memory_order_acquire)) [[unlikely]] {
      move_now();
    }
  }

 private:
  GpuOriginal(GpuMemory memory, std::shared_ptr<void> array, std::size_t bytes)
      : memory_(std::move(memory)), array_(std::move(array)), bytes_(bytes) {}
  void move_now();

  mutable std::mutex mutex_;
  std::atomic<bool> has_moved_ = false;
  GpuMemory memory_;
  std::shared_ptr<void> array_;
  std::size_t bytes_;
};

}  // namespace prm
