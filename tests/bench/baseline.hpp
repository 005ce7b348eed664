#pragma once

#include "kernels/collision/plain_walk.hpp"
#include "kernels/model/metric.hpp"

namespace prm::bench {

/// The obvious program: a pair walks a byte grid cell by cell until the first hit. It fills only
/// the upper triangle of D and N.
struct Baseline {
  const std::uint8_t* grid;
  Extent extent;
  const Cell* nodes;
  std::int64_t count;
  Metric metric;
  float* distances;
  std::uint8_t* collisions;

  /// It computes in 32 bits, for speed.
  static bool handles(Extent size) {
    return size.cells() < std::int64_t{1} << 31 && std::max({size.nx, size.ny, size.nz}) < 1 << 15;
  }

  PRM_HD void operator()(std::int64_t i, std::int64_t j) const {
    const auto blocked = [&](Cell c) {
      return grid[(c.z * extent.ny + c.y) * extent.nx + c.x] != 0;
    };
    distances[i * count + j] = metric(nodes[i], nodes[j]);
    collisions[i * count + j] =
        plain_walk_collides<std::int32_t>(nodes[i], nodes[j], blocked) ? 1 : 0;
  }
};

}  // namespace prm::bench
