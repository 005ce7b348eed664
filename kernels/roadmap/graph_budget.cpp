#include "kernels/roadmap/graph_budget.hpp"

#include <fmt/core.h>

#include "kernels/base/over_budget.hpp"

namespace prm {

bool GraphBudget::holds(double entries, std::int64_t bytes_per_entry) const {
  return used_bytes + copies * entries * bytes_per_entry <= memory_bytes &&
         entries * kBytesPerGraphEntry <= disk_bytes;
}

void GraphBudget::require(double entries, std::int64_t bytes_per_entry) const {
  if (holds(entries, bytes_per_entry)) return;
  const double memory = used_bytes + copies * entries * bytes_per_entry;
  const std::string subject = fmt::format("a graph of about {:.0f} edges needs ", entries / 2);
  using enum OverBudget::Resource;
  if (memory > memory_bytes)
    throw OverBudget(subject, OverBudget::Use::kGraph, kMemory, memory, memory_bytes);
  throw OverBudget(subject, OverBudget::Use::kGraph, kDisk, entries * kBytesPerGraphEntry,
                   disk_bytes);
}

}  // namespace prm
