#include "kernels/search/search_memory.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace prm {

/// The C library keeps freed blocks, for each thread apart. That is fast, but would hold several
/// times a tight limit, so large ones come from the system itself.
bool SearchMemory::is_small(std::size_t bytes) const {
  return static_cast<double>(bytes) < std::max(limit_ / 256, 0x1p18);
}

void* SearchMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  take(static_cast<double>(bytes));
  if (is_small(bytes)) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory != MAP_FAILED) return memory;
  used_ -= static_cast<double>(bytes);
  throw std::bad_alloc();
}

void SearchMemory::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  if (is_small(bytes)) {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  } else {
    munmap(memory, bytes);
  }
  used_ -= static_cast<double>(bytes);
}

}  // namespace prm
