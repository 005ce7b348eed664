#pragma once

#include <array>
#include <string_view>

#include "kernels/base/error.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/sampling/draw.hpp"

// The table of samplers, and sample_nodes(), which chooses a roadmap's nodes on either back end.

namespace prm {

template <class Executor>
void draw_halton(Draw<Executor> draw, std::int64_t target) {
  draw_proposals(draw, Halton{draw.grid, draw.random}, tries_for(target), target);
}

/// Corners make routes short and find doors; uniform nodes cover the open space between them.
template <class Executor>
void draw_mix(Draw<Executor> draw, std::int64_t target) {
  draw_members<CornerCells>(draw, target * 3 / 4);
  draw_members<FreeCells>(draw, target);
}

template <class Executor>
struct Sampler {
  std::string_view name;
  void (*draw)(Draw<Executor>, std::int64_t target);
};

template <class Executor>
constexpr std::array<Sampler<Executor>, 6> samplers() {
  return {{{"mix", draw_mix<Executor>},
           {"uniform", draw_members<FreeCells, Executor>},
           {"halton", draw_halton<Executor>},
           {"gaussian", draw_near_obstacles<Gaussian, Executor>},
           {"bridge", draw_near_obstacles<Bridge, Executor>},
           {"corner", draw_members<CornerCells, Executor>}}};
}

/// In 2D every corner counts, as a shortest route may turn at any. In 3D most corner cells line an
/// edge, along which shortening slides a turn from any of them, so a sample does as well.
template <class Executor>
std::int64_t nodes_for_corners(Executor& executor, BitGridView grid) {
  const std::int64_t most = grid.extent.nz == 1 ? 1 << 20 : 1 << 13;
  return std::min(rank_cells(executor, CornerCells{grid}).view.size, most);
}

template <class Executor>
std::vector<Cell> in_morton_order(Executor& executor, std::vector<Cell> nodes) {
  const auto cell_buffer = executor.upload(std::span<const Cell>(nodes));
  const auto key_buffer = executor.template allocate<std::uint64_t>(std::ssize(nodes));
  Cell* cells = cell_buffer.data();
  std::uint64_t* keys = key_buffer.data();
  executor.for_each(std::ssize(nodes),
                    [=] PRM_HD(std::int64_t i) { keys[i] = morton_key(cells[i]); });
  executor.sort(keys, std::ssize(nodes));
  executor.for_each(std::ssize(nodes),
                    [=] PRM_HD(std::int64_t i) { cells[i] = morton_cell(keys[i]); });
  executor.download(cells, std::span(nodes));
  return nodes;
}

/// Up to `sampling.nodes` distinct free cells, in Morton order so that neighbouring threads of the
/// edge test walk through the same parts of the map. `grid` lies in the executor's memory.
template <class Executor>
std::vector<Cell> sample_nodes(Executor& executor, BitGridView grid, Point resolution,
                               const Sampling& sampling) {
  for (const Sampler<Executor>& sampler : samplers<Executor>()) {
    if (sampler.name != sampling.sampler) continue;
    NodeSet nodes(grid.extent, resolution, sampling.min_spacing_m);
    sampler.draw({executor, grid, Random(sampling.seed), nodes},
                 sampling.auto_nodes ? nodes_for_corners(executor, grid) : sampling.nodes);
    return in_morton_order(executor, nodes.nodes());
  }
  throw Error(Failure::kUsage, "there is no sampler called '" + sampling.sampler + "'");
}

}  // namespace prm
