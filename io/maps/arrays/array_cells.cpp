#include "io/maps/arrays/array_cells.hpp"

#include <new>

namespace prm {
namespace {

using Tile = std::array<std::uint64_t, 64>;

/// 1 to 64 bits from any position. Reads the word after them too.
std::uint64_t bits_at(const std::uint64_t* words, std::int64_t position, std::int64_t count) {
  const std::uint64_t* word = words + (position >> 6);
  const int shift = position & 63;
  return (word[0] >> shift | word[1] << 1 << (63 - shift)) & ~std::uint64_t{0} >> (64 - count);
}

void merge_bits(const std::uint64_t* from, std::int64_t first, std::int64_t count,
                std::uint64_t* to, std::int64_t position) {
  while (count > 0) {
    const std::int64_t part = std::min(count, 64 - (position & 63));
    if (const std::uint64_t bits = bits_at(from, first, part) << (position & 63); bits != 0) {
      std::atomic_ref(to[position >> 6]).fetch_or(bits, std::memory_order_relaxed);
    }
    first += part;
    position += part;
    count -= part;
  }
}

std::uint64_t mirrored(std::uint64_t bits) {
  std::uint64_t low = 0xFFFF'FFFF;
  for (int half = 32; half > 0; half /= 2, low ^= low << half) {
    bits = (bits & low) << half | (bits >> half & low);
  }
  return bits;
}

/// Swaps ever smaller off-diagonal blocks (Warren, Hacker's Delight, section 7-3).
void transpose(Tile& tile) {
  std::uint64_t low = 0xFFFF'FFFF;
  for (int half = 32; half > 0; half /= 2, low ^= low << half) {
    for (int block = 0; block < 64; block += 2 * half) {
      for (int row = block; row < block + half; ++row) {
        const std::uint64_t change = (tile[row] >> half ^ tile[row + half]) & low;
        tile[row] ^= change << half;
        tile[row + half] ^= change;
      }
    }
  }
}

/// Copies bits from array order to world order, in bands of up to 64 rows.
class Arranger {
 public:
  Arranger(const std::uint64_t* source, const SourceLayout& layout, BitGrid& grid)
      : source_(source),
        layout_(layout),
        grid_(grid),
        extent_(grid.extent()),
        across_(layout.axes[0] == 2 ? &Cell::z : &Cell::y),
        outer_(layout.axes[0] == 2 ? &Cell::y : &Cell::z),
        size_{extent_.nx, extent_.ny, extent_.nz} {}

  std::int64_t bands() const { return std::int64_t{bands_across()} * size_.*outer_; }

  void copy_band(std::int64_t band) const {
    Cell first;
    first.*outer_ = static_cast<std::int32_t>(band / bands_across());
    first.*across_ = static_cast<std::int32_t>(band % bands_across() * 64);
    const std::int32_t rows = std::min(64, size_.*across_ - first.*across_);
    if (layout_.axes[0] == 0) {
      for (std::int32_t row = 0; row < rows; ++row) copy_row(shifted(first, row));
    } else {
      for (; first.x < extent_.nx; first.x += 64) copy_tile(first, rows);
    }
  }

 private:
  std::int32_t bands_across() const { return divide_up(size_.*across_, 64); }
  std::uint64_t& word(Cell cell) const { return grid_.words()[grid_.view().word_index(cell)]; }
  Cell shifted(Cell cell, std::int32_t rows) const {
    cell.*across_ += rows;
    return cell;
  }

  /// `count` cells along the array's fastest axis, from the one at `position` onwards in the world.
  std::uint64_t run(std::int64_t position, std::int32_t count) const {
    if (!layout_.reversed[layout_.axes[0]]) return bits_at(source_, position, count);
    return mirrored(bits_at(source_, position - count + 1, count)) >> (64 - count);
  }

  void copy_row(Cell first) const {
    std::uint64_t* out = &word(first);
    const std::int64_t position = layout_.index(first, extent_);
    for (std::int32_t x = 0; x < extent_.nx; x += 64) {
      *out++ = run(position + (layout_.reversed[0] ? -x : x), std::min(64, extent_.nx - x));
    }
  }

  void copy_tile(Cell first, std::int32_t rows) const {
    const std::int64_t position = layout_.index(first, extent_);
    const std::int64_t step = layout_.index(first + Cell{1, 0, 0}, extent_) - position;
    Tile tile{};
    for (std::int32_t x = 0; x < std::min(64, extent_.nx - first.x); ++x) {
      tile[x] = run(position + x * step, rows);
    }
    transpose(tile);
    for (std::int32_t row = 0; row < rows; ++row) word(shifted(first, row)) = tile[row];
  }

  const std::uint64_t* source_;
  const SourceLayout& layout_;
  BitGrid& grid_;
  Extent extent_;
  std::int32_t Cell::* across_;  ///< The axis along which a band's rows follow each other.
  std::int32_t Cell::* outer_;
  Cell size_;
};

}  // namespace

ArrayCells::ArrayCells(std::int64_t count, const ValueRule& rule) : rule_(rule) {
  for (Words* words : {&blocked_, &unknown_}) {
    words->reset(static_cast<std::uint64_t*>(std::calloc(count / 64 + 2, sizeof(std::uint64_t))));
    if (!*words) throw std::bad_alloc();
  }
}

void ArrayCells::add(Values values, std::int64_t count, std::int64_t position) {
  const Classes classes = classify(values, count, rule_);
  add_run(classes, 0, count, position);
  add_survey(classes.survey);
}

void ArrayCells::add_all(Values values, std::int64_t count, ThreadPool& pool,
                         const Monitor& monitor) {
  constexpr std::int64_t kPiece = 1 << 18;
  pool.for_each(divide_up(count, kPiece), [&](std::int64_t piece, int) {
    monitor.check();
    const std::int64_t first = piece * kPiece;
    add(values.from(first), std::min(kPiece, count - first), first);
  });
}

void ArrayCells::add_run(const Classes& classes, std::int64_t first, std::int64_t count,
                         std::int64_t position) {
  merge_bits(classes.blocked.data(), first, count, blocked_.get(), position);
  if (!classes.any_unknown) return;
  merge_bits(classes.unknown.data(), first, count, unknown_.get(), position);
  if (!any_unknown_) any_unknown_ = true;
}

void ArrayCells::add_survey(const ValueSurvey& survey) {
  const std::lock_guard lock(mutex_);
  survey_.include(survey);
}

Map ArrayCells::arrange(Extent extent, const SourceLayout& layout, ThreadPool& pool,
                        const Monitor& monitor) const {
  Map map{.occupied = BitGrid::uninitialised(extent),
          .unknown = any_unknown_ ? BitGrid::uninitialised(extent) : BitGrid::blank(extent),
          .layout = layout};
  const Arranger blocked(blocked_.get(), layout, map.occupied);
  const Arranger unknown(unknown_.get(), layout, map.unknown);
  pool.for_each(blocked.bands(), [&](std::int64_t band, int) {
    monitor.check();
    blocked.copy_band(band);
    if (any_unknown_) unknown.copy_band(band);
  });
  return map;
}

}  // namespace prm
