#pragma once

#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Brings the zones of one file, whose x and y are longitudes and latitudes, into a map's world.
class ZoneProjector {
 public:
  ZoneProjector(const Map& map, const Monitor& monitor);

  /// The parts of the zone that lie within some degrees of the map: none, one, or one on each side
  /// of the date line. A side that is straight in degrees bends in the world, so a long one gains
  /// corners. Throws kLimit once the outlines are too long in all.
  std::vector<Zone> in_world(const Zone& zone);

 private:
  std::vector<Zone> circle_in_world(const Zone& circle) const;
  std::vector<Point> unwrapped(std::vector<Point> ring, double first_lon) const;
  std::vector<Point> clipped(std::vector<Point> ring) const;
  std::vector<Point> traced(const std::vector<Point>& ring) const;
  void count_outline(const std::vector<Point>& ring);

  const Map& map_;
  const Monitor& monitor_;
  Point middle_;  ///< This and the window's half sides are in degrees.
  Point half_;
  double length_deg_ = 0;
};

}  // namespace prm
