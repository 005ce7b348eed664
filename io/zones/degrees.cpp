#include "io/zones/degrees.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "io/earth/projection.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// Of arc, and no more than it is anywhere.
constexpr double kMetresPerDegree = 110'000;

Point corner_in_world(Point at, const Map& map) {
  return to_world(std::clamp(at.y, -90.0, 90.0), std::remainder(at.x, 360), map);
}

/// Appends the side from `a` up to, but without, `b`.
void trace_side(Point a, Point b, const Map& map, std::vector<Point>& ring) {
  constexpr double kStraightM = 0.05;
  const Point half{(a.x + b.x) / 2, (a.y + b.y) / 2};
  const Point from = corner_in_world(a, map);
  const Point to = corner_in_world(b, map);
  const Point middle = corner_in_world(half, map);
  const double twice_the_area =
      (to.x - from.x) * (middle.y - from.y) - (to.y - from.y) * (middle.x - from.x);
  if (!(std::abs(twice_the_area) > kStraightM * distance(from, to))) return ring.push_back(from);
  trace_side(a, half, map, ring);
  trace_side(half, b, map, ring);
}

/// Sutherland and Hodgman's step: keeps the part where `beyond`, which is linear, is at most 0.
template <class Beyond>
std::vector<Point> cut_off(const std::vector<Point>& ring, const Beyond& beyond) {
  std::vector<Point> kept;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point a = ring[i];
    const Point b = ring[(i + 1) % ring.size()];
    if (beyond(a) <= 0) kept.push_back(a);
    if ((beyond(a) <= 0) == (beyond(b) <= 0)) continue;
    const double share = beyond(a) / (beyond(a) - beyond(b));
    kept.push_back({a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
  }
  return kept;
}

}  // namespace

ZoneProjector::ZoneProjector(const Map& map, const Monitor& monitor)
    : map_(map), monitor_(monitor) {
  const Place middle = to_place(middle_of(map), map.georeference);
  middle_ = {middle.lon_deg, middle.lat_deg};
  // Whole degrees are the same on every machine, whatever its cosine.
  const double radius_deg = distance(middle_of(map), map.geometry.origin()) / kMetresPerDegree;
  half_.y = std::min(std::ceil(radius_deg) + 1, 12.0);
  half_.x =
      std::min(std::ceil(half_.y / std::cos(middle_.y * std::numbers::pi / 180) + 0.001), 180.0);
}

std::vector<Zone> ZoneProjector::in_world(const Zone& zone) {
  if (zone.radius_m > 0) return circle_in_world(zone);
  std::vector<Zone> parts;
  for (const double shift_deg : {0, -360, 360}) {
    Zone part = zone;
    part.rings.clear();
    for (const std::vector<Point>& given : zone.rings) {
      std::vector<Point> ring = unwrapped(given, zone.rings[0][0].x);
      for (Point& at : ring) at.x += shift_deg;
      const std::vector<Point> inside = clipped(ring);
      if (inside.size() < 3 && part.rings.empty()) break;
      if (inside.size() < 3) continue;
      count_outline(ring);
      part.rings.push_back(traced(inside));
    }
    if (!part.rings.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

std::vector<Zone> ZoneProjector::circle_in_world(const Zone& circle) const {
  constexpr double kFarthestDeg = 19;
  const Place centre{circle.rings[0][0].y, circle.rings[0][0].x};
  const double reach_deg = 1.5 * (half_.y + circle.radius_m / kMetresPerDegree);
  if (!is_on_earth(centre) || degrees_from(map_, centre) > std::min(reach_deg, kFarthestDeg))
    return {};
  Zone placed = circle;
  placed.rings[0][0] = corner_in_world(circle.rings[0][0], map_);
  placed.radius_m *= scale_at(placed.rings[0][0], map_.georeference);
  return {placed};
}

/// A side goes straight from one longitude to the other, as in GeoJSON's standard. Only beside the
/// date line does it take the short way over that line, unless it spans the whole Earth.
std::vector<Point> ZoneProjector::unwrapped(std::vector<Point> ring, double first_lon) const {
  constexpr double kBesideDateLineDeg = 170;
  if (std::abs(middle_.x) < kBesideDateLineDeg) return ring;
  const auto spans_earth = [](Point a, Point b) { return std::abs(a.x - b.x) == 360; };
  if (std::ranges::adjacent_find(ring, spans_earth) != ring.end()) return ring;
  for (double last = first_lon; Point& at : ring) {
    last = at.x -= 360 * std::round((at.x - last) / 360);
  }
  return ring;
}

std::vector<Point> ZoneProjector::clipped(std::vector<Point> ring) const {
  for (const double sign : {-1, 1}) {
    ring = cut_off(ring, [&](Point at) { return sign * (at.x - middle_.x) - half_.x; });
    ring = cut_off(ring, [&](Point at) { return sign * (at.y - middle_.y) - half_.y; });
  }
  return ring;
}

std::vector<Point> ZoneProjector::traced(const std::vector<Point>& ring) const {
  std::vector<Point> corners;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    monitor_.check();
    trace_side(ring[i], ring[(i + 1) % ring.size()], map_, corners);
  }
  return corners;
}

void ZoneProjector::count_outline(const std::vector<Point>& ring) {
  for (Point from = ring.back(); const Point to : ring) {
    length_deg_ += distance(std::exchange(from, to), to);
  }
  if (length_deg_ <= limits::kOutlineDegrees) return;
  throw Error(Failure::kLimit, fmt::format("its outlines around the map are longer in all than the "
                                           "limit of {} degrees; simplify them",
                                           limits::kOutlineDegrees));
}

}  // namespace prm
