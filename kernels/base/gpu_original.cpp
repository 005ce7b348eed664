#include "kernels/base/gpu_original.hpp"

#include <vector>

namespace prm {
namespace {

struct Originals {
  std::mutex mutex;
  std::vector<std::weak_ptr<GpuOriginal>> all;
};

/// The list is never destroyed, since other threads may still use it while the program ends.
Originals& originals() {
  static auto* const list = new Originals;
  return *list;
}

}  // namespace

std::shared_ptr<GpuOriginal> GpuOriginal::make(GpuMemory memory, std::shared_ptr<void> array,
                                               std::size_t bytes) {
  std::shared_ptr<GpuOriginal> made(new GpuOriginal(std::move(memory), std::move(array), bytes));
  auto& [mutex, all] = originals();
  const std::scoped_lock lock(mutex);
  if (all.size() == all.capacity())
    std::erase_if(all, [](const auto& one) { return one.expired(); });
  all.push_back(made);
  return made;
}

void GpuOriginal::move_all_to_host() {
  auto& [mutex, all] = originals();
  const std::scoped_lock lock(mutex);
  for (; !all.empty(); all.pop_back()) {
    if (const auto original = all.back().lock()) original->move_to_host();
  }
}

std::shared_ptr<const void> GpuOriginal::memory() const {
  if (has_moved_) return nullptr;
  const std::scoped_lock lock(mutex_);
  return memory_.data;
}

void GpuOriginal::move_now() {
  const std::scoped_lock lock(mutex_);
  if (!memory_.data) return;
  memory_.copy(array_.get(), memory_.data.get(), bytes_);
  memory_.data.reset();
  has_moved_.store(true, std::memory_order_release);
}

}  // namespace prm
