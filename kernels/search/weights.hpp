#pragma once

#include <cstdint>

#include "kernels/collision/point_walk.hpp"
#include "kernels/model/metric.hpp"

// What every search of a graph shares. Weights are integers and ties have one rule, so
// A*, the table and the GPU all return the same route:
//
// 1. the least total weight, then the lowest first vertex, then the lowest last vertex;
// 2. back from the last vertex, always the lowest neighbour that lies on a lightest way.

namespace prm {

using Weight = std::uint32_t;
/// The weight of a path that does not exist, or is this heavy or more. Adding two does not
/// overflow.
inline constexpr Weight kFar = 0x7FFF'FFFF;

/// Converts a segment's length into a Weight.
struct WeightMetric {
  Metric units;
  double unit_m = 1;
  /// Added to each segment's rounded weight.
  Weight per_segment = 0;
  /// The most by which a path can be lighter than the segment between the cells of its ends.
  Weight slack = 0;
  Weight diagonal = 0;  ///< The weight of the map's diagonal.

  static WeightMetric of(Extent extent, Point cell_m, double unit_m, Weight per_segment) {
    return {Metric::of({cell_m.x / unit_m, cell_m.y / unit_m, cell_m.z / unit_m}), unit_m,
            per_segment, 0, static_cast<Weight>(diagonal_m(extent, cell_m) / unit_m)};
  }
  /// The metric for ways between cell centres, up to 256 times across the map. Each segment weighs
  /// more than rounding can lose, so a detour is heavier than the segment that it avoids, even
  /// along it.
  static WeightMetric of(Extent extent, Point cell_m) {
    return of(extent, cell_m, diagonal_m(extent, cell_m) / (1 << 23), 8);
  }
  static double diagonal_m(Extent extent, Point cell_m) {
    return distance(
        {}, {extent.nx * cell_m.x, extent.ny * cell_m.y, extent.nz > 1 ? extent.nz * cell_m.z : 0});
  }

  PRM_HD Weight operator()(Cell a, Cell b) const {
    return static_cast<std::int32_t>(units(a, b)) + per_segment;
  }
  PRM_HD Weight operator()(const GridPoint& a, const GridPoint& b) const {
    if (a.is_centre() && b.is_centre()) return (*this)(a.cell, b.cell);
    const Vec way = (b.in_cells() - a.in_cells()) * Vec{units.x_m, units.y_m, units.z_m};
    return static_cast<std::int32_t>(norm(way)) + per_segment;
  }
  Weight of_cost(double cost) const { return static_cast<Weight>(cost / unit_m) + per_segment; }
  /// No way between points of these cells is lighter.
  Weight at_least(Cell a, Cell b) const { return std::max((*this)(a, b), slack) - slack; }
};

/// Whether a segment along `way` is tangent to an obstacle's edge, as those of a shortest route
/// are: it neither heads for the obstacle nor comes straight out of it. `side` is the step from the
/// turn to the obstacle, along two axes.
PRM_HD inline bool is_tangent(Cell side, Cell way) {
  const auto x = static_cast<float>(way.x) * static_cast<float>(side.x);
  const auto y = static_cast<float>(way.y) * static_cast<float>(side.y);
  const auto z = static_cast<float>(way.z) * static_cast<float>(side.z);
  return x * y + (x + y) * z <= 0;
}

/// A cell where routes may turn.
struct alignas(16) Vertex {
  Cell cell;
  /// The diagonal step to the obstacle that the vertex stands at, or all 0 to allow any segment.
  std::int8_t side_x = 0;
  std::int8_t side_y = 0;
  std::int8_t side_z = 0;
  /// The vertex's edges stay within its own block and the neighbouring ones, where a block's side
  /// is 2^reach cells. With a reach of 0 it has no edges.
  std::uint8_t reach = kAnyReach;

  static constexpr std::uint8_t kAnyReach = 16;

  PRM_HD bool is_tangent(Cell other) const {
    return prm::is_tangent({side_x, side_y, side_z}, other - cell);
  }
  /// Whether an edge would be tangent at both vertices. It avoids a branch, which would be
  /// mispredicted.
  bool may_join(const Vertex& other) const {
    return (int{is_tangent(other.cell)} & int{other.is_tangent(cell)}) != 0;
  }
  bool is_within_reach(const Vertex& other) const {
    const int shift = std::min(reach, other.reach);
    const auto block = [=](Cell c) { return Cell{c.x >> shift, c.y >> shift, c.z >> shift}; };
    return steps_between(block(cell), block(other.cell)) <= 2;
  }

  friend bool operator==(const Vertex&, const Vertex&) = default;
};

struct Edge {
  std::int32_t to = 0;
  Weight weight = 0;
};

/// Vertices with consecutive numbers, which lie close together.
struct VertexGroup {
  static constexpr int kSize = 32;

  std::int32_t first = 0;
  std::uint32_t members = 0;  ///< Bit i is set if vertex `first + i` belongs to the group.
};

/// A path's weight, first vertex and last vertex, packed into one integer that orders by rule 1
/// above. The key is the sum of entry(), between() and exit(). The graph may have at most 65,536
/// vertices.
struct Passage {
  static constexpr std::uint64_t kNone = std::uint64_t{kFar} << 32;

  std::uint64_t key = kNone;

  PRM_HD static std::uint64_t entry(Edge e) {
    return between(e.weight) | std::uint64_t(e.to) << 16;
  }
  PRM_HD static std::uint64_t between(Weight weight) { return std::uint64_t{weight} << 32; }
  PRM_HD static std::uint64_t exit(Edge e) { return between(e.weight) | e.to; }

  PRM_HD bool exists() const { return key < kNone; }
  PRM_HD Weight weight() const { return key >> 32; }
  PRM_HD std::int32_t first() const { return key >> 16 & 0xFFFF; }
  PRM_HD std::int32_t last() const { return key & 0xFFFF; }
};

/// A vertex can only help if a lower bound on the ways by it is no heavier than the best passage so
/// far. So a query looks inside an ellipse about its ends, which grows until it holds that passage.
class Ellipse {
 public:
  /// No vertex has a bound below `least`. A bound may be too high by `slack`.
  PRM_HD Ellipse(Weight least, Weight slack)
      : least_(least), slack_(slack), outer_(std::min(least + least / 512, kFar - 1)) {}

  PRM_HD Weight outer() const { return outer_; }
  /// Whether the latest growth took in a vertex with this bound.
  PRM_HD bool gained(Weight bound) const { return bound - inner_ - 1 < outer_ - inner_; }
  /// False once the passage is sure to be the best.
  PRM_HD bool grow(Passage best) {
    const Weight most = std::min(best.weight() + slack_, kFar - 1);
    if (most <= outer_) return false;
    inner_ = outer_;
    outer_ += std::min(most - outer_, outer_ - least_ + 1);
    return true;
  }

 private:
  Weight least_;
  Weight slack_;
  Weight inner_ = 0;
  Weight outer_;
};

/// Rule 2: calls `visit(vertex)` from the passage's last vertex back to its first. `from_first`
/// holds the weights of the lightest ways from the first vertex, and `edges_into(vertex)` points to
/// the edges that enter a vertex, in ascending order.
template <class Edges, class Visit>
PRM_HD void trace_back(Passage passage, const Weight* from_first, Edges edges_into, Visit visit) {
  for (std::int32_t at = passage.last(); at != passage.first();) {
    visit(at);
    const Weight weight = from_first[at];
    const Edge* edge = edges_into(at);
    while (from_first[edge->to] + edge->weight != weight) ++edge;
    at = edge->to;
  }
  visit(passage.first());
}

}  // namespace prm
