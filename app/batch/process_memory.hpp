#pragma once

#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace prm {

/// The most memory that this process has held. getrusage would count its parent's too.
inline std::uint64_t peak_memory_bytes() {
  std::uint64_t most_kib = 0;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    std::uint64_t kib = 0;
    if (word == "VmHWM:" || word == "VmRSS:") status >> kib;  // Some kernels lack the first.
    most_kib = std::max(most_kib, kib);
  }
  return most_kib << 10;
}

/// Each map needs blocks of about the sizes that the last one freed. Keeping those spares a page
/// fault per page, but holds about as much memory again as one map needs.
inline void keep_freed_blocks(bool keep) {
  ::mallopt(M_MMAP_THRESHOLD, keep ? 32 << 20 : 256 << 10);
  if (keep) ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

}  // namespace prm
