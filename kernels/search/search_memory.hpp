#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <memory_resource>

#include "kernels/base/over_budget.hpp"

namespace prm {

/// The memory budget that the planners of one roadmap and of its updates share across their
/// threads. An allocation past the limit throws OverBudget.
class SearchMemory : public std::pmr::memory_resource {
 public:
  /// A lease charges memory that was allocated elsewhere to the budget, until the lease is
  /// destroyed.
  using Lease = std::shared_ptr<void>;

  explicit SearchMemory(double limit_bytes = 0x1p62) : limit_(limit_bytes) {}

  Lease lease(double bytes) {
    take(bytes);
    return {nullptr, [this, bytes](void*) { used_ -= bytes; }};
  }
  /// Like lease(), but for data that exists already, such as a map, so it never throws.
  Lease hold(double bytes) {
    used_ += bytes;
    held_ += bytes;
    return {nullptr, [this, bytes](void*) { used_ -= bytes, held_ -= bytes; }};
  }
  double used_bytes() const { return used_; }
  double limit_bytes() const { return limit_; }
  /// The bytes left for caches and tables, which only buy speed. They get half of what is not held,
  /// and the other half is kept for searches.
  double spare_bytes() const { return (limit_ + held_) / 2 - used_; }

 private:
  void take(double bytes) {
    if (const double needed = used_ += bytes; needed > limit_) {
      used_ -= bytes;
      throw OverBudget("the search for a route needs ", OverBudget::Use::kSearch,
                       OverBudget::Resource::kMemory, needed, limit_);
    }
  }
  bool is_small(std::size_t bytes) const;
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  double limit_;
  std::atomic<double> used_ = 0;
  std::atomic<double> held_ = 0;
};

}  // namespace prm
