#pragma once

#include <functional>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

// Rasterises zones and masks into the cells of a grid.

namespace prm {

/// A polygon within a millimetre of the circle, which forbids all that the circle does.
std::vector<Point> ring_of_circle(const Zone& circle);

/// Sets the cells of a grid whose inside the zone overlaps by more than rounding, or for a keep-in
/// zone the cells that reach out of it. Returns whether there are any. Everything that an outline
/// winds around is inside. Heights above the ground are ignored here.
bool mark_zone(const Zone& zone, const Geometry& geometry, BitGrid& cells);

/// Receives the cells of a row from `first` up to, but without, `end_x`.
using RunVisitor = std::function<void(Cell first, std::int32_t end_x)>;

/// Visits the cells of a map that the zone forbids, some more than once, in the columns of the box.
/// Heights above the ground count in each column whose ground is known.
void visit_zone(const Zone& zone, const Map& map, const CellBox& columns, const RunVisitor& visit);

/// Makes `keep_out` anew in the columns of the box, from `fixed_keep_out` and the zones that follow
/// the ground. Returns the box at every height.
CellBox follow_ground(Map& map, CellBox columns);

/// `mark_zone` for a mask's occupied cells, where its own geometry puts them. A 2D mask counts at
/// every height.
bool mark_mask(const Map& mask, const Geometry& geometry, BitGrid& cells,
               const Monitor& monitor = {});

}  // namespace prm
