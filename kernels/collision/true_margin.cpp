#include "kernels/collision/true_margin.hpp"

#include <bit>
#include <limits>

#include "kernels/base/over_budget.hpp"
#include "kernels/base/profile.hpp"
#include "kernels/collision/stamp.hpp"

namespace prm {
namespace {

/// The core is made with a radius smaller by this share and the rim with one larger by it, so that
/// only a measured distance ever decides a close case.
constexpr double kCaution = Ball::kTolerance / 2;

Ball scaled(Ball ball, double factor) {
  ball.radius *= factor;
  return ball;
}

/// Finds the bricks that must list a convex edge: those in which the bounding box of the rim's
/// cells is within the radius of that edge.
class RimBricks {
 public:
  RimBricks(const BitGrid& rim, const Stamp& stamp, double radius)
      : cells_(rim.extent()),
        bricks_(LeapFieldView::bricks_for(cells_)),
        stamp_(stamp),
        squared_(radius * radius) {
    spans_.reserve(bricks_.cells());
    for (std::int64_t i = 0; i < bricks_.cells(); ++i) {
      const std::uint64_t bits = field::blocked_cells(rim.view(), field::brick_at(bricks_, i));
      std::uint64_t columns = bits | bits >> 32;
      columns |= columns >> 16;
      columns = (columns | columns >> 8) & 0xFF;
      const auto narrow = [](int value) { return static_cast<std::int8_t>(value); };
      spans_.push_back({narrow(std::countr_zero(columns)), narrow(63 - std::countl_zero(columns)),
                        narrow(std::countr_zero(bits) / kBrickSide),
                        narrow((63 - std::countl_zero(bits)) / kBrickSide)});
    }
  }

  Extent extent() const { return bricks_; }

  template <class Visit>
  void for_each_near(const ConvexEdge& edge, Visit visit) const {
    const Bounds box = edge.bounds();
    const auto bricks_along = [&](int axis, int size) {
      const auto [first, end] = stamp_.within(axis, box, squared_, 0, size);
      return std::pair{std::max(first - 1, 0) / kBrickPitch, divide_up(end, kBrickPitch)};
    };
    const auto [first_x, end_x] = bricks_along(0, cells_.nx);
    const auto [first_y, end_y] = bricks_along(1, cells_.ny);
    for (auto [z, end_z] = stamp_.within(2, box, squared_, 0, cells_.nz); z < end_z; ++z) {
      const double in_layer = stamp_.left_at(2, z, box, squared_);
      for (int y = first_y; y < end_y; ++y) {
        for (int x = first_x; x < end_x; ++x) {
          const std::int64_t brick = bricks_.index({x, y, z});
          const Span span = spans_[brick];
          if (span.last_x < 0) continue;
          const int near_x = std::clamp<int>(edge.x, x * kBrickPitch + span.first_x,
                                             x * kBrickPitch + span.last_x);
          const int near_y = std::clamp<int>(edge.y, y * kBrickPitch + span.first_y,
                                             y * kBrickPitch + span.last_y);
          if (stamp_.left_at(0, near_x, box, stamp_.left_at(1, near_y, box, in_layer)) > 0)
            visit(brick);
        }
      }
    }
  }

 private:
  /// The bounding box of a brick's rim cells, counted from its first cell. `last_x` is negative if
  /// the brick has none.
  struct Span {
    std::int8_t first_x;
    std::int8_t last_x;
    std::int8_t first_y;
    std::int8_t last_y;
  };

  Extent cells_;
  Extent bricks_;
  Stamp stamp_;
  double squared_;
  std::vector<Span> spans_;
};

void list_edges(TrueMargin& margin, std::span<const ConvexEdge> edges, const RimBricks& bricks,
                double memory_bytes, const Monitor& monitor) {
  const auto for_each_entry = [&](auto visit) {
    for (const ConvexEdge& edge : edges) {
      monitor.check();
      bricks.for_each_near(edge, [&](std::int64_t brick) { visit(brick, edge); });
    }
  };
  std::vector<MarginBrick>& details = margin.bricks;
  details.resize(bricks.extent().cells());
  double entries = 0;
  for_each_entry(
      [&](std::int64_t brick, ConvexEdge /*edge*/) { ++details[brick].end_edge, ++entries; });

  // Each entry counts twice, as a back end holds a copy.
  constexpr double kBytesPerEntry = 2 * sizeof(ConvexEdge);
  const double needed = kBytesPerEntry * entries;
  const double room =
      std::min(memory_bytes, kBytesPerEntry * std::numeric_limits<std::uint32_t>::max());
  if (needed > room) {
    throw OverBudget("with the true radius the obstacles' edges need ",
                     OverBudget::Use::kTrueMargin, OverBudget::Resource::kMemory, needed, room);
  }
  for (std::uint32_t i = 0, listed = 0; i < details.size(); ++i) {
    listed += details[i].end_edge;
    details[i] = {field::blocked_cells(margin.core.view(), field::brick_at(bricks.extent(), i)),
                  listed, listed};
  }
  margin.edges.resize(details.back().end_edge);
  for_each_entry([&](std::int64_t brick, ConvexEdge edge) {
    margin.edges[--details[brick].first_edge] = edge;
  });
}

}  // namespace

TrueMargin::TrueMargin(const FreeSpace& free_space, double memory_bytes, ThreadPool& threads,
                       const Monitor& monitor)
    : space(free_space), core(space.extent()) {
  const StageTimer timer(monitor.profile, "structure", space.extent().cells(), "cells");
  Stamp(scaled(space.ball(), 1 - kCaution), kAllOfCell)
      .set_near([&](auto visit) { space.obstacles().for_each(visit); }, core, threads, monitor);
  if (const GroundBand* band = space.band()) core |= band->other_cells();

  const std::vector<ConvexEdge> all = convex_edges(space.obstacles().blocked().view(), monitor);
  const Ball wide = scaled(space.ball(), 1 + kCaution);
  const Stamp stamp(wide, kAnyOfCell);
  const auto for_each_edge = [&](auto visit) {
    for (const ConvexEdge& edge : all) visit(edge.bounds());
  };
  BitGrid rim(space.extent());
  stamp.set_near(for_each_edge, rim, threads, monitor);
  for (std::size_t i = 0; i < rim.words().size(); ++i) rim.words()[i] &= ~core.words()[i];
  list_edges(*this, all, RimBricks(rim, stamp, wide.radius), memory_bytes, monitor);
  core_and_rim = std::move(rim |= core);
}

}  // namespace prm
