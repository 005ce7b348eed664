#include "kernels/model/solid_boxes.hpp"

#include <algorithm>
#include <bit>

#include "kernels/base/bits.hpp"

namespace prm {
namespace {

/// Calls `holds(word, bits)` with the box's bits in each word that it meets, until that fails.
template <class Predicate>
bool all_words(BitGrid& grid, SolidBox box, Predicate holds) {
  for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
    for (std::int32_t y = box.low.y; y < box.high.y; ++y) {
      for (std::int32_t x = box.low.x; x < box.high.x; x = (x | 63) + 1) {
        const int count = std::min(box.high.x - x, 64);
        const std::uint64_t bits = ~std::uint64_t{0} >> (64 - count) << (x & 63);
        if (!holds(grid.words()[grid.view().word_index({x, y, z})], bits)) return false;
      }
    }
  }
  return true;
}

/// Grows a box of set cells from one of them, along x, then y, then z, and clears its cells.
SolidBox take_box(BitGrid& grid, Cell start) {
  const auto is_full = [](std::uint64_t word, std::uint64_t bits) { return (word & bits) == bits; };
  SolidBox box{start, start + Cell{1, 1, 1}};
  for (const auto axis : {&Cell::x, &Cell::y, &Cell::z}) {
    for (SolidBox slab = box;; box.high = slab.high) {
      slab.low.*axis = slab.high.*axis;
      ++(slab.high.*axis);
      if (!grid.extent().contains(slab.low) || !all_words(grid, slab, is_full)) break;
    }
  }
  all_words(grid, box, [](std::uint64_t& word, std::uint64_t bits) {
    word &= ~bits;
    return true;
  });
  return box;
}

}  // namespace

std::optional<std::vector<SolidBox>> solid_boxes(BitGrid grid, const Monitor& monitor,
                                                 std::size_t most) {
  std::vector<SolidBox> boxes;
  for (std::int64_t index = 0; index < std::ssize(grid.words()); ++index) {
    while (const std::uint64_t word = grid.words()[index]) {
      monitor.check();
      if (boxes.size() == most) return std::nullopt;
      boxes.push_back(take_box(grid, grid.view().first_cell_of(index) + Cell{lowest_bit(word)}));
    }
  }
  return boxes;
}

BitGrid coarsened(const BitGrid& grid, std::int32_t side, const Monitor& monitor) {
  const auto [nx, ny, nz] = grid.extent();
  BitGrid coarse({divide_up(nx, side), divide_up(ny, side), divide_up(nz, side)});
  for (std::int64_t index = 0; index < std::ssize(grid.words()); ++index) {
    std::uint64_t word = grid.words()[index];
    if (word == 0) continue;
    monitor.check();
    const Cell first = grid.view().first_cell_of(index);
    // Adding its lowest bit to a word carries through the lowest run of ones.
    for (; word != 0; word &= word + (word & -word)) {
      const int start = lowest_bit(word);
      const int end = start + std::countr_one(word >> start);
      coarse.set_run({(first.x + start) / side, first.y / side, first.z / side},
                     divide_up(first.x + end, side));
    }
  }
  return coarse;
}

}  // namespace prm
