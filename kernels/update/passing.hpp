#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "kernels/base/bits.hpp"
#include "kernels/model/cell_box.hpp"

// Finds the pairs of nodes whose segments pass through the changed boxes of a map, so that an
// update tests only those again.

namespace prm {

/// Whether the segment between two centres meets the closed box. Separating axes, in half cells.
inline bool meets(Cell a, Cell b, const CellBox& box) {
  const Cell middle = a + b - box.low - box.high;
  const Cell half = b - a;
  const Cell size = box.high - box.low + Cell{1, 1, 1};
  const auto within = [&](std::int32_t Cell::* u) {
    return std::abs(middle.*u) <= size.*u + std::abs(half.*u);
  };
  const auto near = [&](std::int32_t Cell::* u, std::int32_t Cell::* v) {
    const std::int64_t du = half.*u;
    const std::int64_t dv = half.*v;
    return std::abs(middle.*u * dv - middle.*v * du) <=
           size.*u * std::abs(dv) + size.*v * std::abs(du);
  };
  return near(&Cell::x, &Cell::y) && within(&Cell::x) && within(&Cell::y) && within(&Cell::z) &&
         near(&Cell::x, &Cell::z) && near(&Cell::y, &Cell::z);
}

inline bool meets_any(Cell a, Cell b, std::span<const CellBox> boxes) {
  for (const CellBox& box : boxes) {
    if (meets(a, b, box)) return true;
  }
  return false;
}

/// Finds the pairs of some cells whose segments may meet one of a few boxes. It is a quick filter
/// in vector code that allows for rounding, so it also returns some pairs that miss. It is fastest
/// where consecutive cells lie close together.
class PassingPairs {
 public:
  /// The bounding rectangles of kSize cells, or of kSize groups of cells.
  struct Group {
    static constexpr int kSize = 32;
    using Values = std::array<float, kSize>;

    Values x, y, half_x, half_y;
  };

  /// The cells and the boxes must outlive this object.
  PassingPairs(std::span<const Cell> cells, std::span<const CellBox> boxes);

  /// The cells from index `first` on whose segments to cell `a` may meet a box, ascending. Of those
  /// from `kSize * group` on, it looks only at the ones whose bits `wanted(group)` sets.
  template <class Wanted>
  std::vector<std::int32_t> partners(std::int32_t a, std::int32_t first, Wanted wanted) const {
    constexpr int kSize = Group::kSize;
    std::vector<std::int32_t> found;
    for (int number = first / kSize / kSize; number < std::ssize(of_groups_); ++number) {
      for_each_bit(passing(a, of_groups_[number]), [&](int i) {
        const int group = number * kSize + i;
        if (group < first / kSize || group >= std::ssize(of_cells_)) return;
        const std::uint32_t bits = wanted(group) & ~0U << std::max(first - group * kSize, 0);
        if (bits != 0) add_passing(a, group, bits, found);
      });
    }
    return found;
  }

 private:
  /// A bit for each rectangle that a segment from cell `a` may reach through a box, seen from
  /// above.
  std::uint32_t passing(std::int32_t a, const Group& group) const;
  void add_passing(std::int32_t a, int group, std::uint32_t wanted,
                   std::vector<std::int32_t>& found) const;

  std::span<const Cell> cells_;
  std::span<const CellBox> boxes_;
  bool is_level_;  ///< All cells lie in one layer.
  std::vector<Group> of_cells_;
  std::vector<Group> of_groups_;
};

}  // namespace prm
