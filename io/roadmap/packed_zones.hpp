#pragma once

#include <span>
#include <vector>

#include "kernels/model/map.hpp"

namespace prm {

/// The shapes of zones as tables of doubles.
struct PackedZones {
  struct Ring {
    double corners;
    double role;  ///< 0 to keep out, 1 to keep in, and 2 for a hole in the zone before.
    double min_z;
    double max_z;
    double radius_m;
  };
  static constexpr int kRingColumns = 5;

  std::vector<Ring> rings;
  std::vector<Point> corners;  ///< Of one ring after the other.
  std::vector<Altitude> agl;   ///< Of each zone; empty if none follows the ground.
};

PackedZones pack(std::span<const Zone> zones);
/// Throws kInput if the tables do not fit together.
std::vector<Zone> unpack(const PackedZones& packed);

}  // namespace prm
