#include "tests/support/scenes.hpp"

#include <random>
#include <utility>

namespace prm {

std::ostream& operator<<(std::ostream& out, Cell cell) {
  return out << '(' << cell.x << ", " << cell.y << ", " << cell.z << ')';
}

std::ostream& operator<<(std::ostream& out, Point point) {
  return out << '(' << point.x << ", " << point.y << ", " << point.z << ')';
}

namespace scenes {

BitGrid with_blocked(Extent extent, std::initializer_list<Cell> cells) {
  BitGrid grid(extent);
  for (const Cell cell : cells) grid.set(cell);
  return grid;
}

BitGrid noise(Extent extent, double share, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  BitGrid grid(extent);
  for (std::int64_t i = 0; i < extent.cells(); ++i) {
    if (static_cast<double>(random() >> 11) < share * 0x1p53) grid.set(extent.cell(i));
  }
  return grid;
}

BitGrid boxes(Extent extent, int count, int largest, std::uint64_t seed) {
  const std::vector<Cell> corners = random_cells(extent, count, seed);
  const std::vector<Cell> sizes = random_cells({largest, largest, largest}, count, ~seed);
  BitGrid grid(extent);
  for (int i = 0; i < count; ++i) {
    for (const Cell offset : all_cells({sizes[i].x + 1, sizes[i].y + 1, sizes[i].z + 1})) {
      if (extent.contains(corners[i] + offset)) grid.set(corners[i] + offset);
    }
  }
  return grid;
}

Map map_of(BitGrid occupied, const Geometry& geometry) {
  const Extent extent = occupied.extent();
  return {std::move(occupied), BitGrid(extent), geometry};
}

std::vector<Cell> all_cells(Extent extent) {
  std::vector<Cell> cells(extent.cells());
  for (std::int64_t i = 0; i < extent.cells(); ++i) cells[i] = extent.cell(i);
  return cells;
}

std::vector<Cell> random_cells(Extent extent, int count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Cell> cells(count);
  for (Cell& cell : cells) cell = extent.cell(static_cast<std::int64_t>(random() % extent.cells()));
  return cells;
}

}  // namespace scenes
}  // namespace prm
