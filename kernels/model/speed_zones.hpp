#pragma once

#include <algorithm>

#include "kernels/model/map.hpp"

/// Looks up the speed limits that a map's zones set. Limits are in percent of the full speed, and 0
/// stands for none. A zone's limit holds in every column of cells that it overlaps, at every
/// height.
namespace prm {

inline bool has_speed_zones(const Map& map) {
  return !map.speed_zones.empty();
}

/// The stricter of two limits.
inline float lower_limit(float a, float b) {
  return a > 0 && b > 0 ? std::min(a, b) : std::max(a, b);
}

/// The lowest limit of the columns that the segment touches. The order of the ends does not matter.
float speed_limit_along(const Map& map, Point a, Point b);

/// Sorts and merges runs into the form that a Map holds. Where they overlap, the lowest limit
/// holds.
std::vector<SpeedRun> merge_speed_runs(std::vector<SpeedRun> runs);

}  // namespace prm
