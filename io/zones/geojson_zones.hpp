#pragma once

#include <string_view>
#include <vector>

#include "kernels/model/zone.hpp"

namespace prm {

/// Every polygon of a GeoJSON text, with the `min_z` and `max_z` of its feature. Throws kInput for
/// any other geometry, since a zone that is passed over would be flown through.
std::vector<Zone> parse_geojson_zones(std::string_view text);

}  // namespace prm
