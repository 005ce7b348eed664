#pragma once

#include <algorithm>

#include "kernels/sampling/cell_sets.hpp"
#include "kernels/sampling/random.hpp"
#include "kernels/sampling/ranking.hpp"

// The samplers' rules for proposing nodes. A proposal turns a sample's number into a free cell, or
// into kNoCell if that sample fails.

namespace prm {

inline constexpr std::int32_t kNoCell = -1;

PRM_HD inline Cell if_free(BitGridView grid, Cell cell) {
  return grid.extent.contains(cell) && !grid.test(cell) ? cell : Cell{kNoCell};
}

/// Every member of a set once, in a random order.
template <class Set>
struct Shuffled {
  RankingView<Set> members;
  Random random;

  PRM_HD Cell operator()(std::int64_t number) const {
    return members[random.shuffle(number, members.size)];
  }
};

/// The Halton sequence in bases 2, 3 and 5, shifted around the map by the seed.
struct Halton {
  BitGridView grid;
  Random random;

  PRM_HD Cell operator()(std::int64_t number) const {
    const Extent size = grid.extent;
    return if_free(
        grid, {along(number, 2, size.nx), along(number, 3, size.ny), along(number, 5, size.nz)});
  }

  PRM_HD std::int32_t along(std::uint64_t number, std::uint32_t base, std::int32_t cells) const {
    auto share = static_cast<std::uint32_t>(random(base));  // In units of 2^-32, so it wraps.
    for (std::uint64_t weight = (std::uint64_t{1} << 32) / base; number > 0; weight /= base) {
      share += static_cast<std::uint32_t>(number % base * weight);
      number /= base;
    }
    return static_cast<std::int32_t>(std::uint64_t{share} * cells >> 32);
  }
};

/// A random blocked cell and a normally distributed step away from it.
struct ObstacleStep {
  RankingView<BlockedCells> blocked;
  Random random;

  PRM_HD Cell start(std::int64_t number) const {
    return blocked[static_cast<std::int64_t>(random.stream(number)(0) % blocked.size)];
  }
  PRM_HD Cell step(std::int64_t number) const {
    const Extent size = blocked.set.grid.extent;
    const int deviation = std::max(2, std::max(size.nx, size.ny) / 200);
    const Random draws = random.stream(number);
    return {draws.normal(1, std::min(deviation, size.nx / 2)),
            draws.normal(2, std::min(deviation, size.ny / 2)),
            draws.normal(3, std::min(deviation, size.nz / 2))};
  }
};

/// Free cells near obstacles (Boor, Overmars and van der Stappen, 1999).
struct Gaussian : ObstacleStep {
  PRM_HD Cell operator()(std::int64_t number) const {
    return if_free(blocked.set.grid, start(number) + step(number));
  }
};

/// Free cells half-way between two blocked ones: narrow passages (Hsu and others, 2003).
struct Bridge : ObstacleStep {
  PRM_HD Cell operator()(std::int64_t number) const {
    const BitGridView grid = blocked.set.grid;
    const Cell half = step(number);
    const Cell middle = start(number) + half;
    const Cell end = middle + half;
    return grid.extent.contains(end) && grid.test(end) ? if_free(grid, middle) : Cell{kNoCell};
  }
};

}  // namespace prm
