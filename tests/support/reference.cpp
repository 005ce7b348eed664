#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>

namespace prm::reference {
namespace {

struct Fraction {
  std::int64_t above;
  std::int64_t below;  // Positive.

  bool operator<(Fraction other) const { return above * other.below < other.above * below; }
};

bool meets_box(Cell a, Cell b, Cell box) {
  Fraction enter{0, 1};
  Fraction leave{1, 1};
  for (const auto& [from, to, at] :
       {std::array{a.x, b.x, box.x}, std::array{a.y, b.y, box.y}, std::array{a.z, b.z, box.z}}) {
    if (from == to) {
      if (at != from) return false;
      continue;
    }
    const std::int64_t ahead = to > from ? at - from : from - at;
    const std::int64_t length = std::abs(to - from);
    enter = std::max(enter, Fraction{2 * ahead - 1, 2 * length});
    leave = std::min(leave, Fraction{2 * ahead + 1, 2 * length});
  }
  return !(leave < enter);
}

}  // namespace

bool collides(const BitGrid& blocked, Cell a, Cell b) {
  for (int z = std::min(a.z, b.z); z <= std::max(a.z, b.z); ++z) {
    for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
      for (int x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) {
        if (blocked.test({x, y, z}) && meets_box(a, b, {x, y, z})) return true;
      }
    }
  }
  return false;
}

BitGrid inflated(const BitGrid& obstacles, Point resolution, double radius_m,
                 double vertical_radius_m) {
  const auto share = [](int cells, double side, double radius) {
    if (radius == 0) return cells == 0 ? 0.0 : 1.0;
    return std::max(std::abs(cells) - 1, 0) * side / radius;
  };
  const Extent extent = obstacles.extent();
  BitGrid result(extent);
  for (std::int64_t i = 0; i < extent.cells(); ++i) {
    if (!obstacles.test(extent.cell(i))) continue;
    for (std::int64_t j = 0; j < extent.cells(); ++j) {
      const Cell d = extent.cell(j) - extent.cell(i);
      if (std::hypot(share(d.x, resolution.x, radius_m), share(d.y, resolution.y, radius_m),
                     share(d.z, resolution.z, vertical_radius_m)) < 1 - 1e-9) {
        result.set(extent.cell(j));
      }
    }
  }
  return result;
}

std::vector<Cell> cells_of(const BitGrid& grid) {
  std::vector<Cell> cells;
  for (std::int64_t i = 0; i < grid.extent().cells(); ++i) {
    if (grid.test(grid.extent().cell(i))) cells.push_back(grid.extent().cell(i));
  }
  return cells;
}

double distance(const std::vector<Cell>& blocked, Point cell, Point a, Point b, double least) {
  const double length =
      std::hypot((b.x - a.x) * cell.x, (b.y - a.y) * cell.y, (b.z - a.z) * cell.z);
  for (const Cell box : blocked) {
    const auto at = [&](double t) {
      const auto gap = [t](double from, double to, int low, double side) {
        const double beyond =
            side * std::max(std::abs(from + t * (to - from) - low - 0.5) - 0.5, 0.0);
        return beyond * beyond;
      };
      return std::sqrt(gap(a.x, b.x, box.x, cell.x) + gap(a.y, b.y, box.y, cell.y) +
                       gap(a.z, b.z, box.z, cell.z));
    };
    double low = 0;
    double high = 1;
    while (high - low > 1e-14 && at(low) - (high - low) * length < least) {
      const double left = (2 * low + high) / 3;
      const double right = (low + 2 * high) / 3;
      at(left) > at(right) ? low = left : high = right;
    }
    least = std::min(least, at(low));
  }
  return least;
}

std::vector<double> by_grid_steps(const BitGrid& blocked, Point cell, Cell from) {
  const Extent extent = blocked.extent();
  std::vector<double> lengths(extent.cells(), INFINITY);
  std::priority_queue<std::pair<double, std::int64_t>> open;
  const auto is_free = [&](Cell c) { return extent.contains(c) && !blocked.test(c); };
  open.emplace(lengths[extent.index(from)] = 0, extent.index(from));
  while (!open.empty()) {
    const auto [minus_length, index] = open.top();
    open.pop();
    const Cell at = extent.cell(index);
    for (int k = 0; k < 27 && -minus_length == lengths[index]; ++k) {
      const Cell step{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
      if (!is_free(at + step)) continue;
      const double length =
          lengths[index] + prm::distance({}, {step.x * cell.x, step.y * cell.y, step.z * cell.z});
      bool gains = length < lengths[extent.index(at + step)];
      for (int axes = 1; axes < 7 && gains; ++axes)
        gains =
            is_free(at + Cell{(axes & 1) * step.x, (axes >> 1 & 1) * step.y, (axes >> 2) * step.z});
      if (gains)
        open.emplace(-(lengths[extent.index(at + step)] = length), extent.index(at + step));
    }
  }
  return lengths;
}

std::vector<int> regions(const BitGrid& blocked) {
  const Extent extent = blocked.extent();
  std::vector<int> labels(extent.cells(), -1);
  for (int seed = 0; seed < extent.cells(); ++seed) {
    for (std::vector open{extent.cell(seed)}; !open.empty();) {
      const Cell cell = open.back();
      open.pop_back();
      if (!extent.contains(cell) || blocked.test(cell) || labels[extent.index(cell)] >= 0) continue;
      labels[extent.index(cell)] = seed;
      for (const Cell step : {Cell{1, 0, 0}, Cell{0, 1, 0}, Cell{0, 0, 1}}) {
        open.push_back(cell + step);
        open.push_back(cell - step);
      }
    }
  }
  return labels;
}

}  // namespace prm::reference
