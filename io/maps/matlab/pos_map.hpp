#pragma once

#include "io/maps/arrays/array_map.hpp"

namespace prm {

/// The grid that `positions` describes, whose row k is the world centre of `cells`(k). It is taken
/// from a few rows and checked against others. Throws kInput if they form no regular grid.
ArrayGrid grid_from_positions(const Variable& positions, const Variable& cells);

}  // namespace prm
