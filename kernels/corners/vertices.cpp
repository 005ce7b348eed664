#include "kernels/corners/vertices.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <functional>
#include <mutex>
#include <numeric>
#include <utility>

#include "kernels/base/bits.hpp"
#include "kernels/model/limits.hpp"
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
constexpr std::int64_t kFewBlocks = 1 << 17;
/// A corner's merit depends on the cells so far from it.
constexpr int kMeritReach = 8;
/// A corner that is the best of its block reaches the neighbours of a block so many levels larger.
constexpr int kReachLevels = 1;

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
  // A corner lies beside a cell in which one of these rows differs from the middle one.
  std::array<std::uint64_t, divide_up<int>(limits::kCellsPerAxis, 64) + 2> differing;
  std::fill_n(differing.begin(), words + 2, 0);
  for (int i = 0; i < 9; ++i) {
    const std::uint64_t* row = rows[i / 3][i % 3];
    if (grid.extent.nz == 1 && i / 3 != 1) continue;
    for (int w = 0; w < words; ++w) differing[w + 1] |= row[w] ^ rows[1][1][w];
  }
  for (int w = 0; w < words; ++w) {
    if ((differing[w] >> 63 | differing[w + 1] | differing[w + 2] << 63) == 0) continue;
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

/// The corners in a square of a 2D grid, as bits in Morton order, so that they need no sorting.
class CornerTile {
 public:
  static constexpr int kSide = 64;

  explicit CornerTile(Cell first) : first_(first) {}

  Cell first() const { return first_; }
  /// Takes the corners of a row by the diagonal that their obstacles lie on, and counts them.
  int add_row(int y, std::uint64_t rising, std::uint64_t falling) {
    int count = 0;
    for_each_bit(rising | falling, [&](int x) {
      const unsigned place = spread(x) | spread(y - first_.y) << 1;
      rising_[place / 64] |= (rising >> x & 1) << place % 64;
      falling_[place / 64] |= (falling >> x & 1) << place % 64;
      ++count;
    });
    return count;
  }
  void append_to(Vertices& vertices) const {
    for (int word = 0; word < kSide; ++word) {
      for_each_bit(rising_[word] | falling_[word], [&](int bit) {
        const unsigned place = 64 * word + bit;
        const auto skew =
            static_cast<int>((rising_[word] >> bit & 1) - (falling_[word] >> bit & 1));
        vertices.push_back(
            vertex_at(first_ + Cell{gather(place), gather(place >> 1)}, {1, skew, 0}));
      });
    }
  }

 private:
  /// Moves six bits to the even places, and back.
  static unsigned spread(unsigned bits) {
    bits = (bits | bits << 4) & 0x30F;
    bits = (bits | bits << 2) & 0x333;
    return (bits | bits << 1) & 0x555;
  }
  static int gather(unsigned bits) {
    bits &= 0x555;
    bits = (bits | bits >> 1) & 0x333;
    bits = (bits | bits >> 2) & 0x30F;
    return static_cast<int>((bits | bits >> 4) & 0x3F);
  }

  Cell first_;
  std::array<std::uint64_t, kSide> rising_{};
  std::array<std::uint64_t, kSide> falling_{};
};

/// Sorts by distinct keys. Dealing the items into piles by their keys' top bits first spares most
/// comparisons.
template <class Item, class KeyOf>
void sort_in_piles(std::span<Item> items, KeyOf key_of, std::pmr::memory_resource& memory) {
  constexpr std::size_t kFewItems = 48;
  constexpr int kMostPileBits = 12;
  if (items.size() <= kFewItems) return void(std::ranges::sort(items, {}, key_of));
  std::uint64_t differing = 0;
  for (const Item& item : items) differing |= key_of(item) ^ key_of(items[0]);
  const auto width = [](std::uint64_t value) { return static_cast<int>(std::bit_width(value)); };
  const int shift = std::max(width(differing) - std::min(width(items.size()), kMostPileBits), 0);
  std::pmr::vector<std::uint32_t> ends((differing >> shift) + 1, &memory);
  const auto end_of = [&](const Item& item) -> std::uint32_t& {
    return ends[(key_of(item) & differing) >> shift];
  };
  for (const Item& item : items) ++end_of(item);
  for (std::uint32_t sum = 0; std::uint32_t& end : ends) sum += std::exchange(end, sum);
  for (const Item& item : std::pmr::vector<Item>(items.begin(), items.end(), &memory))
    items[end_of(item)++] = item;
  for (std::uint32_t first = 0; const std::uint32_t end : ends) {
    if (end > first + 1) sort_in_piles(items.subspan(first, end - first), key_of, memory);
    first = end;
  }
}

/// Ranks a corner cell: protruding corners first, with ties broken by a hash.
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

}  // namespace

