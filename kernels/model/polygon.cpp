#include "kernels/model/polygon.hpp"

#include <algorithm>
#include <cmath>

namespace prm {
namespace {

bool lies_on(Point a, Point b, Point c) {
  return leftness(a, b, c) == 0 && (c.x - a.x) * (c.x - b.x) + (c.y - a.y) * (c.y - b.y) <= 0;
}

bool sides_cross(Point a, Point b, Point c, Point d) {
  return leftness(a, b, c) * leftness(a, b, d) < 0 && leftness(c, d, a) * leftness(c, d, b) < 0;
}

}  // namespace

double leftness(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double twice_the_area(std::span<const Point> polygon) {
  double sum = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    sum += leftness({}, polygon[i], polygon[(i + 1) % polygon.size()]);
  return sum;
}

bool is_simple_polygon(std::span<const Point> polygon) {
  const std::size_t count = polygon.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Point a = polygon[i];
    const Point b = polygon[(i + 1) % count];
    for (std::size_t j = 0; j < count; ++j) {
      const bool is_own_corner = j == i || j == (i + 1) % count;
      if (!is_own_corner && lies_on(a, b, polygon[j])) return false;
      if (sides_cross(a, b, polygon[j], polygon[(j + 1) % count])) return false;
    }
  }
  const double area = twice_the_area(polygon);
  return area != 0 && std::isfinite(area);
}

bool encloses(std::span<const Point> polygon, Point point) {
  bool is_inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i];
    const Point b = polygon[(i + 1) % polygon.size()];
    if ((a.y > point.y) != (b.y > point.y)) is_inside ^= (leftness(a, b, point) > 0) == (b.y > a.y);
  }
  return is_inside;
}

}  // namespace prm
