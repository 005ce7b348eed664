#include "kernels/search/vertices.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "kernels/base/bits.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/sampling/random.hpp"

namespace prm {
namespace {

/// The step from a corner cell to its obstacle. A 2D map has only the first four.
constexpr std::array<Cell, 12> kSides{{{-1, -1, 0},
                                       {1, 1, 0},
                                       {1, -1, 0},
                                       {-1, 1, 0},
                                       {-1, 0, -1},
                                       {1, 0, 1},
                                       {1, 0, -1},
                                       {-1, 0, 1},
                                       {0, -1, -1},
                                       {0, 1, 1},
                                       {0, 1, -1},
                                       {0, -1, 1}}};
/// Bounds the candidates that `spread_corners` holds at once.
constexpr std::int64_t kMostBlocks = 1 << 17;

using CornerWords = std::array<std::uint64_t, kSides.size()>;

/// Calls `visit(first cell, corners per side)` for the words of a row that lie near an obstacle.
template <class Visit>
void for_corner_words(BitGridView grid, int y, int z, Visit visit) {
  const int words = grid.words_per_row();
  const std::uint64_t* rows[3][3];
  for (int i = 0; i < 9; ++i) {
    // Past the border the nearest row stands in, which makes no corner.
    const Cell row{0, std::clamp(y + i % 3 - 1, 0, grid.extent.ny - 1),
                   std::clamp(z + i / 3 - 1, 0, grid.extent.nz - 1)};
    rows[i / 3][i % 3] = grid.words + grid.word_index(row);
  }
  for (int w = 0; w < words; ++w) {
    const auto at = [&](Cell step) {
      const std::uint64_t* row = rows[step.z + 1][step.y + 1];
      if (step.x < 0) return row[w] << 1 | (w > 0 ? row[w - 1] >> 63 : 0);
      if (step.x > 0) return row[w] >> 1 | (w + 1 < words ? row[w + 1] << 63 : 0);
      return row[w];
    };
    const std::uint64_t free = ~at({}) & grid.cells_in_word(w);
    CornerWords corners;
    std::uint64_t any = 0;
#pragma GCC unroll 12
    for (std::size_t k = 0; k < std::tuple_size_v<CornerWords>; ++k) {
      const Cell s = kSides[k];
      any |= corners[k] = free & at(s) & ~(at({s.x, 0, 0}) | at({0, s.y, 0}) | at({0, 0, s.z}));
    }
    if (any != 0) visit(Cell{64 * w, y, z}, corners);
  }
}

Vertex vertex_at(Cell cell, Cell side) {
  return {cell, static_cast<std::int8_t>(side.x), static_cast<std::int8_t>(side.y),
          static_cast<std::int8_t>(side.z)};
}

/// A corner cell that stands for all of its side in a block.
struct Candidate {
  std::uint64_t place = 0;  ///< Its side, above its Morton key.
  std::uint32_t merit = 0;  ///< 0 for none.
  std::uint32_t level = 0;  ///< It is the best of a block whose side is 2 to this power.

