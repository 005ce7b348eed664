#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <vector>

namespace prm {

/// The priority queue of a search. It pops the item with the least estimate, with ties going to the
/// lower item.
class OpenList {
 public:
  explicit OpenList(std::pmr::memory_resource& memory) : heap_(&memory) {}

  bool empty() const { return heap_.empty(); }
  void clear() { heap_.clear(); }
  std::uint32_t least() const { return heap_.front() >> 32; }

  void push(std::uint32_t estimate, std::int32_t item) {
    heap_.push_back(std::uint64_t{estimate} << 32 | static_cast<std::uint32_t>(item));
    std::ranges::push_heap(heap_, std::greater{});
  }
  std::int32_t pop() {
    std::ranges::pop_heap(heap_, std::greater{});
    const auto item = static_cast<std::int32_t>(heap_.back());
    heap_.pop_back();
    return item;
  }

 private:
  std::pmr::vector<std::uint64_t> heap_;
};

}  // namespace prm
