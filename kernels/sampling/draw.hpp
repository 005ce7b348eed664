#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/sampling/node_set.hpp"
#include "kernels/sampling/proposals.hpp"

// The loops that the samplers share. They compute proposals in parallel, and accept them in order.

namespace prm {

/// What a sampler works with. `grid` lies in the executor's memory.
template <class Executor>
struct Draw {
  Executor& executor;
  BitGridView grid;
  Random random;
  NodeSet& nodes;
};

/// Offers the proposals 0, 1, 2 ... in turn, until there are `target` nodes or `tries` are spent.
template <class Executor, class Proposal>
void draw_proposals(Draw<Executor> draw, Proposal propose, std::int64_t tries,
                    std::int64_t target) {
  constexpr std::int64_t kLargestRound = 1 << 20;
  std::vector<Cell> proposed;
  for (std::int64_t first = 0; first < tries && draw.nodes.size() < target;
       first += std::ssize(proposed)) {
    const std::int64_t wanted = std::max(target - draw.nodes.size(), first);
    proposed.resize(std::min({wanted, tries - first, kLargestRound}));
    const auto buffer = draw.executor.template allocate<Cell>(std::ssize(proposed));
    Cell* cells = buffer.data();
    draw.executor.for_each(buffer.size(),
                           [=] PRM_HD(std::int64_t i) { cells[i] = propose(first + i); });
    draw.executor.download(cells, std::span(proposed));
    for (const Cell cell : proposed) {
      if (cell.x != kNoCell && draw.nodes.size() < target) draw.nodes.offer(cell);
    }
  }
}

/// How long a sampler that may miss keeps trying.
constexpr std::int64_t tries_for(std::int64_t target) {
  return std::max<std::int64_t>(std::int64_t{1} << 20, 16 * target);
}

/// Draws distinct members of the set, each as likely as any other.
template <class Set, class Executor>
void draw_members(Draw<Executor> draw, std::int64_t target) {
  const auto members = rank_cells(draw.executor, Set{draw.grid});
  draw_proposals(draw, Shuffled<Set>{members.view, draw.random},
                 std::min(members.view.size, tries_for(target)), target);
}

template <class Proposal, class Executor>
void draw_near_obstacles(Draw<Executor> draw, std::int64_t target) {
  const auto blocked = rank_cells(draw.executor, BlockedCells{draw.grid});
  if (blocked.view.size == 0) return;
  draw_proposals(draw, Proposal{{blocked.view, draw.random}}, tries_for(target), target);
}

}  // namespace prm
