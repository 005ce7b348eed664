#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/search/weights.hpp"

namespace prm {

/// Narrows down the vertices that a query's end may see. For each square tile of the map, it lists
/// at least those that are visible from some cell of the tile.
struct NearbyView {
  static constexpr int kWholeMap = 16;

  const std::int32_t* offsets = nullptr;
  const VertexGroup* groups = nullptr;
  int shift = kWholeMap;  ///< A tile's side is 2 to this power.
  int tiles_x = 1;

  PRM_HD int tile_of(Cell cell) const { return (cell.y >> shift) * tiles_x + (cell.x >> shift); }
  PRM_HD const VertexGroup* begin(Cell cell) const { return groups + offsets[tile_of(cell)]; }
  PRM_HD const VertexGroup* end(Cell cell) const { return groups + offsets[tile_of(cell) + 1]; }
};

/// Owns the lists of a NearbyView.
struct NearbyVertices {
  std::pmr::vector<std::int32_t> offsets;
  std::pmr::vector<VertexGroup> groups;
  int shift = NearbyView::kWholeMap;
  int tiles_x = 1;

  NearbyView view() const { return {offsets.data(), groups.data(), shift, tiles_x}; }
};

}  // namespace prm