  static constexpr int kSideShift = 48;
  Cell cell() const { return morton_cell(place & ((1ULL << kSideShift) - 1)); }
  auto rank() const { return std::tuple(level, merit, place); }
};

/// Unlike a vector, it never holds them twice as it grows.
using Candidates = std::pmr::deque<Candidate>;

/// Chance, but a corner that juts out comes before a step in a slope.
std::uint32_t merit_of(BitGridView grid, Cell cell, Cell side) {
  std::uint32_t open = 0;
  const auto is_free = [&](Cell c) { return !grid.extent.contains(c) || !grid.test(c); };
  for (const Cell face : {Cell{side.x, 0, 0}, Cell{0, side.y, 0}, Cell{0, 0, side.z}}) {
    if (face == Cell{}) continue;
    Cell along = face + face;
    for (int i = 0; i < 3 && is_free(cell + along); ++i, along = along + along) ++open;
  }
  return open << 28 | Random(0)(grid.extent.index(cell)) >> 36 | 1;
}

/// The best candidate of each side in each block.
Candidates best_of_blocks(BitGridView grid, int level, const CpuExecutor& executor,
                          std::pmr::memory_resource& memory) {
  const auto [nx, ny, nz] = grid.extent;
  const int side = 1 << level;
  const int block_rows = divide_up(ny, side);
  Candidates all(&memory);
  std::mutex mutex;
  const auto scan_row_of_blocks = [&](std::int64_t task) {
    std::vector<Candidate> best(divide_up(nx, side) * kSides.size());
    const auto consider = [&](Cell first, const CornerWords& corners) {
      for (std::uint64_t k = 0; k < kSides.size(); ++k) {
        for (std::uint64_t bits = corners[k]; bits != 0; bits &= bits - 1) {
          const Cell cell = first + Cell{lowest_bit(bits)};
          Candidate& held = best[(cell.x >> level) * kSides.size() + k];
          const std::uint32_t merit = merit_of(grid, cell, kSides[k]);
          if (merit > held.merit) held = {k << Candidate::kSideShift | morton_key(cell), merit};
        }
      }
    };
    const Cell low{0, static_cast<int>(task % block_rows) * side,
                   static_cast<int>(task / block_rows) * side};
    for (int z = low.z; z < std::min(low.z + side, nz); ++z) {
      for (int y = low.y; y < std::min(low.y + side, ny); ++y)
        for_corner_words(grid, y, z, consider);
    }
    const std::scoped_lock lock(mutex);
    std::ranges::copy_if(best, std::back_inserter(all), &Candidate::merit);
  };
  executor.for_each(std::int64_t{block_rows} * divide_up(nz, side), scan_row_of_blocks, 4096);
  return all;
}

/// Lets the candidates of ever larger blocks compete, until no more than `most` have won.
void promote(Candidates& all, int level, std::size_t most) {
  std::ranges::subrange winners(all);
  const auto by_place = [](const Candidate& a, const Candidate& b) { return a.place < b.place; };
  std::ranges::sort(winners, by_place);
  while (winners.size() > most && ++level <= 16) {
    std::size_t count = 0;
    for (Candidate& next : winners) {
      if (count == 0 || (winners[count - 1].place ^ next.place) >> 3 * level != 0) {
        std::swap(winners[count++], next);
      } else if (next.merit > winners[count - 1].merit) {
        std::swap(winners[count - 1], next);
      }
    }
    winners = {all.begin(), all.begin() + count};
    for (Candidate& winner : winners) winner.level = level;
  }
}

void sort_by_place(Vertices& vertices) {
  std::ranges::stable_sort(vertices, {}, [](const Vertex& v) { return morton_key(v.cell); });
}

}  // namespace

Vertices all_corners(BitGridView blocked, std::pmr::memory_resource& memory,
                     const Monitor& monitor) {
  Vertices vertices(&memory);
  for (int y = 0; y < blocked.extent.ny; ++y) {
    monitor.check();
    for_corner_words(blocked, y, 0, [&](Cell first, const CornerWords& corners) {
      const std::uint64_t rising = corners[0] | corners[1];
      const std::uint64_t falling = corners[2] | corners[3];
      for (std::uint64_t bits = rising | falling; bits != 0; bits &= bits - 1) {
        const int x = lowest_bit(bits);
        const auto skew = static_cast<int>((rising >> x & 1) - (falling >> x & 1));
        vertices.push_back(vertex_at(first + Cell{x}, {1, skew, 0}));
      }
    });
  }
  sort_by_place(vertices);
  return vertices;
}

Vertices spread_corners(BitGridView blocked, std::size_t most, const CpuExecutor& executor,
                        std::pmr::memory_resource& memory) {
  const auto [nx, ny, nz] = blocked.extent;
  int level = 0;
  while (Extent{divide_up(nx, 1 << level), divide_up(ny, 1 << level), divide_up(nz, 1 << level)}
             .cells() > kMostBlocks) {
    ++level;
  }
  std::pmr::monotonic_buffer_resource chunks(&memory);
  Candidates candidates = best_of_blocks(blocked, level, executor, chunks);
  promote(candidates, level, most);
  const auto end = candidates.begin() + std::min(most, candidates.size());
  std::ranges::partial_sort(candidates, end, std::greater{}, &Candidate::rank);
  Vertices vertices(&memory);
  for (const Candidate& chosen : std::ranges::subrange(candidates.begin(), end)) {
    vertices.push_back(vertex_at(chosen.cell(), kSides[chosen.place >> Candidate::kSideShift]));
  }
  sort_by_place(vertices);
  return vertices;
}

}  // namespace prm
