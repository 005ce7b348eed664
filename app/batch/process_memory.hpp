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

/// From now on a large block goes back to the system when it is freed. Left alone, the allocator
/// is faster, but over many maps it keeps about as much again as one of them needs.
inline void return_freed_blocks() {
  ::mallopt(M_MMAP_THRESHOLD, 256 << 10);
}

}  // namespace prm