Vertices all_corners(BitGridView blocked, std::pmr::memory_resource& memory,
                     const Monitor& monitor) {
  std::pmr::deque<CornerTile> tiles(&memory);
  std::vector<CornerTile*> beside(blocked.words_per_row());
  std::size_t count = 0;
  for (int y = 0; y < blocked.extent.ny; ++y) {
    monitor.check();
    if (y % CornerTile::kSide == 0) std::ranges::fill(beside, nullptr);
    for_corner_words(blocked, y, 0, [&](Cell first, const CornerWords& corners) {
      CornerTile*& tile = beside[first.x / CornerTile::kSide];
      if (tile == nullptr) tile = &tiles.emplace_back(Cell{first.x, y - y % CornerTile::kSide});
      count += tile->add_row(y, corners[0] | corners[1], corners[2] | corners[3]);
    });
  }
  std::vector<std::pair<std::uint64_t, const CornerTile*>> order;
  order.reserve(tiles.size());
  for (const CornerTile& tile : tiles) order.emplace_back(morton_key(tile.first()), &tile);
  std::ranges::sort(order);
  Vertices vertices(&memory);
  vertices.reserve(count);
  for (const auto& [key, tile] : order) tile->append_to(vertices);
  return vertices;
}

Cell SpreadCorners::Corner::cell() const {
  return morton_cell(place / 16);
}

int SpreadCorners::coarse_level(Extent extent) {
  const auto blocks = [&](int side) {
    return Extent{divide_up(extent.nx, side), divide_up(extent.ny, side),
                  divide_up(extent.nz, side)}
        .cells();
  };
  int level = 0;
  while (blocks(1 << level) > kFewBlocks) ++level;
  return level;
}

int SpreadCorners::level_for(std::size_t most, BitGridView blocked, const CpuExecutor& executor) {
  std::atomic<std::size_t> count = 0;
  const auto count_row = [&](std::int64_t row) {
    std::size_t in_row = 0;
    for_corner_words(blocked, row % blocked.extent.ny, row / blocked.extent.ny,
                     [&](Cell /*first*/, const CornerWords& corners) {
                       for (const std::uint64_t word : corners) in_row += count_bits(word);
                     });
    count += in_row;
  };
  executor.for_each(blocked.extent.rows(), count_row, 64);
  // Corners lie on surfaces, so each level leaves about a quarter of them.
  int level = 0;
  while (count >> 2 * level > most) ++level;
  return level;
}

SpreadCorners::SpreadCorners(BitGridView blocked, int level, const CpuExecutor& executor,
                             std::pmr::memory_resource& memory)
    : level_(level), rows_per_layer_(divide_up(blocked.extent.ny, 1 << level)), corners_(&memory) {
  std::vector<std::int64_t> rows(row_of(all_of(blocked.extent).high) + 1);
  std::iota(rows.begin(), rows.end(), 0);
  scan(blocked, rows, executor);
}

SpreadCorners::SpreadCorners(BitGridView blocked, const SpreadCorners& earlier,
                             std::span<const CellBox> changed, const CpuExecutor& executor,
                             std::pmr::memory_resource& memory)
    : level_(earlier.level_), rows_per_layer_(earlier.rows_per_layer_), corners_(&memory) {
  std::vector<bool> is_stale(row_of(all_of(blocked.extent).high) + 1);
  std::vector<std::int64_t> rows;
  for (const CellBox& box : changed) {
    const auto [low, high] = grown(box, {0, kMeritReach, kMeritReach}, blocked.extent);
    for (int z = low.z >> level_ << level_; z <= high.z; z += 1 << level_) {
      for (std::int64_t row = row_of({0, low.y, z}); row <= row_of({0, high.y, z}); ++row) {
        if (!is_stale[row]) rows.push_back(row);
        is_stale[row] = true;
      }
    }
  }
  corners_.reserve(earlier.corners_.size() + earlier.corners_.size() / 16);
  std::ranges::copy_if(earlier.corners_, std::back_inserter(corners_),
                       [&](const Corner& corner) { return !is_stale[row_of(corner.cell())]; });
  scan(blocked, rows, executor);
}

