#include "io/render/footprints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "io/render/palette.hpp"

namespace prm {
namespace {

constexpr double kReversingWidth = 3.2;
/// A faint outline is drawn whenever the body has moved by so much of its reach.
constexpr double kOutlineSpacing = 0.6;

/// How point k is reached: 1 forwards, -1 in reverse, and 0 on the spot. A route from anywhere has
/// only its headings to tell.
int gear_at(const Route& route, std::size_t k) {
  const double ahead =
      (route.points[k].x - route.points[k - 1].x) * std::cos(route.headings_rad[k]) +
      (route.points[k].y - route.points[k - 1].y) * std::sin(route.headings_rad[k]);
  return int{ahead > 1e-7} - int{ahead < -1e-7};
}

}  // namespace

void draw_footprints(Figure& figure, const Route& route, const Vehicle& vehicle) {
  double reach_m = 0;
  for (const Point corner : vehicle.footprint) reach_m = std::max(reach_m, distance({}, corner));
  const double nose_m = std::max(std::ranges::max(vehicle.footprint, {}, &Point::x).x, reach_m / 4);
  const auto draw = [&](std::size_t k, Colour colour, bool is_bold) {
    const auto spot = [&, cos = std::cos(route.headings_rad[k]),
                       sin = std::sin(route.headings_rad[k])](Point own) {
      return figure.spot({route.points[k].x + cos * own.x - sin * own.y,
                          route.points[k].y + sin * own.x + cos * own.y});
    };
    std::vector<Spot> outline{spot(vehicle.footprint.back())};
    for (const Point corner : vehicle.footprint) outline.push_back(spot(corner));
    figure.canvas().line(outline, (is_bold ? 1.8 : 0.8) * figure.unit(), colour,
                         is_bold ? 1 : 0.45);
    const std::array arrow{spot({0.6 * nose_m, 0.2 * nose_m}), spot({nose_m, 0}),
                           spot({0.6 * nose_m, -0.2 * nose_m})};
    if (is_bold) figure.canvas().line(arrow, 1.8 * figure.unit(), colour);
  };
  double moved_m = 0;
  for (std::size_t k = 1; k + 1 < route.points.size(); ++k) {
    const double turn =
        std::remainder(route.headings_rad[k] - route.headings_rad[k - 1], 2 * std::numbers::pi);
    moved_m += distance(route.points[k - 1], route.points[k]) + reach_m * std::abs(turn);
    const bool changes_direction = gear_at(route, k) * gear_at(route, k + 1) < 0;
    if (!changes_direction && moved_m < kOutlineSpacing * reach_m) continue;
    draw(k,
         changes_direction       ? palette::kInk
         : gear_at(route, k) < 0 ? palette::kNode
                                 : palette::kRoute,
         changes_direction);
    moved_m = 0;
  }
  draw(0, palette::kStart, true);
  draw(route.points.size() - 1, palette::kRoute, true);
}

void draw_reversing(Figure& figure, const Route& route) {
  for (std::size_t k = 1; k < route.points.size(); ++k) {
    if (gear_at(route, k) >= 0) continue;
    figure.canvas().line(std::array{figure.spot(route.points[k - 1]), figure.spot(route.points[k])},
                         kReversingWidth * figure.unit(), palette::kNode);
  }
}

LegendEntry reversing_entry() {
  constexpr double kLength = 28;
  return {"in reverse", kLength, [](Canvas& canvas, Spot left, double unit) {
            canvas.line(std::array{left, Spot{left.x + kLength * unit, left.y}},
                        kReversingWidth * unit, palette::kNode);
          }};
}

}  // namespace prm
