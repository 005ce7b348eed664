#include "io/zones/heights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/earth/projection.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

Altitude bounds_named(const ShapeFacts& facts, std::string_view kind) {
  const Altitude bounds{facts.metres_of(fmt::format("min_{}", kind)).value_or(-HUGE_VAL),
                        facts.metres_of(fmt::format("max_{}", kind)).value_or(HUGE_VAL)};
  if (bounds.min_m > bounds.max_m)
    facts.refuse(fmt::format("has a min_{0} above its max_{0}; swap them", kind));
  return bounds;
}

/// With those that the format itself gives in that datum.
Altitude bounds_in(Datum datum, const ShapeFacts& facts) {
  Altitude bounds = bounds_named(facts, datum == Datum::kGround ? "agl" : "alt");
  if (facts.lower && facts.lower->datum == datum) bounds.min_m = facts.lower->height_m;
  if (facts.upper && facts.upper->datum == datum) bounds.max_m = facts.upper->height_m;
  if (bounds.min_m > bounds.max_m) facts.refuse("has a lower limit above its upper one; swap them");
  return bounds;
}

/// The Earth curves away under an anchor's plane, so one altitude has a range of z across a zone.
/// The bounds take in all of it.
Altitude as_world_z(Altitude altitudes, const Zone& zone, const Map& map) {
  if (!map.georeference.anchor) return altitudes;
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
  const Point middle = middle_of(map);
  const double reach_m = distance(middle, map.geometry.origin());
  for (const Point corner : zone.rings[0]) {
    for (const double offset_m : {-zone.radius_m, zone.radius_m}) {
      const Point at{std::clamp(corner.x + offset_m, middle.x - reach_m, middle.x + reach_m),
                     std::clamp(corner.y + offset_m, middle.y - reach_m, middle.y + reach_m)};
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
  }
  const Point nearest{std::clamp(0.0, low.x, high.x), std::clamp(0.0, low.y, high.y)};
  const Point farthest{std::max(-low.x, high.x), std::max(-low.y, high.y)};
  return {altitudes.min_m - to_place(farthest, map.georeference).alt_m,
          altitudes.max_m - to_place(nearest, map.georeference).alt_m};
}

/// A 2D map has neither a ground nor an altitude, so there only z bounds a zone.
Zone bounded(Zone zone, Altitude z, Altitude altitudes, Altitude above_ground, const Map& map) {
  if (map.extent().nz == 1) altitudes = above_ground = {};
  const Altitude more = as_world_z(altitudes, zone, map);
  zone.min_z = std::max(z.min_m, more.min_m);
  zone.max_z = std::min(z.max_m, more.max_m);
  zone.min_agl = above_ground.min_m;
  zone.max_agl = above_ground.max_m;
  return zone;
}

bool covers_free_cell(const Zone& zone, const Map& map) {
  bool covers = false;
  visit_zone(zone, map, all_of(map.extent()), [&](Cell cell, std::int32_t end_x) {
    for (; !covers && cell.x < end_x; ++cell.x)
      covers = !map.occupied.test(cell) && !map.unknown.test(cell);
  });
  return covers;
}

void check_z_is_meant(const Area& area, Altitude z, const Map& map) {
  const auto covers = [&](Altitude as_z, Altitude as_alt, Altitude as_agl) {
    return covers_free_cell(bounded(area.zone, as_z, as_alt, as_agl, map), map);
  };
  if (!z.is_bounded() || covers(z, {}, {}) || !(covers({}, z, {}) || covers({}, {}, z))) return;
  area.facts.refuse(fmt::format(
      "covers no free cell between its min_z and max_z, which are the map's z (here {:g} to {:g}); "
      "name them min_agl and max_agl if they are above the ground, or min_alt and max_alt if they "
      "are altitudes, or else remove the zone",
      map.geometry.origin().z, map.geometry.to_world({0, 0, 1.0 * map.extent().nz}).z));
}

}  // namespace

Zone with_heights(const Area& area, const Map& map) {
  const Altitude z = bounds_named(area.facts, "z");
  const Zone zone = bounded(area.zone, z, bounds_in(Datum::kMap, area.facts),
                            bounds_in(Datum::kGround, area.facts), map);
  if (zone.min_z > zone.max_z)
    area.facts.refuse("has bounds in z and in altitude that exclude each other; keep one kind");
  check_z_is_meant(area, z, map);
  return zone;
}

}  // namespace prm
