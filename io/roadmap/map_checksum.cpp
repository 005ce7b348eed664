#include "io/roadmap/map_checksum.hpp"

#include <array>
#include <cmath>

#include "io/files/checksum.hpp"
#include "kernels/model/metric.hpp"

namespace prm {
namespace {

constexpr double kStepsPerCell = 4096;
constexpr double kStepsPerRadian = 1 << 20;

/// Adding 0 turns -0 into 0.
double whole(double steps) {
  return std::round(steps) + 0.0;
}

}  // namespace

std::uint64_t map_checksum(const Map& map) {
  const Extent extent = map.extent();
  const Point side = map.geometry.resolution();
  const Point origin = map.geometry.origin();
  // What one format states another derives, so the last digits must not count.
  const Metric metric = Metric::of(side);
  const std::array place{
      whole(origin.x / side.x * kStepsPerCell), whole(origin.y / side.y * kStepsPerCell),
      whole(origin.z / side.z * kStepsPerCell), whole(map.geometry.yaw() * kStepsPerRadian)};
  Checksum checksum;
  checksum.add(std::span(&extent, 1))
      .add(std::span(&metric, 1))
      .add(std::span<const double>(place))
      .add(map.occupied.words())
      .add(map.unknown.words());
  if (map.surface)
    checksum.add(std::span(map.surface->ground_z)).add(std::span(map.surface->top_z));
  return checksum.value();
}

}  // namespace prm
