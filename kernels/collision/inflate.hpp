#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/model/map.hpp"

// Inflates the obstacles by the robot's radius, so that a robot of whole cells can be planned for
// as a point. Both back ends run this code.

namespace prm {

/// The robot's half-axes in cells. A cell is too close to an obstacle when the gaps between their
/// boxes, each divided by its half-axis, have squares that sum to less than 1.
struct Margin {
  Point radius_cells;

  static Margin of(const RobotModel& robot, Point resolution) {
    const double flat = robot.robot_radius_m;
    return {{flat / resolution.x, flat / resolution.y,
             robot.vertical_radius_m.value_or(flat) / resolution.z}};
  }
};

namespace inflation {

/// A gap within a relative 1e-9 of the radius is not closer.
inline constexpr double kTooClose = (1 - 1e-9) * (1 - 1e-9);
inline constexpr std::uint16_t kNothingNear = 0xFFFF;
/// Bounds the scratch memory of the pass along y.
inline constexpr std::int64_t kCellsAtOnce = 1 << 23;

struct Axis {
  /// The factor on a squared gap in cells, which is 1 over the squared half-axis.
  double weight;
  /// Boxes of neighbouring cells touch, so the gap is one less than the cells' distance. Along an
  /// axis where the robot has no size, only the cell itself counts.
  int touching;
  /// The largest gap that is too close by itself. Integers settle all cells beyond it, which spares
  /// a small GPU its slow doubles.
  int reach = 0;

  /// Beyond these bounds no grid can tell the difference, and the weight stays finite.
  explicit Axis(double radius_cells)
      : weight(1 / (std::clamp(radius_cells, 0.5, 1e6) * std::clamp(radius_cells, 0.5, 1e6))),
        touching(radius_cells > 0 ? 1 : 0),
        reach(largest_gap(0)) {}

