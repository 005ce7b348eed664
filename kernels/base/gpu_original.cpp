#include "kernels/base/gpu_original.hpp"

namespace prm {

std::shared_ptr<const void> GpuOriginal::memory() const {
  const std::scoped_lock lock(mutex_);
  return memory_.data;
}

void GpuOriginal::move_now() {
  const std::scoped_lock lock(mutex_);
  if (!memory_.data) return;
  memory_.copy(array_, memory_.data.get(), bytes_);
  memory_.data.reset();
  has_moved_.store(true, std::memory_order_release);
}

}  // namespace prm
