#pragma once

#include <cstdlib>

#include "kernels/model/cell.hpp"

namespace prm {

/// A simple segment test that visits the cells one by one until the first hit. It is the reference
/// for verification and benchmarks, and shares nothing with the leaping walk. `blocked(cell)` is
/// asked for exactly the cells that the segment touches. `Integer` must hold twice the product of
/// any two of the map's sides.
template <class Integer = std::int64_t, class Blocked>
PRM_HD bool plain_walk_collides(Cell a, Cell b, Blocked blocked) {
  const Cell step{b.x < a.x ? -1 : 1, b.y < a.y ? -1 : 1, b.z < a.z ? -1 : 1};
  const Integer dx = abs(b.x - a.x);
  const Integer dy = abs(b.y - a.y);
  const Integer dz = abs(b.z - a.z);
  // xy < 0 says that the next face along x comes before the next along y, and so on.
  Integer xy = dy - dx;
  Integer xz = dz - dx;
  Integer yz = dz - dy;
  for (Cell at = a; !blocked(at);) {
    if (at == b) return false;
    const bool x = dx != 0 && xy <= 0 && xz <= 0;
    const bool y = dy != 0 && xy >= 0 && yz <= 0;
    const bool z = dz != 0 && xz >= 0 && yz >= 0;
    // Through an edge or a corner, the segment touches every cell around it.
    if (int{x} + int{y} + int{z} > 1) {
      const int crossed = int{x} | int{y} << 1 | int{z} << 2;
      for (int axes = (crossed - 1) & crossed; axes != 0; axes = (axes - 1) & crossed) {
        const Cell beside{(axes & 1) * step.x, (axes >> 1 & 1) * step.y, (axes >> 2) * step.z};
        if (blocked(at + beside)) return true;
      }
    }
    if (x) at.x += step.x, xy += 2 * dy, xz += 2 * dz;
    if (y) at.y += step.y, xy -= 2 * dx, yz += 2 * dz;
    if (z) at.z += step.z, xz -= 2 * dx, yz -= 2 * dy;
  }
  return true;
}

}  // namespace prm
