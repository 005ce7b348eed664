#include "io/render/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/render/palette.hpp"

namespace prm::symbols {
namespace {

constexpr double kSwatch = 13;
constexpr double kLineSample = 28;
constexpr double kDash = 4;
constexpr double kShortestForArrow = 45;
/// Past the middle, so that the arrows of a way there and back lie apart.
constexpr double kArrowAt = 0.65;

void arrowhead(Canvas& canvas, Spot from, Spot to, double unit, Colour colour) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  if (length == 0) return;
  const Spot step{(to.x - from.x) / length * unit, (to.y - from.y) / length * unit};
  const auto at = [&](double ahead, double aside) {
    return Spot{std::lerp(from.x, to.x, kArrowAt) + ahead * step.x - aside * step.y,
                std::lerp(from.y, to.y, kArrowAt) + ahead * step.y + aside * step.x};
  };
  canvas.polygon(std::array{at(9, 0), at(-6, 6), at(-3, 0), at(-6, -6)}, colour);
}

void swatch(Canvas& canvas, Spot left, double width, Colour colour, double unit) {
  const double half = kSwatch * unit / 2;
  canvas.rectangle({left.x, left.y - half}, {left.x + width, left.y + half}, colour);
}

}  // namespace

void edge(Canvas& canvas, Spot from, Spot to, double unit, double crowding) {
  canvas.line(std::array{from, to}, 0.8 * unit * crowding, palette::kEdge, 0.7);
}

void one_way(Canvas& canvas, Spot from, Spot to, double unit, double crowding) {
  arrowhead(canvas, from, to, 0.35 * unit * crowding, palette::kNode);
}

void closed_edge(Canvas& canvas, Spot from, Spot to, double unit, double crowding) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const int pieces = 2 * static_cast<int>(length / (2 * kDash * unit)) + 1;
  const auto at = [&](double piece) {
    return Spot{std::lerp(from.x, to.x, piece / pieces), std::lerp(from.y, to.y, piece / pieces)};
  };
  for (int piece = 0; piece < pieces; piece += 2)
    canvas.line(std::array{at(piece), at(piece + 1)}, 0.8 * unit * crowding, palette::kUnreached);
}

void node(Canvas& canvas, Spot at, double unit, double crowding) {
  canvas.disc(at, 1.7 * unit * crowding, palette::kNode);
}

void route(Canvas& canvas, std::span<const Spot> spots, double unit) {
  canvas.line(spots, 3 * unit, palette::kRoute);
  std::size_t longest = 1;
  const auto length = [&](std::size_t k) {
    return std::hypot(spots[k].x - spots[k - 1].x, spots[k].y - spots[k - 1].y);
  };
  for (std::size_t k = 2; k < spots.size(); ++k) {
    if (length(k) > length(longest)) longest = k;
  }
  if (spots.size() > 1 && length(longest) >= kShortestForArrow * unit)
    arrowhead(canvas, spots[longest - 1], spots[longest], unit, palette::kRoute);
}

void faint_route(Canvas& canvas, std::span<const Spot> spots, double unit) {
  canvas.line(spots, unit, palette::kRoute, 0.4);
}

void marker(Canvas& canvas, Spot at, Colour colour, double unit) {
  canvas.disc(at, 7 * unit, palette::kPaper);
  canvas.disc(at, 5.5 * unit, colour);
}

void leader(Canvas& canvas, Spot place, Spot disc, double unit) {
  canvas.line(std::array{place, disc}, 1.5 * unit, palette::kInk);
  canvas.disc(place, 2.5 * unit, palette::kInk);
}

void waypoint(Canvas& canvas, Spot at, int number, bool reached, double unit) {
  const std::string label = std::to_string(number);
  canvas.disc(at, kWaypointRadius * unit, palette::kPaper);
  canvas.disc(at, 12 * unit, reached ? palette::kRoute : palette::kUnreached);
  const double height = std::min(11.0, 18 / Canvas::text_width(label, 1));
  canvas.text(label, at, 0.5, height * unit, palette::kPaper);
}

LegendEntry area_entry(std::string label, Colour colour) {
  return {std::move(label), kSwatch, [colour](Canvas& canvas, Spot left, double unit) {
            swatch(canvas, left, kSwatch * unit, colour, unit);
          }};
}

LegendEntry heights_entry(double lowest_m, double highest_m) {
  constexpr int kSteps = 50;
  const auto tidy = [](double metres) { return std::round(metres * 1000) / 1000 + 0.0; };
  return {fmt::format("obstacle top, {:g} to {:g} m", tidy(lowest_m), tidy(highest_m)), kSteps,
          [](Canvas& canvas, Spot left, double unit) {
            // Each step covers the rest of the bar, so no seam shows.
            for (int step = 0; step < kSteps; ++step) {
              swatch(canvas, {left.x + step * unit, left.y}, (kSteps - step) * unit,
                     palette::obstacle_at(step / (kSteps - 1.0)), unit);
            }
          }};
}

LegendEntry speeds_entry(float lowest_percent, float highest_percent) {
  const std::string from =
      lowest_percent == highest_percent ? "" : fmt::format("{:g} to ", lowest_percent);
  return {fmt::format("speed limit, {}{:g}%", from, highest_percent), 2 * kSwatch,
          [=](Canvas& canvas, Spot left, double unit) {
            swatch(canvas, left, 2 * kSwatch * unit,
                   palette::in_speed_zone(palette::kPaper, highest_percent), unit);
            swatch(canvas, left, kSwatch * unit,
                   palette::in_speed_zone(palette::kPaper, lowest_percent), unit);
          }};
}

LegendEntry one_way_entry(std::string label) {
  return {std::move(label), kLineSample, [](Canvas& canvas, Spot left, double unit) {
            const Spot right{left.x + kLineSample * unit, left.y};
            edge(canvas, left, right, unit, 2);
            one_way(canvas, left, right, unit, 2);
          }};
}

LegendEntry closed_entry(std::string label) {
  return {std::move(label), kLineSample, [](Canvas& canvas, Spot left, double unit) {
            closed_edge(canvas, left, {left.x + kLineSample * unit, left.y}, unit, 2);
          }};
}

LegendEntry roadmap_entry(std::string label) {
  return {std::move(label), kLineSample, [](Canvas& canvas, Spot left, double unit) {
            const Spot right{left.x + kLineSample * unit, left.y};
            edge(canvas, left, right, 1.3 * unit);
            for (const Spot end : {left, right}) node(canvas, end, 1.3 * unit);
          }};
}

LegendEntry route_entry(std::string label) {
  return {std::move(label), kLineSample, [](Canvas& canvas, Spot left, double unit) {
            route(canvas, std::array{left, Spot{left.x + kLineSample * unit, left.y}}, unit);
          }};
}

LegendEntry marker_entry(std::string label, Colour colour) {
  return {std::move(label), kSwatch, [colour](Canvas& canvas, Spot left, double unit) {
            marker(canvas, {left.x + kSwatch * unit / 2, left.y}, colour, unit);
          }};
}

}  // namespace prm::symbols
