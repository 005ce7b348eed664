#pragma once

#include "io/shapes/shapes.hpp"
#include "io/text/rows.hpp"

namespace prm {

/// Hands over the file's points, or the corners of its lines if it has no points, and warns of the
/// other shapes. A point's properties count as a table's columns do. Throws kInput.
void visit_stops(const ShapeFile& file, const Map& map, const Monitor& monitor,
                 const RowVisitor& on_row);

}  // namespace prm
