#include "kernels/trajectory/lattice_lines.hpp"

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
  // Per axis, where the segment next crosses a side, in half entries from the start.
  std::int64_t next_side[] = {1, 1, 1};
  std::vector<Cell> stairs{a};
  while (stairs.back() != b) {
    int first = 0;
    for (const int axis : {1, 2}) {
      if (next_side[axis] * lengths[first] < next_side[first] * lengths[axis]) first = axis;
    }
    next_side[first] += 2;
    stairs.push_back(stairs.back() + steps[first]);
  }
  return stairs;
}

/// Extends the line from the first of the stairs to the last, where the straight way is not legal,
/// by halving them until each piece is.
void climb(std::span<const Cell> stairs, const Lattice& lattice, Polyline& line) {
  for (const auto half : {stairs.first(stairs.size() / 2 + 1), stairs.subspan(stairs.size() / 2)}) {
    const Vec top = lattice.place(half.back());
    if (half.size() <= 2 || lattice.space().is_legal(line.back(), top)) {
      line.push_back(top);
    } else {
      climb(half, lattice, line);
    }
  }
}

}  // namespace

LatticeLines::LatticeLines(Lattice lattice, const Monitor& monitor) : lattice_(std::move(lattice)) {
  if (space().is_flat()) corners_.emplace(space().obstacles().blocked().view(), monitor);
}

Polyline LatticeLines::along(Vec start, std::span<const Cell> path, Vec goal) const {
  Polyline line{start};
  line.reserve(path.size() + 2);
  if (corners_) {
    for (const Cell turn : path) line.push_back(lattice_.place(turn));
    line.push_back(goal);
    if (std::optional<Polyline> taut = pulled_taut(line, space(), *corners_))
      return *std::move(taut);
  }
  // Between legal entries a segment may still come too close; the steps along it never do.
  line = {start, lattice_.place(path.front())};
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (space().is_legal(line.back(), lattice_.place(path[i]))) {
      line.push_back(lattice_.place(path[i]));
    } else {
      climb(staircase(path[i - 1], path[i]), lattice_, line);
    }
  }
  line.push_back(goal);
  return tightened(std::move(line), space());
}

}  // namespace prm
