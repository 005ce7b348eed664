#include "kernels/search/nearby_vertices.hpp"

#include <numeric>

#include "kernels/search/sight.hpp"

namespace prm {
namespace {

constexpr int kMostTiles = 1 << 14;

struct Sighting {
  std::int32_t tile;
  std::uint32_t members;
};

}  // namespace

NearbyVertices::NearbyVertices(const VisibilityGraph& graph, const CpuExecutor& executor)
    : offsets(&graph.memory()), groups(&graph.memory()) {
  const BitGridView blocked = graph.checker().blocked().view();
  const auto tiles_along = [&](int cells) { return divide_up(cells, 1 << shift); };
  const auto tiles = [&] {
    return std::int64_t{tiles_along(blocked.extent.nx)} * tiles_along(blocked.extent.ny);
  };
  const bool sweeps = graph.sweeps();
  if (sweeps) {
    for (shift = 2; tiles() > kMostTiles;) ++shift;
    tiles_x = tiles_along(blocked.extent.nx);
  }

  std::pmr::vector<std::pmr::vector<Sighting>> of_group(divide_up(graph.size(), VertexGroup::kSize),
                                                        &graph.memory());
  const auto look_around = [&](std::int64_t group) {
    std::vector<std::uint32_t> members(tiles());
    Sight sight(blocked);
    std::uint32_t bit = 1;
    const auto rest = graph.vertices().subspan(group * VertexGroup::kSize);
    for (const Vertex& vertex :
         rest.first(std::min<std::size_t>(VertexGroup::kSize, rest.size()))) {
      const auto mark = [&, shift = shift, tiles_x = tiles_x](int y, int first, int last) {
        std::uint32_t* row = &members[(y >> shift) * tiles_x];
        for (int x = first >> shift; x <= last >> shift; ++x) row[x] |= bit;
      };
      sweeps ? sight.scan(vertex.cell, vertex.side_x * vertex.side_y, mark) : mark(0, 0, 0);
      bit <<= 1;
    }
    for (std::int32_t tile = 0; tile < std::ssize(members); ++tile) {
      if (members[tile] != 0) of_group[group].push_back({tile, members[tile]});
    }
  };
  executor.for_each(std::ssize(of_group), look_around, 4096);

  offsets.resize(tiles() + 1);
  for (const auto& sightings : of_group) {
    for (const Sighting sighting : sightings) ++offsets[sighting.tile];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  groups.resize(offsets.back());
  for (auto group = static_cast<std::int32_t>(of_group.size()); group-- > 0;) {
    for (const Sighting sighting : of_group[group]) {
      groups[--offsets[sighting.tile]] = {group * VertexGroup::kSize, sighting.members};
    }
  }
}

}  // namespace prm
