#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/corners/path.hpp"
#include "kernels/model/bit_grid.hpp"

namespace prm {

/// Free space cut into boxes, with the faces that they share and their connected regions.
///
/// Each row's runs of free cells merge with equal runs of the next rows into rectangles, and those
/// with equal rectangles of the next layers. So the size follows the obstacles' outline, not the
/// map's volume, and boxes meet only across y and z.
class FreeBoxes {
 public:
  explicit FreeBoxes(BitGridView blocked, const Monitor& monitor = {},
                     std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  std::int32_t size() const { return static_cast<std::int32_t>(boxes_.size()); }
  const CellBox& operator[](std::int32_t box) const { return boxes_[box]; }
  std::span<const std::int32_t> neighbours(std::int32_t box) const {
    return {neighbours_.data() + first_neighbour_[box],
            neighbours_.data() + first_neighbour_[box + 1]};
  }

  // The cells must be free.
  std::int32_t box_of(Cell cell) const { return runs_from(cell).front().box; }
  /// A label for the cell's connected region: the lowest number of a box in it.
  std::int32_t region_of(Cell cell) const { return regions_[box_of(cell)]; }
  bool connected(Cell a, Cell b) const { return region_of(a) == region_of(b); }

 private:
  struct Run {
    std::uint16_t first;
    std::uint16_t last;
    std::int32_t box;
  };

  /// The runs of the cell's row that do not end before it.
  std::span<const Run> runs_from(Cell cell) const;
  void add_row(BitGridView blocked, std::int64_t row);
  std::vector<CellBox> merge_rows(std::int32_t z);
  void merge_layer(std::int32_t z, std::span<const CellBox> rectangles);
  /// Calls `visit(other)` once for each box that touches this one from a lower y or z.
  template <class Visit>
  void for_each_below(std::int32_t box, const Visit& visit) const;
  void link(const Monitor& monitor);

  Extent extent_;
  std::pmr::vector<std::int64_t> first_run_;  ///< Per row.
  std::pmr::vector<Run> runs_;
  std::pmr::vector<CellBox> boxes_;
  std::pmr::vector<std::int64_t> first_neighbour_;
  std::pmr::vector<std::int32_t> neighbours_;
  std::pmr::vector<std::int32_t> regions_;
};

}  // namespace prm
