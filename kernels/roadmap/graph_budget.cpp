#include "kernels/roadmap/graph_budget.hpp"

#include <fmt/core.h>

#include "kernels/base/error.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {

bool GraphBudget::holds(double entries, std::int64_t bytes_per_entry) const {
  return used_bytes + copies * entries * bytes_per_entry <= memory_bytes &&
         entries * kBytesPerGraphEntry <= disk_bytes;
}

void GraphBudget::require(double entries, std::int64_t bytes_per_entry) const {
  if (holds(entries, bytes_per_entry)) return;
  const double memory = used_bytes + copies * entries * bytes_per_entry;
  const auto message = [&](const std::string& shortage) {
    return fmt::format(
        "a graph of about {:.0f} edges needs {}, or ask for fewer --nodes or a smaller --connect "
        "knn:K or radius:R",
        entries / 2, shortage);
  };
  if (memory > memory_bytes)
    throw MemoryShortage(message(memory_shortage(memory, memory_bytes, set_by_option)));
  throw Error(
      Failure::kLimit,
      message(fmt::format("{} on the disk, and {} is left; free some space",
                          format_bytes(entries * kBytesPerGraphEntry), format_bytes(disk_bytes))));
}

}  // namespace prm
