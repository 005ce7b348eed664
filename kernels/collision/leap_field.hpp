#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/model/cell.hpp"

// The leap field is the acceleration structure of the segment test. It cuts the grid into bricks,
// and stores for each an empty box that a segment can skip in one leap (see leaping_walk.hpp).

namespace prm {

/// A brick holds 8 x 8 cells of one layer, and the next one starts 7 cells on. It stands for the
/// stretch between its first and last cell centres, so it knows half a cell more on every side:
/// that rim is what lets the walk find its way in floating point and still miss nothing.
inline constexpr int kBrickSide = 8;
inline constexpr int kBrickPitch = 7;

/// A box without obstacles that starts at a brick and grows upwards and into one quadrant:
/// `side` bricks along x and y, `height` layers. A brick with an obstacle has side 1 and height 0.
struct alignas(2) EmptyBox {
  std::uint8_t side;
  std::uint8_t height;

  PRM_HD bool holds_obstacle() const { return height == 0; }
  PRM_HD int layers() const { return std::max(int{height}, 1); }
};

/// A line through a brick is classed by its slant and its offset from the brick's middle.
inline constexpr int kSlants = 64;
inline constexpr int kOffsets = 64;
inline constexpr int kOffsetsPerCell = kOffsets / kBrickSide;

/// What the leaping walk reads, owning nothing. kernels/collision/build_leap_field.hpp builds it.
struct LeapFieldView {
  Extent bricks;
  /// Per brick, bit 8 y + x is set where that cell is blocked.
  const std::uint64_t* blocked = nullptr;
  /// Per quadrant (bit 0: towards -x, bit 1: towards -y), then per brick, mirrored so that
  /// indices grow the way the quadrant runs.
  const EmptyBox* boxes = nullptr;
  /// Per slant, then per offset: every cell of a brick that such a line might touch.
  const std::uint64_t* lines = nullptr;

  /// The grid that the field was built from, as bytes.
  const std::uint8_t* cells = nullptr;
  std::uint32_t row_bytes = 0;
  std::uint32_t layer_bytes = 0;

  /// The difference between the indices of two bricks that lie `way` apart. A negative one wraps
  /// around.
  PRM_HD std::uint32_t offset(Cell way) const {
    return (way.z * bricks.ny + way.y) * bricks.nx + way.x;
  }
  /// The lowest bit is set if the cell is blocked.
  PRM_HD std::uint32_t cell_bits(Cell cell) const {
    return cells[cell.z * layer_bytes + cell.y * row_bytes + (cell.x >> 3)] >> (cell.x & 7);
  }

  static constexpr Extent bricks_for(Extent cells) {
    return {divide_up(cells.nx, kBrickPitch), divide_up(cells.ny, kBrickPitch), cells.nz};
  }
};

}  // namespace prm
