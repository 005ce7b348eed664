// The part of VisibilityGraph that lists the vertices which each tile of the map may see.

#include <numeric>

#include "kernels/corners/sweep.hpp"
#include "kernels/corners/visibility_graph.hpp"

namespace prm {
namespace {

constexpr int kMostTiles = 1 << 14;

struct Sighting {
  std::int32_t tile;
  std::uint32_t members;
};

}  // namespace

std::optional<NearbyVertices> VisibilityGraph::nearby(const CpuExecutor& executor) const {
  // A table knows nothing of a vertex's reach.
  if (layers_.size() > 1) return std::nullopt;
  if (!sweeps())
    return everywhere(layers_.empty() ? std::span<const std::int32_t>() : layers_[0].vertices);

  const BitGridView blocked = checker_.blocked().view();
  int shift = 2;
  const auto tiles_along = [&](int cells) { return divide_up(cells, 1 << shift); };
  const auto tiles = [&] {
    return std::int64_t{tiles_along(blocked.extent.nx)} * tiles_along(blocked.extent.ny);
  };
  while (tiles() > kMostTiles) ++shift;
  const int tiles_x = tiles_along(blocked.extent.nx);

  std::pmr::vector<std::pmr::vector<Sighting>> of_group(divide_up(size(), VertexGroup::kSize),
                                                        &memory());
  const auto look_around = [&](std::int64_t group) {
    std::vector<std::uint32_t> members(tiles());
    Sweep sweep(blocked);
    std::uint32_t bit = 1;
    const auto rest = vertices().subspan(group * VertexGroup::kSize);
    for (const Vertex& vertex :
         rest.first(std::min<std::size_t>(VertexGroup::kSize, rest.size()))) {
      const auto mark = [&, shift](int y, int first, int last) {
        std::uint32_t* row = &members[(y >> shift) * tiles_x];
        for (int x = first >> shift; x <= last >> shift; ++x) row[x] |= bit;
      };
      sweep.scan(vertex.cell, vertex.side_x * vertex.side_y, mark);
      bit <<= 1;
    }
    for (std::int32_t tile = 0; tile < std::ssize(members); ++tile) {
      if (members[tile] != 0) of_group[group].push_back({tile, members[tile]});
    }
  };
  executor.for_each(std::ssize(of_group), look_around, 4096);

  std::pmr::vector<std::int32_t> offsets(tiles() + 1, &memory());
  for (const auto& sightings : of_group) {
    for (const Sighting sighting : sightings) ++offsets[sighting.tile];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::pmr::vector<VertexGroup> groups(offsets.back(), &memory());
  for (auto group = static_cast<std::int32_t>(of_group.size()); group-- > 0;) {
    for (const Sighting sighting : of_group[group]) {
      groups[--offsets[sighting.tile]] = {group * VertexGroup::kSize, sighting.members};
    }
  }
  return NearbyVertices{std::move(offsets), std::move(groups), shift, tiles_x};
}

}  // namespace prm
