#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/bit_grid.hpp"

// Turns a grid into a few boxes or into a coarser grid, for drawing it.

namespace prm {

/// The cells from `low` up to, but without, `high`.
struct SolidBox {
  Cell low;
  Cell high;
};

/// The set cells as boxes that do not overlap, in the order of their `low.z`; none if that takes
/// more than `most`. A building becomes one box, where a cube per cell would choke a viewer.
std::optional<std::vector<SolidBox>> solid_boxes(
    BitGrid grid, const Monitor& monitor,
    std::size_t most = std::numeric_limits<std::size_t>::max());

/// One cell for each cube of `side` cells a side, set if any of those is.
BitGrid coarsened(const BitGrid& grid, std::int32_t side, const Monitor& monitor);

}  // namespace prm
