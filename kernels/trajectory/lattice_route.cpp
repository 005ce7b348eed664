#include "kernels/trajectory/lattice_route.hpp"

#include <cstdlib>

#include "kernels/trajectory/polyline.hpp"
#include "kernels/trajectory/taut.hpp"

namespace prm {
namespace {

/// The entries that the segment from `a` to `b` touches, each a neighbour of the last.
std::vector<Cell> staircase(Cell a, Cell b) {
  const Cell way = b - a;
  const std::int64_t lengths[] = {std::abs(way.x), std::abs(way.y), std::abs(way.z)};
  const Cell steps[] = {
      {way.x < 0 ? -1 : 1, 0, 0}, {0, way.y < 0 ? -1 : 1, 0}, {0, 0, way.z < 0 ? -1 : 1}};
  // In half entries from the start.
  std::int64_t next_side[] = {1, 1, 1};
  std::vector<Cell> stairs{a};
  while (!(stairs.back() == b)) {
    int first = 0;
    for (const int axis : {1, 2}) {
      if (next_side[axis] * lengths[first] < next_side[first] * lengths[axis]) first = axis;
    }
    next_side[first] += 2;
    stairs.push_back(stairs.back() + steps[first]);
  }
  return stairs;
}

/// Appends a legal line to the last of the stairs, from the first, which it leaves out.
void climb(std::span<const Cell> stairs, const Lattice& lattice, Polyline& line) {
  const Vec top = lattice.place(stairs.back());
  if (stairs.size() <= 2 || lattice.space().is_legal(line.back(), top)) return line.push_back(top);
  climb(stairs.first(stairs.size() / 2 + 1), lattice, line);
  climb(stairs.subspan(stairs.size() / 2), lattice, line);
}

}  // namespace

Polyline line_along(Vec start, std::span<const Cell> route, Vec goal, const Lattice& lattice,
                    const Corners* corners) {
  const FreeSpace& space = lattice.space();
  if (corners != nullptr) {
    Polyline line{start};
    for (const Cell turn : route) line.push_back(lattice.place(turn));
    line.push_back(goal);
    if (std::optional<Polyline> taut = pulled_taut(line, space, *corners)) return *std::move(taut);
  }
  // Between legal entries a segment may still come too close; the steps along it never do.
  Polyline line{start, lattice.place(route.front())};
  for (std::size_t i = 1; i < route.size(); ++i) {
    climb(staircase(route[i - 1], route[i]), lattice, line);
  }
  line.push_back(goal);
  return tightened(std::move(line), space);
}

}  // namespace prm
