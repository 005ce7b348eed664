#pragma once

#include <cstdint>

#include "kernels/model/map.hpp"

namespace prm {

/// Identifies a map by its cells and its geometry, the latter without the last digits that differ
/// between file formats. Waypoints and the source array's layout do not count.
std::uint64_t map_checksum(const Map& map);

}  // namespace prm
