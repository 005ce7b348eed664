#pragma once

#include <algorithm>

#include "kernels/model/cell.hpp"

namespace prm {

/// An axis-aligned box of cells, from `low` to `high`, both included.
struct CellBox {
  Cell low;
  Cell high;

  Cell nearest_to(Cell c) const {
    return {std::clamp(c.x, low.x, high.x), std::clamp(c.y, low.y, high.y),
            std::clamp(c.z, low.z, high.z)};
  }
  void include(Cell c) {
    low = {std::min(low.x, c.x), std::min(low.y, c.y), std::min(low.z, c.z)};
    high = {std::max(high.x, c.x), std::max(high.y, c.y), std::max(high.z, c.z)};
  }
};

inline Extent extent_of(const CellBox& box) {
  return {box.high.x - box.low.x + 1, box.high.y - box.low.y + 1, box.high.z - box.low.z + 1};
}
inline CellBox all_of(Extent extent) {
  return {{}, {extent.nx - 1, extent.ny - 1, extent.nz - 1}};
}
inline bool overlap(const CellBox& a, const CellBox& b) {
  const Cell nearest = a.nearest_to(b.low);
  return b.nearest_to(nearest) == nearest;
}
/// Grows the box by `by` cells on each side, as far as the grid goes.
inline CellBox grown(const CellBox& box, Cell by, Extent extent) {
  const CellBox grid = all_of(extent);
  return {grid.nearest_to(box.low - by), grid.nearest_to(box.high + by)};
}

}  // namespace prm
