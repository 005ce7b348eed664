#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/executor.hpp"
#include "kernels/model/cell.hpp"

namespace prm {

struct CellPair {
  Cell start;
  Cell goal;
};

/// A cell in half the bytes.
struct PackedCell {
  std::uint16_t x;
  std::uint16_t y;
  std::uint16_t z;

  PRM_HD static PackedCell of(Cell c) {
    return {static_cast<std::uint16_t>(c.x), static_cast<std::uint16_t>(c.y),
            static_cast<std::uint16_t>(c.z)};
  }
  PRM_HD operator Cell() const { return {x, y, z}; }
};

/// Many paths in a few large buffers.
struct Paths {
  struct View {
    const PackedCell* first;
    std::int32_t size;  ///< 0 where there is no way.
    bool on_grid;

    std::span<const PackedCell> cells() const { return {first, first + size}; }
  };

  HostBuffer<View> views;
  std::vector<HostBuffer<PackedCell>> stores;
};

}  // namespace prm
