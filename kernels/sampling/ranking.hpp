#pragma once

#include <utility>

#include "kernels/base/bits.hpp"
#include "kernels/base/sorting.hpp"
#include "kernels/model/bit_grid.hpp"

// Numbers the members of a set of cells, so that a sampler can draw them without rejection.

namespace prm {

/// Finds the k-th member of a set from cell_sets.hpp, counting along x, then y, then z.
template <class Set>
struct RankingView {
  Set set;
  const std::int64_t* members_before_row;
  std::int64_t size;

  PRM_HD Cell operator[](std::int64_t rank) const {
    const Extent extent = set.grid.extent;
    const std::int64_t row = last_not_above(members_before_row, extent.rows(), rank);
    rank -= members_before_row[row];
    for (Cell at = extent.cell(row * extent.nx);; at.x += 64) {
      std::uint64_t members = set(at);
      if (rank < count_bits(members)) {
        for (; rank > 0; --rank) members &= members - 1;
        return {at.x + lowest_bit(members), at.y, at.z};
      }
      rank -= count_bits(members);
    }
  }
};

template <class Executor, class Set>
struct Ranking {
  typename Executor::template Buffer<std::int64_t> counts;
  RankingView<Set> view;
};

template <class Executor, class Set>
Ranking<Executor, Set> rank_cells(Executor& executor, Set set) {
  const Extent extent = set.grid.extent;
  auto buffer = executor.template allocate<std::int64_t>(extent.rows() + 1);
  std::int64_t* counts = buffer.data();
  executor.for_each(extent.rows(), [=] PRM_HD(std::int64_t row) {
    std::int64_t count = 0;
    for (Cell at = extent.cell(row * extent.nx); at.x < extent.nx; at.x += 64) {
      count += count_bits(set(at));
    }
    counts[row] = count;
  });
  const std::int64_t size = executor.counts_to_offsets(counts, extent.rows());
  return {std::move(buffer), {set, counts, size}};
}

}  // namespace prm
