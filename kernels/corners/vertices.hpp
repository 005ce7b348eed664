#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/model/bit_grid.hpp"
#include "kernels/search/search_graph.hpp"

// Chooses the vertices of the visibility graph: the cells at obstacles' corners, where routes may
// turn. Every list of them is in Morton order.

namespace prm {

/// Every free cell of a 2D grid that touches an obstacle only diagonally. Routes that turn only
/// there join all that is connected, and none is longer than the best way by grid steps.
Vertices all_corners(BitGridView blocked, std::pmr::memory_resource& memory,
                     const Monitor& monitor);

/// The cells beside the edges of obstacles, thinned to one in each block for each of the twelve
/// ways that an edge can face. They depend on the grid alone, also after updates.
class SpreadCorners {
 public:
  /// Finds the corners with blocks whose side is 2^level cells.
  SpreadCorners(BitGridView blocked, int level, const CpuExecutor& executor,
                std::pmr::memory_resource& memory);
  /// Updates the `earlier` corners for a grid that differs only in the `changed` boxes.
  SpreadCorners(BitGridView blocked, const SpreadCorners& earlier, std::span<const CellBox> changed,
                const CpuExecutor& executor, std::pmr::memory_resource& memory);

  /// The lowest level at which the grid has few blocks.
  static int coarse_level(Extent extent);
  /// The lowest level at which about `most` corners are left.
  static int level_for(std::size_t most, BitGridView blocked, const CpuExecutor& executor);

  /// Whether choosing `most` corners leaves out no corner of the grid.
  bool are_all_within(std::size_t most) const { return level_ == 0 && corners_.size() <= most; }
  /// Returns up to `most` vertices, spread evenly. `far_reaching` of them may join any vertex. The
  /// others join only nearby vertices, and reach further the larger the block in which they are the
  /// best corner.
  Vertices choose(std::size_t far_reaching, std::size_t most) const;

 private:
  struct Corner {
    std::uint64_t place = 0;  ///< The cell's Morton key, followed by four bits for the side.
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
