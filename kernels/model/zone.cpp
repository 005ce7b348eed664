#include "kernels/model/zone.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// In cells. A zone that ends on a cell's side does not reach into the cell beyond.
constexpr double kRounding = 1e-6;

/// The cells of one axis from `first` up to, but without, `end`.
struct Span {
  std::int32_t first;
  std::int32_t end;
};

/// Clamps a whole number to the range from 0 to `count`. It is safe for any value, NaN included.
std::int32_t within(double whole, std::int32_t count) {
  return whole > 0 ? static_cast<std::int32_t>(std::min<double>(whole, count)) : 0;
}

Span overlapped(double a, double b, std::int32_t count) {
  return {within(std::floor(std::min(a, b) + kRounding), count),
          within(std::ceil(std::max(a, b) - kRounding), count)};
}

/// The cells whose centres lie in [low, high).
Span centred(double low, double high, std::int32_t count) {
  return {within(std::ceil(low - 0.5), count), within(std::ceil(high - 0.5), count)};
}

/// Where a ring crosses the middle of a row.
struct Crossing {
  std::int32_t y;
  double x;
  int winding;  ///< 1 or -1 for the outline, and 0 for a hole.
};

/// A cell overlaps a polygon where a side runs through it or its centre is inside.
template <class Visit>
class RowScanner {
 public:
  RowScanner(Extent extent, const Visit& visit) : extent_(extent), visit_(visit) {}

  /// Between two points in cells.
  void add_side(Point a, Point b, bool of_hole) {
    const int winding = of_hole ? 0 : a.y < b.y ? 1 : -1;
    if (b.y < a.y) std::swap(a, b);
    const auto x_at = [&](double y) {
      return y <= a.y ? a.x : y >= b.y ? b.x : a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
    };
    const Span rows = overlapped(a.y, b.y, extent_.ny);
    for (std::int32_t y = rows.first; y < rows.end; ++y) {
      mark(y, overlapped(x_at(y + kRounding), x_at(y + 1 - kRounding), extent_.nx));
    }
    const Span crossed = centred(a.y, b.y, extent_.ny);
    for (std::int32_t y = crossed.first; y < crossed.end; ++y) {
      crossings_.push_back({y, std::fmin(x_at(y + 0.5), extent_.nx), winding});
    }
  }

  void fill() {
    std::ranges::sort(crossings_, {}, [](const Crossing& c) { return std::tuple(c.y, c.x); });
    int winding = 0;
    bool in_hole = false;
    // Each row's crossings cancel out, so nothing is inside after its last.
    for (std::size_t i = 0; i < crossings_.size(); ++i) {
      const Crossing& from = crossings_[i];
      winding += from.winding;
      in_hole ^= from.winding == 0;
      if (winding != 0 && !in_hole) mark(from.y, centred(from.x, crossings_[i + 1].x, extent_.nx));
    }
  }

 private:
  void mark(std::int32_t y, Span columns) {
    if (columns.first < columns.end) visit_(y, columns);
  }

  Extent extent_;
  const Visit& visit_;
  std::vector<Crossing> crossings_;
};

/// The whole grid, with the zone for a hole.
Zone outside_of(const Zone& zone, const Geometry& geometry, Extent extent) {
  const auto corner = [&](double x, double y) { return geometry.to_world({x, y, 0}); };
  const double right = extent.nx + 1;
  const double top = extent.ny + 1;
  return {
      {{corner(-1, -1), corner(right, -1), corner(right, top), corner(-1, top)}, zone.rings[0]}};
}

/// Calls `visit(y, columns)` for the runs of columns that the zone overlaps, seen from above.
template <class Visit>
void scan_rows(const Zone& zone, const Geometry& geometry, Extent extent, const Visit& visit) {
  if (zone.radius_m > 0) {
    return scan_rows({.rings = {ring_of_circle(zone)}, .keep_in = zone.keep_in}, geometry, extent,
                     visit);
  }
  if (zone.keep_in) return scan_rows(outside_of(zone, geometry, extent), geometry, extent, visit);
  RowScanner scanner(extent, visit);
  for (const std::vector<Point>& ring : zone.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      scanner.add_side(geometry.to_cells(ring[i]), geometry.to_cells(ring[(i + 1) % ring.size()]),
                       &ring != zone.rings.data());
    }
  }
  scanner.fill();
}

/// Where the ground is NaN, only the bounds in z count.
Span layers_of(const Zone& zone, double ground_z, const Geometry& geometry, Extent extent) {
  if (zone.keep_in) return {0, extent.nz};
  const double low = geometry.to_cells({0, 0, std::fmax(zone.min_z, ground_z + zone.min_agl)}).z;
  const double high = geometry.to_cells({0, 0, std::fmin(zone.max_z, ground_z + zone.max_agl)}).z;
  if (high < low) return {0, 0};
  // A sheet on the side between two layers is in the upper one, as a point is.
  return overlapped(low, std::max(high, low + 3 * kRounding), extent.nz);
}

