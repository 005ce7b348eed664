#pragma once

#include <cmath>
#include <vector>

#include "kernels/model/cell_box.hpp"
#include "kernels/model/geometry.hpp"

// Paths on the grid, and their lengths.

namespace prm {

/// The cells at whose centres a route starts, turns and ends. Empty where there is no route.
using Path = std::vector<Cell>;

/// Measures metres between cell centres. It is more precise than Metric, since sums of lengths are
/// compared.
struct PathMetric {
  Point cell_m;

  double operator()(Cell a, Cell b) const {
    const double x = (b.x - a.x) * cell_m.x;
    const double y = (b.y - a.y) * cell_m.y;
    const double z = (b.z - a.z) * cell_m.z;
    return std::sqrt(x * x + y * y + z * z);
  }
  /// The length of the shortest path of straight and diagonal steps, ignoring obstacles.
  double by_steps(Cell a, Cell b) const {
    double length = 0;
    for (Cell left{std::abs(b.x - a.x), std::abs(b.y - a.y), std::abs(b.z - a.z)};
         left != Cell{};) {
      const auto open = [](int cells) { return cells > 0 ? cells : INT32_MAX; };
      const int steps = std::min({open(left.x), open(left.y), open(left.z)});
      const Cell part{std::min(left.x, steps), std::min(left.y, steps), std::min(left.z, steps)};
      length += (*this)({}, part);
      left = left - part;
    }
    return length;
  }
  template <class Cells>
  double operator()(const Cells& path) const {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) length += (*this)(path[i - 1], path[i]);
    return length;
  }
};

/// Rounds to the nearest whole number, halves away from 0, without a call into the C library.
inline std::int32_t rounded(double value) {
  return static_cast<std::int32_t>(value + std::copysign(0.5, value));
}

}  // namespace prm
