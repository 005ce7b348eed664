#pragma once

#include <cstdint>
#include <vector>

#include "kernels/model/bit_grid.hpp"

namespace prm {

/// A grid as each word's difference from the word one row before it. Most rows of a map resemble
/// the last, so this is small, and it packs at the speed of memory, which deflate does not.
struct PackedGrid {
  std::vector<std::uint64_t> changed;  ///< A bit per word of the grid: its difference is not 0.
  std::vector<std::uint64_t> changes;  ///< Those differences, by exclusive or, in order.

  /// The size of `changed`.
  static std::int64_t mask_words(Extent extent) {
    return divide_up<std::int64_t>(BitGridView{nullptr, extent}.word_count(), 64);
  }
};

PackedGrid pack(const BitGrid& grid);
/// `changed` must have the size for this extent. Throws kInput unless it all describes a grid.
BitGrid unpack(const PackedGrid& packed, Extent extent);

}  // namespace prm
