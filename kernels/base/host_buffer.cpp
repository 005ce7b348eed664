#include "kernels/base/host_buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "kernels/base/bits.hpp"

namespace prm {

void* allocate_host(std::size_t bytes) {
  // Huge pages spare large buffers most of their page faults and TLB misses.
  constexpr std::size_t kHugePage = 2 << 20;
  const bool huge = bytes >= kHugePage;
  const std::size_t alignment = huge ? kHugePage : 64;
  const std::size_t size = divide_up(std::max<std::size_t>(bytes, 1), alignment) * alignment;
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  if (huge) madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace prm
