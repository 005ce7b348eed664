#include "kernels/model/graph_budget.hpp"

#include <fmt/core.h>

#include "kernels/model/error.hpp"
#include "kernels/model/sizes.hpp"

namespace prm {

bool GraphBudget::holds(double entries, std::int64_t bytes_per_entry) const {
  return used_bytes + copies * entries * bytes_per_entry <= memory_bytes &&
         entries * kBytesPerGraphEntry <= disk_bytes;
}

void GraphBudget::require(double entries, std::int64_t bytes_per_entry) const {
  if (holds(entries, bytes_per_entry)) return;
  const double memory = used_bytes + copies * entries * bytes_per_entry;
  const std::string shortage =
      memory > memory_bytes
          ? fmt::format("{} of memory, and {} may be used; allow --memory-limit {}",
                        format_bytes(memory), format_bytes(memory_bytes), size_option(memory))
          : fmt::format("{} on the disk, and {} is left; free some space",
                        format_bytes(entries * kBytesPerGraphEntry), format_bytes(disk_bytes));
  throw Error(Failure::kLimit,
              fmt::format("a graph of about {:.0f} edges needs {}, or ask for fewer --nodes or a "
                          "smaller --connect knn:K or radius:R",
                          entries / 2, shortage));
}

}  // namespace prm
