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

/// The 64 cells of a row from `first` on.
std::uint64_t word_at(BitGridView grid, Cell first) {
  const std::uint64_t* word = grid.words + grid.word_index(first);
  const int shift = first.x & 63;
  const bool straddles = shift > 0 && (first.x >> 6) + 1 < grid.words_per_row();
  return word[0] >> shift | (straddles ? word[1] << (64 - shift) : 0);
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

void paste(const BitGrid& from, Cell origin, const CellBox& box, BitGrid& to) {
  for (int z = box.low.z; z <= box.high.z; ++z) {
    for (int y = box.low.y; y <= box.high.y; ++y) {
      for (Cell at{box.low.x, y, z}; at.x <= box.high.x; at.x = (at.x | 63) + 1) {
        const int shift = at.x & 63;
        const std::uint64_t mask = ~0ULL >> (63 - std::min(box.high.x - at.x, 63)) << shift;
        std::uint64_t& word = to.words()[to.view().word_index(at)];
        word = (word & ~mask) | (word_at(from.view(), at - origin) << shift & mask);
      }
    }
  }
}

BitGrid crop(const BitGrid& grid, const CellBox& box) {
  BitGrid part(extent_of(box));
  paste(grid, Cell{} - box.low, all_of(part.extent()), part);
  return part;
}

}  // namespace prm
