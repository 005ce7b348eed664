#include "kernels/mission/fence.hpp"

#include <algorithm>
#include <utility>

#include "kernels/model/polygon.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

Vec from_above(Point point) {
  return {point.x, point.y, 0};
}

/// Whether the segment is wholly inside the shape, if that keeps in, or else wholly outside.
bool respects(Point a, Point b, const Zone& shape) {
  const std::vector<Point>& ring = shape.rings[0];
  if (shape.radius_m > 0) {
    const Vec centre = from_above(ring[0]);
    const Vec from = from_above(a);
    const Vec to = from_above(b);
    return shape.keep_in ? std::max(norm(from - centre), norm(to - centre)) <= shape.radius_m
                         : norm(centre - nearest_on_segment(centre, from, to)) >= shape.radius_m;
  }
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point p = ring[i];
    const Point q = ring[(i + 1) % ring.size()];
    const bool spans_line = (leftness(a, b, p) > 0) != (leftness(a, b, q) > 0);
    if (spans_line && leftness(p, q, a) * leftness(p, q, b) <= 0) return false;
  }
  return encloses(ring, a) == shape.keep_in;
}

bool respects(const Flight& flight, const Zone& shape) {
  Point last = flight.home;
  return std::ranges::all_of(flight.turns, [&](const Flight::Turn& turn) {
    return respects(std::exchange(last, turn.position), turn.position, shape);
  });
}

Zone shape_of(const Zone& zone, std::size_t ring) {
  std::vector<Point> corners = zone.rings[ring];
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();
  return {.rings = {corners}, .radius_m = zone.radius_m, .keep_in = zone.keep_in || ring > 0};
}

}  // namespace

Fence fence_around(const Flight& flight, std::span<const Zone> zones, const Monitor& monitor) {
  Fence fence;
  for (const Zone& zone : zones) {
    monitor.check();
    const std::size_t before = fence.shapes.size();
    for (std::size_t ring = 0; ring < zone.rings.size() && fence.shapes.size() == before; ++ring) {
      Zone shape = shape_of(zone, ring);
      const bool has_area = shape.radius_m > 0 || shape.rings[0].size() >= 3;
      if (has_area && respects(flight, shape)) fence.shapes.push_back(std::move(shape));
    }
    if (fence.shapes.size() == before) fence.left_out.push_back(&zone);
  }
  return fence;
}

}  // namespace prm
