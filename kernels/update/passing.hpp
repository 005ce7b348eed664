#pragma once

#include <span>
#include <vector>

#include "kernels/search/path.hpp"

namespace prm {

/// Finds the pairs of some cells whose segments may meet one of a few boxes. It looks from above
/// and allows for rounding, so it names some more, but it is vector code.
class PassingPairs {
 public:
  /// The boxes must outlive it.
  PassingPairs(std::span<const Cell> cells, std::span<const CellBox> boxes);

  /// The partners of cell `a` from the `first` on, ascending.
  std::vector<std::int32_t> partners(std::int32_t a, std::int32_t first) const;

 private:
  std::span<const CellBox> boxes_;
  std::vector<float> x_;
  std::vector<float> y_;
};

}  // namespace prm
