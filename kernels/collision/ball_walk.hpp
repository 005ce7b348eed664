#pragma once

#include "kernels/collision/convex_edges.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/rough_ball.hpp"

namespace prm {

/// A TrueMargin's data for one brick of cells (leap_field.hpp).
struct alignas(16) MarginBrick {
  /// A bit for each of the brick's cells in which no point is legal.
  std::uint64_t core;
  /// The range in TrueMargin::edges of the convex edges that the ball may meet in the other cells.
  std::uint32_t first_edge;
  std::uint32_t end_edge;
};

/// The collision test for a round robot at its true size, on a segment between legal cell centres.
/// It walks a TrueMargin's core (cells without a legal point) and rim (other cells near an
/// obstacle's convex edge) as one grid. Touching the core is a hit, decided in integers. Distances
/// are measured only where a segment touches the rim alone.
struct BallWalk {
  /// A segment between arbitrary points touches the core if it comes within this many cells, which
  /// covers rounding.
  static constexpr double kTouching = 1e-10;

  /// The leap field of the core and the rim. Its grid, which the probes read, holds the core alone.
  LeapFieldView field;
  Ball ball;
  const MarginBrick* bricks = nullptr;
  const ConvexEdge* edges = nullptr;
  RoughBall rough;

  PRM_HD std::uint64_t solid_cells(std::uint32_t brick) const { return bricks[brick].core; }

  /// Whether the segment from `a` to `b` really collides, given that its walker touches a cell of
  /// the core or the rim in its current brick.
  PRM_HD bool confirms(const Walker& walker, Cell a, Cell b) const {
    const MarginBrick brick = bricks[walker.brick(field)];
    return walker.touches_any(walker.suspects(field) & brick.core) || meets_edge(brick, a, b);
  }

  /// Whether a segment between any two legal points really collides, given that it touches `cells`
  /// of that brick.
  PRM_HD bool confirms(std::uint32_t brick, std::uint64_t cells, Vec a, Vec b) const {
    return (cells & bricks[brick].core) != 0 || meets_edge(bricks[brick], a, b - a);
  }

  PRM_HD bool meets_edge(MarginBrick brick, Cell a, Cell b) const {
#ifdef __CUDA_ARCH__
    for (; brick.first_edge < brick.end_edge; ++brick.first_edge) {
      const RoughBall::Verdict verdict = rough.judge(edges[brick.first_edge], a, b);
      if (verdict == RoughBall::Verdict::kMet) return true;
      if (verdict == RoughBall::Verdict::kUnsure) break;
    }
    if (brick.first_edge >= brick.end_edge) return false;
#endif
    // The segment is always measured from the same end, so that N is symmetric whatever the
    // rounding.
    const bool forwards = a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
    const Cell first = forwards ? a : b;
    const Cell d = forwards ? b - a : a - b;
    return meets_edge(brick, Vec{1.0 * first.x, 1.0 * first.y, 1.0 * first.z},
                      Vec{1.0 * d.x, 1.0 * d.y, 1.0 * d.z});
  }

  /// `start` and `step` are in cells, with each cell's centre at its own coordinates.
  PRM_HD bool meets_edge(MarginBrick brick, Vec start, Vec step) const {
    const Vec from = start + Vec{0.5, 0.5, 0.5};
    const Vec way = ball.cell * step;
    for (std::uint32_t i = brick.first_edge; i < brick.end_edge; ++i) {
      if (edges[i].is_met(ball, from, way)) return true;
    }
    return false;
  }

  PRM_HD bool operator()(Cell a, Cell b) const { return walk_collides(*this, a, b); }
};

}  // namespace prm
