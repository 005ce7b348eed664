#pragma once

#include <span>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Whether a GeoJSON file's corners are degrees and not metres, by the rules in docs/zones.md.
/// `crs` is the name that the file states, if any. Throws kInput where they could be either, and
/// for degrees on a map without a georeference.
bool are_in_degrees(std::span<const Zone> zones, std::string_view crs, const Map& map,
                    const Monitor& monitor);

/// For zones whose x and y are longitudes and latitudes. A side that is straight in degrees bends
/// in the world, so a long one gains corners. Throws as `to_world` does, and kLimit.
void bring_into_world(std::span<Zone> zones, const Map& map, const Monitor& monitor);

/// Whether the rectangles around the zone and around the map come within that distance.
bool is_near(const Zone& zone, const Map& map, double within_m);

}  // namespace prm
