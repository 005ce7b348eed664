#pragma once

#include <vector>

#include "kernels/search/visibility_graph.hpp"

namespace prm {

/// Per square tile of the map, a list that holds every vertex which a cell of the tile sees.
struct NearbyView {
  const std::int32_t* offsets = nullptr;
  const VertexGroup* groups = nullptr;
  int shift = 0;  ///< A tile's side is 2 to this power.
  int tiles_x = 1;

  PRM_HD int tile_of(Cell cell) const { return (cell.y >> shift) * tiles_x + (cell.x >> shift); }
  PRM_HD const VertexGroup* begin(Cell cell) const { return groups + offsets[tile_of(cell)]; }
  PRM_HD const VertexGroup* end(Cell cell) const { return groups + offsets[tile_of(cell) + 1]; }
};

/// Owns those lists. Without sweeps the map is one tile, with all vertices.
struct NearbyVertices {
  NearbyVertices(const VisibilityGraph& graph, const CpuExecutor& executor);

  NearbyView view() const { return {offsets.data(), groups.data(), shift, tiles_x}; }

  int shift = 16;
  int tiles_x = 1;
  std::pmr::vector<std::int32_t> offsets;
  std::pmr::vector<VertexGroup> groups;
};

}  // namespace prm
