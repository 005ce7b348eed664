#pragma once

#include <string_view>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// The zones of GeoJSON or of a QGroundControl plan, told apart by content, in the map's world.
/// Throws kInput or kLimit.
std::vector<Zone> parse_zones(std::string_view text, const Map& map, const Monitor& monitor = {});

}  // namespace prm
