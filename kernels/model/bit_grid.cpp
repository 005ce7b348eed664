#include "kernels/model/bit_grid.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace prm {

std::int64_t BitGrid::count() const {
  std::int64_t total = 0;
  for (const std::uint64_t word : words_) total += std::popcount(word);
  return total;
}

BitGrid& BitGrid::operator|=(const BitGrid& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or{});
  return *this;
}

}  // namespace prm
