#include <fmt/core.h>

#include "io/earth/georeference.hpp"
#include "io/zones/degrees.hpp"
#include "io/zones/json_formats.hpp"

namespace prm {
namespace {

constexpr double kLargestRadiusM = 1e6;

void require_of_fence(bool condition, std::string_view otherwise) {
  if (condition) return;
  throw Error(Failure::kInput,
              fmt::format("its fence {}; save the plan again with QGroundControl", otherwise));
}

/// A plan has the latitude first, and GeoJSON the longitude.
Point fence_corner(const Json& at) {
  require_of_fence(at.is_array() && at.size() >= 2 && at[0].is_number() && at[1].is_number(),
                   "has a point that is not [latitude, longitude]");
  return {at[1].get<double>(), at[0].get<double>()};
}

Zone fence_zone(const Json& shape, bool is_circle) {
  const Json& inclusion = member(shape, "inclusion");
  require_of_fence(inclusion.is_boolean(), "has a shape whose \"inclusion\" is not true or false");
  Zone zone{.rings = {{}}, .keep_in = inclusion.get<bool>()};
  if (is_circle) {
    const Json& radius = member(member(shape, "circle"), "radius");
    require_of_fence(radius.is_number() && radius > 0 && radius <= kLargestRadiusM,
                     "has a circle without a radius from 0 to 1,000 km");
    zone.radius_m = radius.get<double>();
    zone.rings[0] = {fence_corner(member(member(shape, "circle"), "center"))};
  } else {
    const Json& corners = member(shape, "polygon");
    require_of_fence(corners.is_array() && corners.size() >= 3,
                     "has a polygon of fewer than three corners");
    for (const Json& at : corners) zone.rings[0].push_back(fence_corner(at));
  }
  return zone;
}

}  // namespace

std::vector<Zone> plan_fence(const Json& root, const Map& map, const Monitor& monitor) {
  if (!map.georeference) {
    throw Error(Failure::kInput,
                fmt::format("a plan's fence is in latitude and longitude, but {}", kPlaceTheMap));
  }
  const Json& fence = member(root, "geoFence");
  std::vector<Zone> zones;
  for (const bool circles : {false, true}) {
    const Json& shapes = member(fence, circles ? "circles" : "polygons");
    require_of_fence(shapes.is_array(),
                     "lacks the lists \"polygons\" and \"circles\" of version 2");
    for (const Json& shape : shapes) zones.push_back(fence_zone(shape, circles));
  }
  bring_into_world(zones, map, monitor);
  return zones;
}

}  // namespace prm
