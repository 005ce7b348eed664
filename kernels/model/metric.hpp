#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/model/geometry.hpp"

namespace prm {

/// The distance in metres between two cell centres, as the matrix D holds it. It is computed in
/// float32 and in a fixed order, so every machine gets the same bits.
struct Metric {
  float x_m = 1;
  float y_m = 1;
  float z_m = 1;

  static Metric of(Point resolution) {
    return {static_cast<float>(resolution.x), static_cast<float>(resolution.y),
            static_cast<float>(resolution.z)};
  }

  PRM_HD float operator()(Cell a, Cell b) const {
    const float x = static_cast<float>(b.x - a.x) * x_m;
    const float y = static_cast<float>(b.y - a.y) * y_m;
    const float z = static_cast<float>(b.z - a.z) * z_m;
    return sqrtf((x * x + y * y) + z * z);
  }
};

/// The number of cells along the segment's longest axis, with both ends counted.
PRM_HD inline std::uint32_t steps_between(Cell a, Cell b) {
  return std::max(std::max(abs(b.x - a.x), abs(b.y - a.y)), abs(b.z - a.z)) + 1;
}

}  // namespace prm
