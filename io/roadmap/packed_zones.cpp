#include "io/roadmap/packed_zones.hpp"

#include <algorithm>

#include "io/roadmap/format.hpp"

namespace prm {

constexpr double kHoleRole = 2;

PackedZones pack(std::span<const Zone> zones) {
  PackedZones packed;
  const bool has_agl = std::ranges::any_of(zones, &Zone::follows_ground);
  for (const Zone& zone : zones) {
    if (has_agl) packed.agl.push_back({zone.min_agl, zone.max_agl});
    for (const std::vector<Point>& ring : zone.rings) {
      const double role = &ring != zone.rings.data() ? kHoleRole : zone.keep_in;
      packed.rings.push_back({1.0 * ring.size(), role, zone.min_z, zone.max_z, zone.radius_m});
      packed.corners.insert(packed.corners.end(), ring.begin(), ring.end());
    }
  }
  return packed;
}

std::vector<Zone> unpack(const PackedZones& packed) {
  std::vector<Zone> zones;
  std::span<const Point> rest = packed.corners;
  for (const PackedZones::Ring& ring : packed.rings) {
    if (ring.role != kHoleRole) {
      zones.push_back({{}, ring.min_z, ring.max_z, ring.radius_m, ring.role == 1});
    }
    roadmap_format::require(
        !zones.empty() && ring.corners >= 1 && ring.corners <= rest.size() && ring.radius_m < 1e7,
        "/map/zones/rings does not divide its corners into zones");
    const auto corners = rest.first(static_cast<std::size_t>(ring.corners));
    zones.back().rings.emplace_back(corners.begin(), corners.end());
    rest = rest.subspan(corners.size());
  }
  roadmap_format::require(packed.agl.empty() || packed.agl.size() == zones.size(),
                          "/map/zones/agl does not have a row for each zone");
  for (std::size_t i = 0; i < packed.agl.size(); ++i) {
    zones[i].min_agl = packed.agl[i].min_m;
    zones[i].max_agl = packed.agl[i].max_m;
  }
  return zones;
}

}  // namespace prm
