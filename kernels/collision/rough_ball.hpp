#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/collision/convex_edges.hpp"

namespace prm {

/// ConvexEdge::is_met in floats, for GPUs whose doubles are slow. It gives an answer only where no
/// rounding can have changed it.
class RoughBall {
 public:
  enum class Verdict { kMissed, kMet, kUnsure };

  RoughBall() = default;
  explicit RoughBall(const Ball& ball)
      : cell_{static_cast<float>(ball.cell.x / ball.radius),
              static_cast<float>(ball.cell.y / ball.radius),
              static_cast<float>(ball.cell.z / ball.radius)} {}

  /// For the segment between two cells' centres.
  PRM_HD Verdict judge(const ConvexEdge& edge, Cell from, Cell to) const {
    // Each result is off by less than ten roundings of the lengths that go into it. This is 32.
    constexpr float kRounding = 0x1p-19F;
    // Up to this size nothing overflows.
    constexpr float kLargest = 1e8F;
    const auto upright = [&](Cell cells, float shift) {
      const Floats v{cell_.x * (static_cast<float>(cells.x) + shift),
                     cell_.y * (static_cast<float>(cells.y) + shift),
                     cell_.z * (static_cast<float>(cells.z) + shift)};
      return edge.axis == 2 ? v : edge.axis == 0 ? Floats{v.y, v.z, v.x} : Floats{v.z, v.x, v.y};
    };
    const Floats foot = upright(Cell{edge.x, edge.y, edge.z} - from, -0.5F);
    const Floats way = upright(to - from, 0);
    const float height = upright({edge.length, edge.length, edge.length}, 0).z;
    const float size = 1 + foot.size() + way.size() + height;
    if (size > kLargest) return Verdict::kUnsure;
    const float outer = 1 + kRounding * size;

    const float level = way.x * way.x + way.y * way.y;
    const float beside = foot.x * way.y - foot.y * way.x;
    if (beside * beside > outer * outer * level) return Verdict::kMissed;

    // The gap joins a point of the segment to one of the edge, so they are no farther apart. Nor
    // are they nearer than their shadows on its direction.
    const float passing = way.z * share(foot.x * way.x + foot.y * way.y, level);
    const Floats near{foot.x, foot.y, std::min(std::max(passing, foot.z), foot.z + height)};
    const float along = share(near.dot(way), way.dot(way));
    const Floats gap{near.x - along * way.x, near.y - along * way.y, near.z - along * way.z};
    const float apart = sqrtf(gap.dot(gap));
    if (apart < 1 - kRounding * size) return Verdict::kMet;
    const float shadows =
        gap.dot(foot) + std::min(gap.z * height, 0.0F) - std::max(gap.dot(way), 0.0F);
    return apart > 1 && shadows > outer * apart ? Verdict::kMissed : Verdict::kUnsure;
  }

 private:
  /// In radii.
  struct Floats {
    float x = 0;
    float y = 0;
    float z = 0;

    PRM_HD float dot(Floats other) const { return x * other.x + y * other.y + z * other.z; }
    PRM_HD float size() const { return fabsf(x) + fabsf(y) + fabsf(z); }
  };

  PRM_HD static float share(float part, float whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
  }

  Floats cell_;
};

}  // namespace prm
