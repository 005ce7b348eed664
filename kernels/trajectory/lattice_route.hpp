#pragma once

#include <span>

#include "kernels/collision/lattice.hpp"
#include "kernels/trajectory/corners.hpp"

namespace prm {

/// A short legal line from `start` to `goal` along a route on the lattice's grid. The route's
/// segments touch no blocked entry, and its ends are in sight of those two. `corners` are
/// those of a 2D map, and null for a 3D map.
Polyline line_along(Vec start, std::span<const Cell> route, Vec goal, const Lattice& lattice,
                    const Corners* corners);

}  // namespace prm
