#pragma once

#include <cmath>
#include <variant>

#include "kernels/collision/ball_walk.hpp"
#include "kernels/model/geometry.hpp"

// The segment test between any two points, where Walker serves only cell centres. It reads the same
// field, in double precision. Points are in cells, with each cell's centre at its own coordinates.

namespace prm {
namespace point_walk {

PRM_HD inline int floor_within(double at, int count) {
  return static_cast<int>(std::min(std::max(at, 0.0), count - 1.0));
}

/// A segment along one axis, as time runs from 0 to 1.
struct Ray {
  double start;
  double length;
  double pace = length != 0 ? 1 / length : 1e300;

  PRM_HD double at(double time) const { return start + time * length; }
  PRM_HD double time_at(double place) const { return (place - start) * pace; }
};

/// Returns, of the `blocked` cells of the brick whose first cell is `corner`, those within
/// `touching` of the segment between two times.
PRM_HD inline std::uint64_t touched_cells(std::uint64_t blocked, Cell corner, Ray x, Ray y,
                                          double enter, double leave, double touching) {
  const double half = 0.5 + touching;
  std::uint64_t touched = 0;
  for (std::uint64_t rows = blocked; rows != 0;) {
    const int row = lowest_bit(rows) / kBrickSide;
    rows &= ~(std::uint64_t{0xFF} << row * kBrickSide);
    const double below = y.time_at(corner.y + row - half);
    const double above = y.time_at(corner.y + row + half);
    const double from = std::max(std::min(below, above), enter);
    const double to = std::min(std::max(below, above), leave);
    if (from > to) continue;
    const double left = std::min(x.at(from), x.at(to)) - corner.x;
    const double right = std::max(x.at(from), x.at(to)) - corner.x;
    const auto columns_before = [](double at) { return (1U << floor_within(at + 1, 9)) - 1; };
    const std::uint64_t columns = columns_before(right + half) & ~columns_before(left - half);
    touched |= columns << row * kBrickSide;
  }
  return touched & blocked;
}

/// Leaps from `a` up to `b`, and calls `hits(brick, cells)` for each brick whose blocked cells the
/// segment touches, until that returns true.
template <class Hits>
PRM_HD bool any_touched(const LeapFieldView& field, Vec a, Vec b, double touching, Hits hits) {
  const Extent bricks = field.bricks;
  const Ray x{a.x, b.x - a.x};
  const Ray y{a.y, b.y - a.y};
  const Ray z{a.z + 0.5, b.z - a.z};
  // The boxes of each quadrant are mirrored, so that the walk always runs forwards.
  const auto in_bricks = [](Ray ray, int count) {
    const double start = ray.start / kBrickPitch;
    return Ray{ray.length < 0 ? count - start : start, fabs(ray.length) / kBrickPitch};
  };
  const Ray u = in_bricks(x, bricks.nx);
  const Ray v = in_bricks(y, bricks.ny);
  const EmptyBox* boxes =
      field.boxes + (int{x.length < 0} + 2 * int{y.length < 0}) * bricks.cells();

  Cell at{floor_within(u.start, bricks.nx), floor_within(v.start, bricks.ny),
          floor_within(z.start, bricks.nz)};
  for (;;) {
    const EmptyBox box = boxes[field.offset(at)];
    if (box.holds_obstacle()) {
      const Cell brick{x.length < 0 ? bricks.nx - 1 - at.x : at.x,
                       y.length < 0 ? bricks.ny - 1 - at.y : at.y, at.z};
      const bool is_level = z.length == 0 || bricks.nz == 1;
      const std::uint64_t cells = touched_cells(
          field.blocked[field.offset(brick)], {brick.x * kBrickPitch, brick.y * kBrickPitch}, x, y,
          is_level ? 0 : std::max(z.time_at(at.z), 0.0),
          is_level ? 1 : std::min(z.time_at(at.z + 1), 1.0), touching);
      if (cells != 0 && hits(field.offset(brick), cells)) return true;
    }
    const Cell past = at + Cell{box.side, box.side, box.layers()};
    const auto time_to = [](Ray ray, int brick, int count) {
      return brick < count ? ray.time_at(brick) : 2;
    };
    const Vec times{time_to(u, past.x, bricks.nx), time_to(v, past.y, bricks.ny),
                    time_to(z, past.z, bricks.nz)};
    const double time = std::min(std::min(times.x, times.y), times.z);
    if (time >= 1) return false;
    const auto next = [time](Ray ray, double its_time, int now, int beyond) {
      return its_time == time ? beyond : std::max(floor_within(ray.at(time), beyond), now);
    };
    at = {std::min(next(u, times.x, at.x, past.x), bricks.nx - 1),
          std::min(next(v, times.y, at.y, past.y), bricks.ny - 1),
          std::min(next(z, times.z, at.z, past.z), bricks.nz - 1)};
  }
}

}  // namespace point_walk

/// Whether the segment between two points of the map comes within `Walk::kTouching` of a blocked
/// cell in `walk.field`, and the walk confirms that as a hit. The order of the ends does not
/// matter.
template <class Walk>
PRM_HD bool point_walk_collides(const Walk& walk, Vec a, Vec b) {
  if (a.z != b.z ? a.z > b.z : a.x != b.x ? a.x > b.x : a.y > b.y) {
    const Vec lower = b;
    b = a;
    a = lower;
  }
  std::uint32_t probes = 0;
  for (int eighths = 1; eighths < 8; ++eighths) {
    const Vec at = between(a, b, eighths / 8.0) + Vec{0.5, 0.5, 0.5};
    probes |= walk.field.cell_bits(
        {static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)});
  }
  if ((probes & 1) != 0) return true;

