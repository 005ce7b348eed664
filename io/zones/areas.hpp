#pragma once

#include <string_view>
#include <vector>

#include "io/shapes/shapes.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// A polygon or a circle of a file. What it means, such as a speed limit, is among its facts.
struct Area {
  Zone zone;  ///< In the map's world, at every height.
  ShapeFacts facts;
};

/// A file may list the zones of a whole country. Those within this distance of the map are near.
inline constexpr double kNearMapM = 1000;

/// The areas of a file of shapes, less those in degrees that are not near the map, which the
/// monitor is told of. Throws kInput or kLimit, also for a shape without an area.
std::vector<Area> parse_areas(std::string_view text, const Map& map, const Monitor& monitor = {});

/// Throws kLimit for a polygon so jagged that finding its cells would take too much memory.
void check_crossings(const Zone& zone, const Map& map);

/// Whether the zone, seen from above, forbids anything within that distance of the map's sides.
bool comes_within(double distance_m, const Zone& zone, const Map& map);

}  // namespace prm
