#include "kernels/model/bit_grid.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <new>

#include "kernels/base/host_buffer.hpp"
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

BitGrid::BitGrid(Extent extent) : BitGrid(uninitialised(extent)) {
  std::ranges::fill(words(), 0);
}

BitGrid BitGrid::uninitialised(Extent extent) {
  BitGrid grid;
  grid.extent_ = extent;
  void* memory = allocate_host(grid.view().word_count() * sizeof(std::uint64_t));
  grid.words_.reset(static_cast<std::uint64_t*>(memory), std::free);
  return grid;
}

BitGrid BitGrid::blank(Extent extent) {
  constexpr std::size_t kWorthMapping = 1 << 18;
  const std::size_t bytes = BitGridView{nullptr, extent}.word_count() * sizeof(std::uint64_t);
  BitGrid grid = bytes < kWorthMapping ? BitGrid(extent) : BitGrid();
  grid.extent_ = extent;
  grid.is_frozen_ = true;
  grid.known_count_ = 0;
  if (grid.words_) return grid;
  void* zeros = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED) throw std::bad_alloc();
  grid.words_.reset(static_cast<std::uint64_t*>(zeros), [bytes](void* all) { munmap(all, bytes); });
  return grid;
}

BitGrid BitGrid::of_gpu(Extent extent, std::int64_t count, GpuMemory memory) {
  if (count == 0) return blank(extent);
  BitGrid grid = uninitialised(extent);
  grid.on_gpu_ = GpuOriginal::make(std::move(memory), grid.words_, grid.bytes());
  grid.is_frozen_ = true;
  grid.known_count_ = count;
  return grid;
}

BitGrid::BitGrid(const BitGrid& other)
    : extent_(other.extent_),
      words_(other.words_),
      on_gpu_(other.on_gpu_),
      is_frozen_(other.is_frozen_),
      known_count_(other.known_count_) {
  if (!is_frozen_ && words_) thaw();
}

void BitGrid::thaw() {
  BitGrid own = uninitialised(extent_);
  std::copy_n(host_words(), size(), own.words_.get());
  *this = std::move(own);
}

bool operator==(const BitGrid& a, const BitGrid& b) {
  return a.extent_ == b.extent_ &&
         (a.words_ == b.words_ || std::ranges::equal(a.words(), b.words()));
}

void BitGrid::set_run(Cell first, std::int32_t end_x) {
  std::uint64_t* words = own_words();
  for (Cell at = first; at.x < end_x; at.x = (at.x | 63) + 1) {
    const int bits = std::min(end_x - at.x, 64);
    words[view().word_index(at)] |= ~std::uint64_t{0} >> (64 - bits) << (at.x & 63);
  }
}

std::int64_t BitGrid::count() const {
  return known_count_ >= 0 ? known_count_ : count_ones(words());
}

BitGrid& BitGrid::operator|=(const BitGrid& other) {
  if (other.is_blank()) return *this;
  const std::span<std::uint64_t> own = words();
  std::ranges::transform(own, other.words(), own.begin(), std::bit_or{});
  return *this;
}

void paste(const BitGrid& from, Cell origin, const CellBox& box, BitGrid& to) {
  const std::span<std::uint64_t> words = to.words();
  for (int z = box.low.z; z <= box.high.z; ++z) {
    for (int y = box.low.y; y <= box.high.y; ++y) {
      for (Cell at{box.low.x, y, z}; at.x <= box.high.x; at.x = (at.x | 63) + 1) {
        const int shift = at.x & 63;
        const std::uint64_t mask = ~0ULL >> (63 - std::min(box.high.x - at.x, 63)) << shift;
        std::uint64_t& word = words[to.view().word_index(at)];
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
