#pragma once

#include "kernels/model/bit_grid.hpp"

// The sets of cells that samplers draw from. They are worked out 64 at a time from the grid, and
// never stored. Each gives the word of members that starts at a cell whose x is a multiple of 64.

namespace prm {

struct BlockedCells {
  BitGridView grid;

  PRM_HD std::uint64_t operator()(Cell first) const { return grid.words[grid.word_index(first)]; }
};

struct FreeCells {
  BitGridView grid;

  PRM_HD std::uint64_t operator()(Cell first) const {
    return ~grid.words[grid.word_index(first)] & grid.cells_in_word(first.x >> 6);
  }
};

/// Free cells that meet a blocked cell at an edge or a corner and have no obstacle beside that
/// contact: shortest routes turn only there.
struct CornerCells {
  BitGridView grid;

  PRM_HD std::uint64_t operator()(Cell first) const {
    const std::uint64_t free = FreeCells{grid}(first);
    if (free == 0) return 0;
    const Extent extent = grid.extent;
    const std::uint64_t* here = grid.words + grid.word_index(first);
    std::uint64_t around[3][3][3];
    std::uint64_t any = 0;
    for (int z = 0; z < 3; ++z) {
      for (int y = 0; y < 3; ++y) {
        std::uint64_t* row = around[z][y];
        row[0] = row[1] = row[2] = 0;
        if (!extent.contains({0, first.y + y - 1, first.z + z - 1})) continue;
        const std::uint64_t* word = here + grid.word_index({0, y - 1, z - 1});
        row[0] = *word << 1 | (first.x > 0 ? word[-1] >> 63 : 0);
        row[1] = *word;
        row[2] = *word >> 1 | (first.x + 64 < extent.nx ? word[1] << 63 : 0);
        any |= row[0] | row[1] | row[2];
      }
    }
    if (any == 0) return 0;
    std::uint64_t corners = 0;
    for (int octant = 0; octant < 8; ++octant) {
      const int x = (octant & 1) * 2;
      const int y = octant & 2;
      const int z = (octant >> 2) * 2;
      const std::uint64_t by_x = around[1][1][x];
      const std::uint64_t by_y = around[1][y][1];
      const std::uint64_t by_z = around[z][1][1];
      corners |= (around[1][y][x] & ~(by_x | by_y)) | (around[z][1][x] & ~(by_x | by_z)) |
                 (around[z][y][1] & ~(by_y | by_z)) | (around[z][y][x] & ~(by_x | by_y | by_z));
    }
    return corners & free;
  }
};

}  // namespace prm
