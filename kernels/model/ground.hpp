#pragma once

#include <optional>
#include <vector>

#include "kernels/model/map.hpp"

/// The ground of a 3D map: one height for each column of cells, as a world z.
///
/// It is the surveyed height where the map has a `surface`. On other maps it is the top of the
/// blocked cells that stand on the floor, which is the floor itself in a column without any.
namespace prm {

/// NaN where the ground is not known, and all over a 2D map. The cell's z does not count.
double ground_z(const Map& map, Cell column);
/// The ground_z() of every column, with x varying fastest.
std::vector<double> ground_heights(const Map& map);
/// The ground's height under a point, whose z is ignored. Returns nullopt beside the map, and where
/// the ground is not known.
std::optional<double> ground_under(const Map& map, Point point);

/// The column that holds the point's x and y, as its cell in layer 0.
std::optional<Cell> column_under(const Map& map, Point point);

}  // namespace prm
