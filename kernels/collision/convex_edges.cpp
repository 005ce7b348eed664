#include "kernels/collision/convex_edges.hpp"

#include <limits>

#include "kernels/base/bits.hpp"

namespace prm {
namespace {

constexpr Cell kSteps[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// Of the 64 cells from `first` on, those at whose low corner a convex edge runs along the axis.
/// `first.x` is a multiple of 64.
template <int kAxis>
[[gnu::always_inline]] inline std::uint64_t edge_bits(BitGridView grid, Cell first) {
  constexpr Cell kU = kSteps[(kAxis + 1) % 3];
  constexpr Cell kV = kSteps[(kAxis + 2) % 3];
  if (!grid.extent.contains(first) ||
      !grid.extent.contains(first - Cell{0, kU.y + kV.y, kU.z + kV.z})) {
    return 0;
  }
  const auto bits = [&](Cell back) {
    const std::uint64_t* word = grid.words + grid.word_index(first - Cell{0, back.y, back.z});
    return back.x == 0 ? *word : *word << 1 | (first.x > 0 ? word[-1] >> 63 : *word & 1);
  };
  const std::uint64_t a = bits({});
  const std::uint64_t b = bits(kU);
  const std::uint64_t c = bits(kV);
  const std::uint64_t d = bits(kU + kV);
  return (a ^ b ^ c ^ d) & ~((a & b) | (c & d)) & grid.cells_in_word(first.x / 64);
}

template <int kAxis>
void add_edges(BitGridView grid, std::vector<ConvexEdge>& edges, const Monitor& monitor) {
  const auto is_edge = [&](Cell at) {
    return (edge_bits<kAxis>(grid, {at.x & ~63, at.y, at.z}) >> (at.x & 63) & 1) != 0;
  };
  const auto add_from = [&](Cell at) {
    while (is_edge(at)) {
      ConvexEdge edge{static_cast<std::uint16_t>(at.x), static_cast<std::uint16_t>(at.y),
                      static_cast<std::uint16_t>(at.z), 0, kAxis};
      for (; edge.length < std::numeric_limits<std::uint16_t>::max() && is_edge(at);
           ++edge.length) {
        at = at + kSteps[kAxis];
      }
      edges.push_back(edge);
    }
  };
  // A level edge lies between two layers.
  for (int z = kAxis == 2 ? 0 : 1; z < grid.extent.nz; ++z) {
    for (int y = 0; y < grid.extent.ny; ++y) {
      monitor.check();
      for (int x = 0; x < grid.extent.nx; x += 64) {
        for (std::uint64_t bits = edge_bits<kAxis>(grid, {x, y, z}); bits != 0; bits &= bits - 1) {
          const Cell at{x + lowest_bit(bits), y, z};
          if (!is_edge(at - kSteps[kAxis])) add_from(at);
        }
      }
    }
  }
}

}  // namespace

std::vector<ConvexEdge> convex_edges(BitGridView blocked, const Monitor& monitor) {
  std::vector<ConvexEdge> edges;
  add_edges<0>(blocked, edges, monitor);
  add_edges<1>(blocked, edges, monitor);
  add_edges<2>(blocked, edges, monitor);
  return edges;
}

}  // namespace prm
