#pragma once

#include <nlohmann/json.hpp>

#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

/// One function per JSON format of zones. Each gives them in the map's world, and throws kInput for
/// whatever it cannot take, since a zone that is passed over would be flown through.
namespace prm {

using Json = nlohmann::json;

/// Null for what the value lacks, or if it is no object.
inline const Json& member(const Json& value, const char* key) {
  static const Json absent;
  return value.contains(key) ? value[key] : absent;
}

/// Every polygon, with the `min_z` and `max_z` of its feature.
std::vector<Zone> geojson_zones(const Json& root, const Map& map, const Monitor& monitor);
/// The polygons and circles of a QGroundControl plan's fence.
std::vector<Zone> plan_fence(const Json& root, const Map& map, const Monitor& monitor);

}  // namespace prm
