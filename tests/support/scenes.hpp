#pragma once

#include <initializer_list>
#include <ostream>
#include <vector>

#include "kernels/model/map.hpp"

namespace prm {

std::ostream& operator<<(std::ostream& out, Cell cell);
std::ostream& operator<<(std::ostream& out, Point point);

/// Seeded grids for tests and benchmarks, the same on every machine.
namespace scenes {

BitGrid with_blocked(Extent extent, std::initializer_list<Cell> cells);
/// Each cell is blocked with probability `share`.
BitGrid noise(Extent extent, double share, std::uint64_t seed);
/// `count` solid boxes with sides up to `largest`.
BitGrid boxes(Extent extent, int count, int largest, std::uint64_t seed);

/// A map of these obstacles, with no unknown cell.
Map map_of(BitGrid occupied, const Geometry& geometry = {});

std::vector<Cell> all_cells(Extent extent);
/// Any cells of the extent, blocked or not; they may repeat.
std::vector<Cell> random_cells(Extent extent, int count, std::uint64_t seed);

}  // namespace scenes
}  // namespace prm
