#pragma once

#include <cstdint>

#include "kernels/base/bits.hpp"

// The coordinates of a grid's cells, and the size of a grid.

namespace prm {

/// A cell's coordinates, from 0. Laid out as a row of the roadmap's `/cells`.
struct Cell {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  PRM_HD friend constexpr bool operator==(Cell a, Cell b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  PRM_HD friend constexpr Cell operator+(Cell a, Cell b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  PRM_HD friend constexpr Cell operator-(Cell a, Cell b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
};

/// A grid's size in cells. A 2D map has nz = 1.
struct Extent {
  std::int32_t nx = 0;
  std::int32_t ny = 0;
  std::int32_t nz = 0;

  PRM_HD constexpr std::int64_t rows() const { return std::int64_t{ny} * nz; }
  PRM_HD constexpr std::int64_t cells() const { return rows() * nx; }
  PRM_HD constexpr bool contains(Cell c) const {
    return c.x >= 0 && c.x < nx && c.y >= 0 && c.y < ny && c.z >= 0 && c.z < nz;
  }
  /// x varies fastest, then y.
  PRM_HD constexpr std::int64_t index(Cell c) const {
    return (std::int64_t{c.z} * ny + c.y) * nx + c.x;
  }
  PRM_HD constexpr Cell cell(std::int64_t index) const {
    return {static_cast<std::int32_t>(index % nx), static_cast<std::int32_t>(index / nx % ny),
            static_cast<std::int32_t>(index / nx / ny)};
  }

  friend bool operator==(Extent, Extent) = default;
};

}  // namespace prm
