#pragma once

#include <vector>

#include "kernels/model/map.hpp"

/// Slow, obvious answers that share no code with the product.
namespace prm::reference {

/// Clips the segment against the closed box of every blocked cell around it, in exact fractions.
bool collides(const BitGrid& blocked, Cell a, Cell b);

/// Measures the gap from every cell to every blocked cell.
BitGrid inflated(const BitGrid& obstacles, Point resolution, double radius_m,
                 double vertical_radius_m);

std::vector<Cell> cells_of(const BitGrid& grid);

/// The least distance from a segment to the box of a blocked cell, by ternary search on each box.
/// The ends are in cells, and `cell` has a cell's sides. It is `least` if none is nearer.
double distance(const std::vector<Cell>& blocked, Point cell, Point a, Point b, double least);

/// Dijkstra by straight and diagonal steps that cut no corner, as benchmarks publish it: the length
/// of the way to each cell, by Extent::index. `cell` has a cell's sides.
std::vector<double> by_grid_steps(const BitGrid& blocked, Point cell, Cell from);

/// Flood fill through faces: a label per cell, by Extent::index, and -1 where it is blocked.
std::vector<int> regions(const BitGrid& blocked);

}  // namespace prm::reference
