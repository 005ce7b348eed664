#pragma once

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// A polygon within a millimetre of the circle, which forbids all that the circle does.
std::vector<Point> ring_of_circle(const Zone& circle);

/// Sets the cells, of a grid with that geometry, whose inside the zone overlaps by more than
/// rounding; for one that keeps in, those that reach out of it. Returns whether there are any. All
/// that an outline winds around is inside.
bool mark_zone(const Zone& zone, const Geometry& geometry, BitGrid& cells);

/// The same for a mask's occupied cells, where its own geometry puts them. A 2D mask counts at
/// every height.
bool mark_mask(const Map& mask, const Geometry& geometry, BitGrid& cells,
               const Monitor& monitor = {});

}  // namespace prm