  PRM_HD double cost(int gap) const { return weight * gap * gap; }
  /// The largest gap that is still too close, once `spent` has gone on the other axes.
  PRM_HD int largest_gap(double spent) const {
    const float roughly = sqrtf(static_cast<float>(kTooClose - spent) / static_cast<float>(weight));
    int gap = static_cast<int>(fminf(roughly + 1, kNothingNear - 1));
    while (spent + cost(gap) >= kTooClose) --gap;
    return gap;
  }
};

/// An obstacle's parabola in the lower envelope along y.
struct Site {
  std::uint16_t y;
  std::uint16_t gap_z;
};

/// Writes each cell's gap to the nearest obstacle of its column.
PRM_HD inline void gaps_along_z(BitGridView grid, Cell column, Axis z, std::uint16_t* gaps) {
  const int nz = grid.extent.nz;
  for (int pass = 0; pass < 2; ++pass) {
    int obstacle = -1;
    for (int i = 0; i < nz; ++i) {
      const Cell cell{column.x, column.y, pass == 0 ? i : nz - 1 - i};
      if (grid.test(cell)) obstacle = i;
      const int gap = std::max(i - obstacle - z.touching, 0);
      const std::uint16_t near = obstacle >= 0 && gap <= z.reach ? gap : kNothingNear;
      std::uint16_t& entry = gaps[grid.extent.index(cell)];
      if (pass == 0 || near < entry) entry = near;
    }
  }
}

/// Turns one line of gaps along z into reaches along x, by the lower envelope of parabolas
/// (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012).
PRM_HD inline void reaches_along_y(std::uint16_t* line, Site* sites, std::int64_t stride, int ny,
                                   Axis x, Axis y, Axis z) {
  const auto cost = [&](Site site, int at) { return z.cost(site.gap_z) + y.cost(at - site.y); };
  const auto hides = [&](Site left, Site middle, Site right) {
    const double base = cost(middle, middle.y);
    return (base - cost(left, middle.y)) * (right.y - middle.y) >=
           (cost(right, middle.y) - base) * (middle.y - left.y);
  };
  int count = 0;
  for (int i = 0; i < ny; ++i) {
    const std::uint16_t before = line[std::max(i - y.touching, 0) * stride];
    const std::uint16_t after = line[std::min(i + y.touching, ny - 1) * stride];
    const Site site{static_cast<std::uint16_t>(i),
                    std::min(line[i * stride], std::min(before, after))};
    if (site.gap_z == kNothingNear) continue;
    while (count > 1 && hides(sites[(count - 2) * stride], sites[(count - 1) * stride], site)) {
      --count;
    }
    sites[count++ * stride] = site;
  }
  for (int i = 0, k = 0, ahead = 0; i < ny; ++i) {
    line[i * stride] = kNothingNear;
    while (ahead < count && sites[ahead * stride].y < i - y.reach) ++ahead;
    if (ahead == count || sites[ahead * stride].y > i + y.reach) continue;
    while (k + 1 < count && cost(sites[(k + 1) * stride], i) <= cost(sites[k * stride], i)) ++k;
    if (const double spent = cost(sites[k * stride], i); spent < kTooClose)
      line[i * stride] = x.largest_gap(spent);
  }
}

/// Sets every bit of a row that lies within some cell's reach.
PRM_HD inline void cover_along_x(const std::uint16_t* reaches, int nx, Axis x, std::uint64_t* row) {
  for (int pass = 0; pass < 2; ++pass) {
    int covered_to = -1;
    for (int i = 0; i < nx; ++i) {
      const int at = pass == 0 ? i : nx - 1 - i;
      if (reaches[at] != kNothingNear) {
        covered_to = std::max(covered_to, i + reaches[at] + x.touching);
      }
      if (i <= covered_to) row[at >> 6] |= std::uint64_t{1} << (at & 63);
    }
  }
}

constexpr std::int64_t layers_at_once(Extent extent) {
  return std::clamp<std::int64_t>(kCellsAtOnce / (extent.cells() / extent.nz), 1, extent.nz);
}

}  // namespace inflation

/// The most memory that `inflate` takes.
constexpr std::int64_t inflation_bytes(Extent extent) {
  return extent.cells() * 2 + inflation::layers_at_once(extent) * (extent.cells() / extent.nz) * 4;
}

/// Blocks every cell that is too close to a blocked one, in place: an exact distance transform,
/// one axis a pass, in time that does not depend on the radius.
template <class Executor>
void inflate(Executor& executor, std::uint64_t* words, Extent extent, Margin margin) {
  const BitGridView grid{words, extent};
  const inflation::Axis x(margin.radius_cells.x);
  const inflation::Axis y(margin.radius_cells.y);
  const inflation::Axis z(margin.radius_cells.z);
  const std::int64_t layer = extent.cells() / extent.nz;
  const std::int64_t batch = inflation::layers_at_once(extent);
  const auto gap_buffer = executor.template allocate<std::uint16_t>(extent.cells());
  const auto site_buffer = executor.template allocate<inflation::Site>(batch * layer);
  std::uint16_t* gaps = gap_buffer.data();
  inflation::Site* sites = site_buffer.data();

  executor.for_each(layer, [=] PRM_HD(std::int64_t column) {
    inflation::gaps_along_z(grid, extent.cell(column), z, gaps);
  });
  for (std::int64_t first = 0; first < extent.nz; first += batch) {
    executor.for_each(std::min(batch, extent.nz - first) * extent.nx,
                      [=] PRM_HD(std::int64_t line) {
                        const std::int64_t start = line / extent.nx * layer + line % extent.nx;
                        inflation::reaches_along_y(gaps + first * layer + start, sites + start,
                                                   extent.nx, extent.ny, x, y, z);
                      });
  }
  executor.for_each(extent.rows(), [=] PRM_HD(std::int64_t row) {
    inflation::cover_along_x(gaps + row * extent.nx, extent.nx, x,
                             words + row * grid.words_per_row());
  });
}

}  // namespace prm
