#include "kernels/model/bit_grid.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

PRM_WIDE std::int64_t count_ones(std::span<const std::uint64_t> words) {
  std::int64_t total = 0;
  for (const std::uint64_t word : words) total += std::popcount(word);
  return total;
}

}  // namespace

void BitGrid::set_run(Cell first, std::int32_t end_x) {
  for (Cell at = first; at.x < end_x; at.x = (at.x | 63) + 1) {
    const int bits = std::min(end_x - at.x, 64);
    words_[view().word_index(at)] |= ~std::uint64_t{0} >> (64 - bits) << (at.x & 63);
  }
}

std::int64_t BitGrid::count() const {
  return count_ones(words_);
}

BitGrid& BitGrid::operator|=(const BitGrid& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or{});
  return *this;
}

}  // namespace prm
