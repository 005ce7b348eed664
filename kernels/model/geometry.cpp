#include "kernels/model/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// A point this many cells below a cell's side counts as on it. That allows for rounding in a
/// caller's own sums, such as 0.1 added a thousand times.
constexpr double kOnSide = 1e-9;

/// The C library's sine and cosine differ between machines in the last bit; this series does not.
std::pair<double, double> cos_and_sin(double angle) {
  int quarter_turns = 0;
  const double rest = std::remquo(angle, std::numbers::pi / 2, &quarter_turns);
  double cos = 1;
  double sin = 1;
  for (int k = 20; k > 0; k -= 2) {
    cos = 1 - cos * rest * rest / (k * (k - 1));
    sin = 1 - sin * rest * rest / (k * (k + 1));
  }
  sin *= rest;
  for (int turn = 0; turn < (quarter_turns & 3); ++turn) sin = std::exchange(cos, -sin);
  return {cos, sin};
}

}  // namespace

Geometry::Geometry(Point resolution, Point origin, double yaw)
    : resolution_(resolution), origin_(origin), yaw_(yaw) {
  for (const double side : {resolution.x, resolution.y, resolution.z}) {
    if (!(side >= limits::kSmallestCell && side <= limits::kLargestCell)) {
      throw Error(Failure::kInput,
                  fmt::format("the resolution is {}; it must be a cell size from {} to {} metres",
                              side, limits::kSmallestCell, limits::kLargestCell));
    }
  }
  for (const double value : {origin.x, origin.y, origin.z, yaw}) {
    if (!std::isfinite(value)) {
      throw Error(Failure::kInput,
                  fmt::format("the origin or yaw holds {}; they must be finite", value));
    }
  }
  std::tie(cos_, sin_) = cos_and_sin(yaw);
}

Point Geometry::to_world(Point in_cells) const {
  const double x = in_cells.x * resolution_.x;
  const double y = in_cells.y * resolution_.y;
  return {origin_.x + (cos_ * x - sin_ * y), origin_.y + (sin_ * x + cos_ * y),
          origin_.z + in_cells.z * resolution_.z};
}

Point Geometry::to_cells(Point world) const {
  const double x = world.x - origin_.x;
  const double y = world.y - origin_.y;
  return {(cos_ * x + sin_ * y) / resolution_.x, (cos_ * y - sin_ * x) / resolution_.y,
          (world.z - origin_.z) / resolution_.z};
}

std::optional<Cell> Geometry::locate(Point world, Extent extent) const {
  // A point within rounding of a cell's low side lies on it: 0.3 / 0.1 falls just short of 3.
  const auto rounding = [](double magnitude, double side) {
    return std::min(kOnSide + 4 * std::numeric_limits<double>::epsilon() * magnitude / side, 1e-3);
  };
  const double across =
      std::abs(world.x) + std::abs(world.y) + std::abs(origin_.x) + std::abs(origin_.y);
  Point p = to_cells(world);
  p.x += rounding(across, resolution_.x);
  p.y += rounding(across, resolution_.y);
  p.z += rounding(std::abs(world.z) + std::abs(origin_.z), resolution_.z);
  if (!(p.x >= 0 && p.x < extent.nx && p.y >= 0 && p.y < extent.ny && p.z >= 0 &&
        p.z < extent.nz)) {
    return std::nullopt;
  }
  return Cell{static_cast<std::int32_t>(p.x), static_cast<std::int32_t>(p.y),
              static_cast<std::int32_t>(p.z)};
}

}  // namespace prm
