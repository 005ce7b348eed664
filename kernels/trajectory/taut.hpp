#pragma once

#include <optional>

#include "kernels/collision/free_space.hpp"
#include "kernels/trajectory/corners.hpp"

namespace prm {

/// On a 2D map, the shortest legal line that passes every obstacle on the same side as `line` does,
/// with a few straight pieces for each arc. `line` must touch no obstacle, and its ends must be
/// legal; between them it may come too close. Returns nullopt if no such line was found, as where a
/// gap has no room for the corners of those pieces.
std::optional<Polyline> pulled_taut(const Polyline& line, const FreeSpace& space,
                                    const Corners& corners);

}  // namespace prm
