#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/collision/ball.hpp"
#include "kernels/collision/box_distance.hpp"
#include "kernels/model/bit_grid.hpp"

// The obstacles' convex edges, against which a robot at its true size is tested.

namespace prm {

/// A straight edge of the obstacles with three free cells around it; on a 2D map, a corner. A
/// segment that touches no obstacle is nearest to them at one of its ends or at such an edge.
struct ConvexEdge {
  /// The point where the edge starts, in cells.
  std::uint16_t x;
  std::uint16_t y;
  std::uint16_t z;
  std::uint16_t length;
  std::uint16_t axis;

  PRM_HD Vec start() const { return {1.0 * x, 1.0 * y, 1.0 * z}; }
  Bounds bounds() const {
    Bounds box{start(), start()};
    box.high[axis] += length;
    return box;
  }

  /// Whether the ball meets this edge as it moves from `from`, in cells, by `way`, in the ball's
  /// stretched space. After Ericson, "Real-Time Collision Detection", 2005, section 5.1.9.
  PRM_HD bool is_met(const Ball& ball, Vec from, Vec way) const {
    const auto upright = [this](Vec v) {
      return axis == 2 ? v : axis == 0 ? Vec{v.y, v.z, v.x} : Vec{v.z, v.x, v.y};
    };
    const auto share = [](double part, double whole) {
      return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
    };
    const double squared = ball.radius * ball.radius;
    Vec to_edge = upright(ball.cell * (start() - from));
    way = upright(way);
    const double level = way.x * way.x + way.y * way.y;
    const double beside = to_edge.x * way.y - to_edge.y * way.x;
    if (beside * beside > squared * level) return false;
    const double height = way.z * share(to_edge.x * way.x + to_edge.y * way.y, level);
    to_edge.z = std::min(std::max(height, to_edge.z), to_edge.z + length * ball.cell[axis]);
    const Vec gap = to_edge - share(dot(to_edge, way), dot(way, way)) * way;
    return dot(gap, gap) < squared;
  }
};

/// Lists all convex edges except those on the map's border, which no segment within the map passes.
std::vector<ConvexEdge> convex_edges(BitGridView blocked, const Monitor& monitor = {});

}  // namespace prm