/// Autopilots measure a fence's circle on a sphere, which is up to 0.7% off the true Earth.
Zone with_margin_for_sphere(Zone zone) {
  constexpr double kMargin = 0.007;
  zone.radius_m *= zone.keep_in ? 1 - kMargin : 1 + kMargin;
  return zone;
}

}  // namespace

std::vector<Point> ring_of_circle(const Zone& circle) {
  // Halving the sides of a square takes no sine, whose last bits differ between machines.
  std::vector<Point> ring{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  const auto middle = [&](std::size_t i) {
    const Point next = ring[(i + 1) % ring.size()];
    return Point{(ring[i].x + next.x) / 2, (ring[i].y + next.y) / 2};
  };
  double inner = distance({}, middle(0));
  while ((1 - inner) * circle.radius_m > 1e-3) {
    std::vector<Point> finer;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      finer.insert(finer.end(), {ring[i], {middle(i).x / inner, middle(i).y / inner}});
    }
    ring = std::move(finer);
    inner = distance({}, middle(0));
  }
  const Point centre = circle.rings[0][0];
  const double reach_m = circle.keep_in ? circle.radius_m : circle.radius_m / inner;
  for (Point& at : ring) at = {centre.x + reach_m * at.x, centre.y + reach_m * at.y};
  return ring;
}

bool mark_zone(const Zone& zone, const Geometry& geometry, BitGrid& cells) {
  const Span layers = layers_of(zone, NAN, geometry, cells.extent());
  bool has_marked = false;
  scan_rows(zone, geometry, cells.extent(), [&](std::int32_t y, Span columns) {
    for (std::int32_t z = layers.first; z < layers.end; ++z) {
      cells.set_run({columns.first, y, z}, columns.end);
      has_marked = true;
    }
  });
  return has_marked;
}

void visit_zone(const Zone& zone, const Map& map, const CellBox& columns, const RunVisitor& visit) {
  const Zone outline = map.georeference ? with_margin_for_sphere(zone) : zone;
  scan_rows(outline, map.geometry, map.extent(), [&](std::int32_t y, Span run) {
    if (y < columns.low.y || y > columns.high.y) return;
    const std::int32_t end = std::min(run.end, columns.high.x + 1);
    for (std::int32_t x = std::max(run.first, columns.low.x); x < end;) {
      const double ground = zone.follows_ground() ? ground_z(map, {x, y}) : NAN;
      const std::int32_t next = zone.follows_ground() ? x + 1 : end;
      const Span layers = layers_of(zone, ground, map.geometry, map.extent());
      for (std::int32_t z = layers.first; z < layers.end; ++z) visit({x, y, z}, next);
      x = next;
    }
  });
}

CellBox follow_ground(Map& map, CellBox columns) {
  columns.low.z = 0;
  columns.high.z = map.extent().nz - 1;
  paste(*map.fixed_keep_out, {}, columns, *map.keep_out);
  for (const Zone& zone : map.zones) {
    if (!zone.follows_ground()) continue;
    visit_zone(zone, map, columns,
               [&](Cell first, std::int32_t end_x) { map.keep_out->set_run(first, end_x); });
  }
  return columns;
}

bool mark_mask(const Map& mask, const Geometry& geometry, BitGrid& cells, const Monitor& monitor) {
  const Extent extent = mask.extent();
  bool has_marked = false;
  Zone run;
  run.rings.resize(1);
  for (std::int64_t row = 0; row < extent.rows(); ++row) {
    monitor.check();
    const Cell start = extent.cell(row * extent.nx);
    const auto is_set = [&](std::int32_t x) {
      return x < extent.nx && mask.occupied.test({x, start.y, start.z});
    };
    const auto corner = [&](double x, double dy, double dz = 0) {
      return mask.geometry.to_world({x, start.y + dy, start.z + dz});
    };
    if (extent.nz > 1)
      std::tie(run.min_z, run.max_z) = std::pair(corner(0, 0).z, corner(0, 0, 1).z);
    for (std::int32_t x = 0; x < extent.nx; ++x) {
      if (!is_set(x)) continue;
      const std::int32_t first = x;
      while (is_set(x)) ++x;
      run.rings[0] = {corner(first, 0), corner(x, 0), corner(x, 1), corner(first, 1)};
      has_marked |= mark_zone(run, geometry, cells);
    }
  }
  return has_marked;
}

}  // namespace prm