void SpreadCorners::scan(BitGridView blocked, std::span<const std::int64_t> rows,
                         const CpuExecutor& executor) {
  const int side = 1 << level_;
  const auto kept = std::ssize(corners_);
  std::mutex mutex;
  const auto scan_row = [&](std::int64_t task) {
    std::vector<Corner> best;
    // Per block and side, the place of its corner in `best`, from 1.
    std::vector<std::int32_t> slots(divide_up(blocked.extent.nx, side) * kSides.size());
    const auto consider = [&](Cell first, const CornerWords& corners) {
      for (std::uint64_t k = 0; k < kSides.size(); ++k) {
        for_each_bit(corners[k], [&](int bit) {
          const Cell cell = first + Cell{bit};
          std::int32_t& slot = slots[(cell.x >> level_) * kSides.size() + k];
          if (slot == 0) best.emplace_back(), slot = static_cast<std::int32_t>(best.size());
          const std::uint32_t merit = merit_of(blocked, cell, kSides[k]);
          if (merit > best[slot - 1].merit) best[slot - 1] = {morton_key(cell) * 16 + k, merit};
        });
      }
    };
    const Cell low{0, static_cast<int>(rows[task] % rows_per_layer_) * side,
                   static_cast<int>(rows[task] / rows_per_layer_) * side};
    for (int z = low.z; z < std::min(low.z + side, blocked.extent.nz); ++z) {
      for (int y = low.y; y < std::min(low.y + side, blocked.extent.ny); ++y)
        for_corner_words(blocked, y, z, consider);
    }
    const std::scoped_lock lock(mutex);
    corners_.insert(corners_.end(), best.begin(), best.end());
  };
  executor.for_each(std::ssize(rows), scan_row, 4096 >> std::max(6 - 2 * level_, 0));
  sort_in_piles(std::span(corners_).subspan(kept), std::mem_fn(&Corner::place),
                *corners_.get_allocator().resource());
  std::ranges::inplace_merge(corners_, corners_.begin() + kept, {}, &Corner::place);
}

/// The corners of ever larger blocks compete side by side, until no more than so many have won.
std::pmr::vector<std::uint8_t> SpreadCorners::promote(std::size_t most_winners) const {
  std::pmr::vector<std::uint8_t> levels(corners_.size(), level_, corners_.get_allocator());
  std::pmr::vector<std::int32_t> winners(corners_.size(), corners_.get_allocator());
  std::iota(winners.begin(), winners.end(), 0);
  for (int level = level_ + 1; winners.size() > most_winners && level <= Vertex::kAnyReach;
       ++level) {
    std::size_t count = 0;
    std::array<std::int32_t*, kSides.size()> best{};
    std::uint64_t block = 0;
    for (const std::int32_t next : winners) {
      const Corner& corner = corners_[next];
      if (const std::uint64_t its = corner.place / 16 >> 3 * level;
          std::exchange(block, its) != its)
        best = {};
      std::int32_t*& held = best[corner.side()];
      if (held == nullptr) held = &(winners[count++] = next);
      if (corner.merit > corners_[*held].merit) *held = next;
    }
    winners.resize(count);
    for (const std::int32_t winner : winners) levels[winner] = level;
  }
  return levels;
}

Vertices SpreadCorners::choose(std::size_t far_reaching, std::size_t most) const {
  const std::pmr::vector<std::uint8_t> levels = promote(far_reaching);
  // A rank orders by level and then by merit. The corner's number below those settles ties.
  const auto rank_of = [&](std::size_t i) {
    return std::uint64_t{levels[i]} << 59 | std::uint64_t{corners_[i].merit} << 27 | i;
  };
  std::pmr::vector<std::uint64_t> ranks(corners_.size(), corners_.get_allocator());
  for (std::size_t i = 0; i < ranks.size(); ++i) ranks[i] = rank_of(i);
  const auto least_of_best = [&](std::size_t count) -> std::uint64_t {
    if (count >= ranks.size()) return 0;
    std::ranges::nth_element(ranks, ranks.begin() + count - 1, std::greater{});
    ranks.resize(count);
    return ranks.back();
  };
  const std::uint64_t least = least_of_best(most);
  const std::uint64_t least_far = std::max(least_of_best(far_reaching), least);
  Vertices vertices(corners_.get_allocator());
  vertices.reserve(std::min(most, corners_.size()));
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    if (rank_of(i) < least) continue;
    Vertex& vertex =
        vertices.emplace_back(vertex_at(corners_[i].cell(), kSides[corners_[i].side()]));
    if (rank_of(i) < least_far)
      vertex.reach = std::min<int>(levels[i] + kReachLevels, Vertex::kAnyReach);
  }
  return vertices;
}

}  // namespace prm
