#include "io/roadmap/packed_grid.hpp"

#include <algorithm>
#include <array>

#include "io/roadmap/format.hpp"
#include "kernels/base/bits.hpp"

namespace prm {

PackedGrid pack(const BitGrid& grid) {
  const std::span<const std::uint64_t> words = grid.words();
  const std::size_t row = grid.view().words_per_row();
  PackedGrid packed;
  packed.changed.reserve(PackedGrid::mask_words(grid.extent()));
  for (std::size_t first = 0; first < words.size(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, words.size() - first);
    const std::uint64_t* here = &words[first];
    std::uint64_t mask = 0;
    if (first < row || !std::equal(here, here + count, here - row)) {
      std::array<std::uint64_t, 64> changes;
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; ++i) {
        changes[kept] = here[i] ^ (first + i < row ? 0 : words[first + i - row]);
        const std::uint64_t differs = changes[kept] != 0;
        mask |= differs << i;
        kept += differs;
      }
      packed.changes.insert(packed.changes.end(), changes.begin(), changes.begin() + kept);
    }
    packed.changed.push_back(mask);
  }
  return packed;
}

BitGrid unpack(const PackedGrid& packed, Extent extent) {
  constexpr std::string_view kProblem = "the cells in /map do not fit its extent";
  BitGrid grid(extent);
  const std::span<std::uint64_t> words = grid.words();
  std::size_t used = 0;
  for (std::size_t group = 0; group < packed.changed.size(); ++group) {
    for (std::uint64_t mask = packed.changed[group]; mask != 0; mask &= mask - 1) {
      const std::size_t index = group * 64 + lowest_bit(mask);
      roadmap_format::require(index < words.size() && used < packed.changes.size(), kProblem);
      words[index] = packed.changes[used++];
    }
  }
  roadmap_format::require(used == packed.changes.size(), kProblem);

  const std::int32_t row = grid.view().words_per_row();
  const std::uint64_t past_the_end = ~grid.view().cells_in_word(row - 1);
  for (std::size_t index = row; index < words.size(); ++index) words[index] ^= words[index - row];
  for (std::size_t last = row - 1; last < words.size(); last += row) {
    roadmap_format::require((words[last] & past_the_end) == 0, kProblem);
  }
  return grid;
}

}  // namespace prm
