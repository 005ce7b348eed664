#include "io/zones/degrees.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/limits.hpp"

namespace prm {
namespace {

/// Widths of a file's widest polygon, in its own unit. Below the first, no zone is in metres; below
/// the second, hardly any; above the third, hardly any is in degrees.
constexpr double kSurelyDegrees = 0.01;
constexpr double kLikelyDegrees = 0.2;
constexpr double kLikelyMetres = 5;

constexpr std::string_view kSayTheUnit =
    R"(add "crs": "map" for metres, or "crs": "OGC:CRS84" for degrees)";

struct Rectangle {
  explicit Rectangle(std::span<const Point> points) {
    for (const Point at : points) {
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
  }

  double width() const { return std::max(high.x - low.x, high.y - low.y); }
  bool is_within(double gap, const Rectangle& other) const {
    return low.x - gap <= other.high.x && other.low.x <= high.x + gap &&
           low.y - gap <= other.high.y && other.low.y <= high.y + gap;
  }

  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
};

/// Infinite if a corner can be no longitude and latitude.
double widest_in_degrees(std::span<const Zone> zones) {
  double widest = 0;
  for (const Zone& zone : zones) {
    const Rectangle box(zone.rings[0]);
    if (!is_on_earth({box.low.y, box.low.x}) || !is_on_earth({box.high.y, box.high.x}))
      return HUGE_VAL;
    widest = std::max(widest, box.width());
  }
  return widest;
}

void refuse_degrees(std::span<const Zone> zones, bool says_degrees, const Map& map,
                    const Monitor& monitor) {
  const double widest = widest_in_degrees(zones);
  const bool is_on_map =
      std::ranges::any_of(zones, [&](const Zone& zone) { return is_near(zone, map, 0); });
  if (widest < (is_on_map && !says_degrees ? kSurelyDegrees : kLikelyDegrees)) {
    throw Error(
        Failure::kInput,
        fmt::format(
            R"(its corners look like longitudes and latitudes, but {}; for metres, add "crs": "map")",
            kPlaceTheMap));
  }
  if (widest < kLikelyDegrees) {
    monitor.warn(
        fmt::format("it is read as metres, so its polygons are at most {:.2g} m wide; "
                    "degrees need --crs or --anchor",
                    widest));
  }
}

/// Around an anchor, metres and degrees are the same small numbers, so the size decides.
bool are_degrees_by_size(std::span<const Zone> zones, const Map& map, const Monitor& monitor) {
  const double widest = widest_in_degrees(zones);
  const Place middle = to_place(middle_of(map), map.georeference);
  const Point here[] = {{middle.lon_deg, middle.lat_deg}};
  const auto could_be_here = [&](const Zone& zone) {
    return Rectangle(zone.rings[0]).is_within(1, Rectangle(here));
  };
  const bool is_degrees = widest < kLikelyDegrees;
  if (!is_degrees && widest < kLikelyMetres && std::ranges::any_of(zones, could_be_here)) {
    throw Error(Failure::kInput,
                fmt::format("its corners could be metres or degrees; {}", kSayTheUnit));
  }
  if (std::isfinite(widest)) {
    monitor.note(fmt::format("it is read as {}; to settle that, {}",
                             is_degrees ? "degrees" : "metres", kSayTheUnit));
  }
  return is_degrees;
}

void check_outlines(std::span<const Zone> zones, const Map& map, const Monitor& monitor) {
  double length_deg = 0;
  for (const Zone& zone : zones) {
    monitor.check();
    to_world(zone.rings[0][0].y, zone.rings[0][0].x, map);  // A wrong place is the likelier fault.
    for (const std::vector<Point>& ring : zone.rings) {
      for (Point from = ring.back(); const Point to : ring) {
        const double side_deg = std::hypot(std::remainder(to.x - from.x, 360), to.y - from.y);
        length_deg += std::fmin(side_deg, 360);
        from = to;
      }
    }
  }
  if (length_deg <= limits::kOutlineDegrees) return;
  throw Error(Failure::kLimit, fmt::format("its outlines are longer in all than the limit of {} "
                                           "degrees; keep only the zones near the map",
                                           limits::kOutlineDegrees));
}

/// Appends the side from `a` up to, but without, `b`.
void trace_side(Point a, Point b, const Map& map, std::vector<Point>& ring) {
  constexpr double kStraightM = 0.05;
  const Point half{std::remainder(a.x + std::remainder(b.x - a.x, 360) / 2, 360), (a.y + b.y) / 2};
  const Point from = to_world(a.y, a.x, map);
  const Point to = to_world(b.y, b.x, map);
  const Point middle = to_world(half.y, half.x, map);
  const double twice_the_area =
      (to.x - from.x) * (middle.y - from.y) - (to.y - from.y) * (middle.x - from.x);
  if (!(std::abs(twice_the_area) > kStraightM * distance(from, to))) return ring.push_back(from);
  trace_side(a, half, map, ring);
  trace_side(half, b, map, ring);
}

}  // namespace

bool are_in_degrees(std::span<const Zone> zones, std::string_view crs, const Map& map,
                    const Monitor& monitor) {
  const std::string name = lower_case(crs);
  const bool says_degrees =
      name.ends_with("crs84") || name.ends_with(":4326") || name.ends_with(":4979");
  if (zones.empty() || name == "map") return false;
  if (!map.georeference) {
    // Drawing programs state some crs whatever the frame, so here it proves nothing.
    refuse_degrees(zones, says_degrees, map, monitor);
    return false;
  }
  if (says_degrees) return true;
  if (name.empty() && map.georeference.anchor) return are_degrees_by_size(zones, map, monitor);
  if (name.empty()) return std::isfinite(widest_in_degrees(zones));  // No easting is so small.
  if (map.georeference.crs && parse_crs(name) == map.georeference.crs) return false;
  throw Error(
      Failure::kInput,
      fmt::format(
          R"(its crs is {}, and the map is placed by {}; save it in WGS 84 degrees, or set "crs": "map" if it is in the map's metres)",
          excerpt(crs), as_flag(map.georeference)));
}

void bring_into_world(std::span<Zone> zones, const Map& map, const Monitor& monitor) {
  check_outlines(zones, map, monitor);
  for (Zone& zone : zones) {
    for (std::vector<Point>& ring : zone.rings) {
      std::vector<Point> traced;
      for (std::size_t i = 0; i < ring.size(); ++i) {
        monitor.check();
        trace_side(ring[i], ring[(i + 1) % ring.size()], map, traced);
      }
      ring = std::move(traced);
    }
    zone.radius_m *= scale_at(zone.rings[0][0], map.georeference);
  }
}

bool is_near(const Zone& zone, const Map& map, double within_m) {
  const auto corner = [&](double x, double y) {
    return map.geometry.to_world({x * map.extent().nx, y * map.extent().ny, 0});
  };
  const Point corners[] = {corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)};
  return Rectangle(zone.rings[0]).is_within(within_m + zone.radius_m, Rectangle(corners));
}

}  // namespace prm
