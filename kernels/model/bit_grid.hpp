#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/base/gpu_original.hpp"
#include "kernels/model/cell_box.hpp"

namespace prm {

/// One bit per cell, owning nothing. Each row along x starts a new 64-bit word, with x = 0 in the
/// lowest bit; the bits past a row's end are 0. Row y of layer z is row number z * ny + y.
struct BitGridView {
  const std::uint64_t* words = nullptr;
  Extent extent;

  PRM_HD std::int32_t words_per_row() const { return divide_up(extent.nx, 64); }
  PRM_HD std::int64_t word_count() const { return extent.rows() * words_per_row(); }
  PRM_HD std::int64_t word_index(Cell c) const {
    return (std::int64_t{c.z} * extent.ny + c.y) * words_per_row() + (c.x >> 6);
  }
  Cell first_cell_of(std::int64_t word) const {
    const Cell at = Extent{words_per_row(), extent.ny, extent.nz}.cell(word);
    return {64 * at.x, at.y, at.z};
  }
  /// The bits of a row's `word` that are cells.
  PRM_HD std::uint64_t cells_in_word(std::int32_t word) const {
    const std::int32_t remaining = extent.nx - word * 64;
    return remaining >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << remaining) - 1;
  }
  /// The cell must lie inside the grid.
  PRM_HD bool test(Cell c) const { return (words[word_index(c)] >> (c.x & 63) & 1) != 0; }
};

/// Owns the words of a BitGridView. Threads may change different rows at once, unless it is frozen.
class BitGrid {
 public:
  BitGrid() = default;
  explicit BitGrid(Extent extent);
  /// For a caller that writes every word.
  static BitGrid uninitialised(Extent extent);
  /// A frozen grid without a set cell, which takes next to no memory.
  static BitGrid blank(Extent extent);
  /// A frozen grid with `count` set cells, whose words lie in the GPU's `memory` until the host
  /// first reads them.
  static BitGrid of_gpu(Extent extent, std::int64_t count, GpuMemory memory);
  BitGrid(const BitGrid& other);
  BitGrid& operator=(const BitGrid& other) { return *this = BitGrid(other); }
  BitGrid(BitGrid&&) = default;
  BitGrid& operator=(BitGrid&&) = default;

  /// From now on its copies share its words. One that is changed first takes words of its own,
  /// which thaws it and outdates its views.
  void freeze() { is_frozen_ = true; }

  /// Whether the grid is known to have no set cell, without a look at its words.
  bool is_blank() const { return known_count_ == 0; }

  bool is_from_gpu() const { return on_gpu_ != nullptr; }
  /// The words in the GPU's memory, or null if the host has them.
  std::shared_ptr<const void> on_gpu() const { return on_gpu_ ? on_gpu_->memory() : nullptr; }

  Extent extent() const { return extent_; }
  std::size_t bytes() const { return size() * sizeof(std::uint64_t); }
  BitGridView view() const { return {host_words(), extent_}; }
  std::span<std::uint64_t> words() { return {own_words(), size()}; }
  std::span<const std::uint64_t> words() const { return {host_words(), size()}; }

  bool test(Cell c) const { return view().test(c); }
  void set(Cell c) { own_words()[view().word_index(c)] |= std::uint64_t{1} << (c.x & 63); }
  void reset(Cell c) { own_words()[view().word_index(c)] &= ~(std::uint64_t{1} << (c.x & 63)); }
  /// Sets the cells of a row from `first` up to, but without, `end_x`.
  void set_run(Cell first, std::int32_t end_x);
  std::int64_t count() const;

  BitGrid& operator|=(const BitGrid& other);
  friend bool operator==(const BitGrid& a, const BitGrid& b);

 private:
  std::size_t size() const { return words_ ? BitGridView{nullptr, extent_}.word_count() : 0; }
  const std::uint64_t* host_words() const {
    if (on_gpu_) on_gpu_->move_to_host();
    return words_.get();
  }
  std::uint64_t* own_words() {
    if (is_frozen_) thaw();
    return words_.get();
  }
  void thaw();

  Extent extent_;
  std::shared_ptr<std::uint64_t[]> words_;
  std::shared_ptr<GpuOriginal> on_gpu_;
  bool is_frozen_ = false;
  /// The number of set cells of a grid that is still as `blank` or `of_gpu` made it, else -1.
  std::int64_t known_count_ = -1;
};

/// Gives the cells of `box` in `to` the values of `from`, whose cell 0 lies at `origin` in `to`.
void paste(const BitGrid& from, Cell origin, const CellBox& box, BitGrid& to);
BitGrid crop(const BitGrid& grid, const CellBox& box);

}  // namespace prm
