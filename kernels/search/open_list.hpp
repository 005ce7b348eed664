#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

namespace prm {

/// The queue of A*: gives out the item with the least estimate, and of equals the lowest item.
class OpenList {
 public:
  bool empty() const { return heap_.empty(); }
  void clear() { heap_.clear(); }

  /// Neither may be negative, so that both order as one integer.
  void push(float estimate, std::int32_t item) {
    heap_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(estimate)} << 32 |
                    static_cast<std::uint32_t>(item));
    std::ranges::push_heap(heap_, std::greater{});
  }
  std::int32_t pop() {
    std::ranges::pop_heap(heap_, std::greater{});
    const auto item = static_cast<std::int32_t>(heap_.back());
    heap_.pop_back();
    return item;
  }

 private:
  std::vector<std::uint64_t> heap_;
};

}  // namespace prm
