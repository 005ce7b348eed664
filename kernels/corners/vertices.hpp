#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/model/bit_grid.hpp"
#include "kernels/search/search_graph.hpp"

// The cells where routes may turn. Every list of them is in Morton order.

namespace prm {

/// Every free cell of a 2D grid that meets an obstacle at a corner alone. Routes that turn only
/// there join all that is connected, and none is longer than the best way by grid steps.
Vertices all_corners(BitGridView blocked, std::pmr::memory_resource& memory,
                     const Monitor& monitor);

/// The cells beside the edges of obstacles, thinned to one in each block for each of the twelve
/// ways that an edge can face. They depend on the grid alone, also after updates.
class SpreadCorners {
 public:
  /// With blocks whose side is 2 to the power of `level`.
  SpreadCorners(BitGridView blocked, int level, const CpuExecutor& executor,
                std::pmr::memory_resource& memory);
  /// For a grid that differs from the earlier one only in these boxes.
  SpreadCorners(BitGridView blocked, const SpreadCorners& earlier, std::span<const CellBox> changed,
                const CpuExecutor& executor, std::pmr::memory_resource& memory);

  /// The lowest level at which the grid has few blocks.
  static int coarse_level(Extent extent);
  /// The lowest at which about so many corners are left.
  static int level_for(std::size_t most, BitGridView blocked, const CpuExecutor& executor);

  /// Whether a choice of so many leaves no corner of the grid out.
  bool are_all_within(std::size_t most) const { return level_ == 0 && corners_.size() <= most; }
  /// Up to `most`, spread evenly. `far_reaching` of them may join any vertex, and each other only
  /// those nearby: the larger the block that it is the best of, the further it reaches.
  Vertices choose(std::size_t far_reaching, std::size_t most) const;

 private:
  struct Corner {
    std::uint64_t place = 0;  ///< Its Morton key, above the four bits of its side.
    std::uint32_t merit = 0;

    Cell cell() const;
    int side() const { return static_cast<int>(place % 16); }
  };

  /// Adds the corners of these rows of blocks, which `row_of` numbers.
  void scan(BitGridView blocked, std::span<const std::int64_t> rows, const CpuExecutor& executor);
  std::int64_t row_of(Cell cell) const {
    return std::int64_t{cell.z >> level_} * rows_per_layer_ + (cell.y >> level_);
  }
  /// Per corner, the level of the largest block that it is the best of.
  std::pmr::vector<std::uint8_t> promote(std::size_t most_winners) const;

  int level_;
  int rows_per_layer_;
  std::pmr::vector<Corner> corners_;
};

}  // namespace prm