  const auto hits = [&](std::uint32_t brick, std::uint64_t cells) {
    return walk.confirms(brick, cells, a, b);
  };
  // An end on the face between two layers touches both, so the segment is walked in each.
  const auto on_face = [](double z) { return fabs(z - floor(z) - 0.5) <= Walk::kTouching; };
  const Vec lift{0, 0, on_face(a.z) || on_face(b.z) ? 2 * Walk::kTouching : 0};
  return point_walk::any_touched(walk.field, a + lift, b + lift, Walk::kTouching, hits) ||
         (lift.z > 0 &&
          point_walk::any_touched(walk.field, a - lift, b - lift, Walk::kTouching, hits));
}

/// A point of the map, as the cell that holds it and the way from that cell's centre, in cells.
struct GridPoint {
  Cell cell;
  Vec offset;

  /// The point must lie in the cell. One that is at its centre but for rounding gets no offset.
  static GridPoint of(Point point, Cell cell, const Geometry& geometry) {
    constexpr double kOnCentre = 1e-6;
    const Point at = geometry.to_cells(point);
    const Vec offset{at.x - 0.5 - cell.x, at.y - 0.5 - cell.y, at.z - 0.5 - cell.z};
    return {cell, dot(offset, offset) > kOnCentre * kOnCentre ? offset : Vec{}};
  }

  PRM_HD bool is_centre() const { return offset.x == 0 && offset.y == 0 && offset.z == 0; }
  PRM_HD Vec in_cells() const { return Vec{1.0 * cell.x, 1.0 * cell.y, 1.0 * cell.z} + offset; }
};

/// The segment test of a robot of whole cells, or of one at its true size.
using AnyWalk = std::variant<LeapingWalk, BallWalk>;

/// The segment test for any two points. Between two cell centres it decides as the kernel of N
/// does.
template <class Walk>
PRM_HD bool collides(const Walk& walk, const GridPoint& a, const GridPoint& b) {
  return a.is_centre() && b.is_centre() ? walk(a.cell, b.cell)
                                        : point_walk_collides(walk, a.in_cells(), b.in_cells());
}

}  // namespace prm
