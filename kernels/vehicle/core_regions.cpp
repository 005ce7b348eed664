#include "kernels/vehicle/core_regions.hpp"

#include <algorithm>

namespace prm {
namespace {

/// CoreRegions splits each map cell into 4 x 4, or fewer if the total would exceed this number.
constexpr std::int64_t kMostFineCells = 1 << 26;

int fineness_for(const DistanceView& map) {
  int fineness = 4;
  while (fineness > 1 && std::int64_t{map.nx} * map.ny * fineness * fineness > kMostFineCells)
    fineness /= 2;
  return fineness;
}

/// Marks the fine cells that cannot hold the core's centre: those whose centre lies within the
/// core's radius of the centre of a blocked fine cell, or of one off the map. That is safe, since
/// no point of a cell lies further from a blocked cell than their centres lie apart.
BitGrid without_room_for_core(const VehicleSpace& space, int fineness, const Monitor& monitor) {
  const DistanceView& map = space.field().view();
  const BitGrid& blocked = space.field().blocked();
  const double radius = fineness * space.body().core_radius() + Bend::kNothing;
  const Extent fine{fineness * map.nx, fineness * map.ny, 1};
  BitGrid tight(fine);
  const auto widen = [&](int y, int first_x, int end_x) {
    const auto rows = static_cast<int>(radius / map.side_y);
    const int low = fineness * y;
    const int high = low + fineness - 1;
    for (int row = std::max(low - rows, 0); row <= std::min(high + rows, fine.ny - 1); ++row) {
      const double away = static_cast<double>(row - std::clamp(row, low, high)) * map.side_y;
      const auto cells =
          static_cast<int>(std::sqrt(std::max(radius * radius - away * away, 0.0)) / map.side_x);
      const int first = std::max(fineness * first_x - cells, 0);
      if (const int end = std::min(fineness * end_x + cells, fine.nx); first < end)
        tight.set_run({first, row}, end);
    }
  };
  for (int y = -1; y <= map.ny; ++y) {
    monitor.check();
    const auto is_solid = [&](int x) {
      return !blocked.extent().contains({x, y}) || blocked.test({x, y});
    };
    for (int x = -1; x <= map.nx; ++x) {
      const int first = x;
      while (x <= map.nx && is_solid(x)) ++x;
      if (x > first) widen(y, first, x);
    }
  }
  return tight;
}

}  // namespace

CoreRegions::CoreRegions(const VehicleSpace& space, const Monitor& monitor)
    : space_(space),
      fineness_(fineness_for(space.field().view())),
      regions_(without_room_for_core(space, fineness_, monitor).view(), monitor) {}

bool CoreRegions::separate(const Pose& a, const Pose& b) const {
  const auto cell_of = [&, &map = space_.field().view()](const Pose& pose) {
    const Pose core = pose.moved(space_.body().core().x, space_.body().core().y);
    return Cell{static_cast<std::int32_t>(fineness_ * core.x / map.side_x),
                static_cast<std::int32_t>(fineness_ * core.y / map.side_y)};
  };
  return !regions_.connected(cell_of(a), cell_of(b));
}

}  // namespace prm
