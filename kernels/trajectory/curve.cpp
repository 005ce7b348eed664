#include "kernels/trajectory/curve.hpp"

#include <algorithm>
#include <cmath>

namespace prm {
namespace {

/// In radians, roughly: the most that the direction changes along one step.
constexpr double kMostTurn = 0.1;
/// A corner that is not legal when rounded so much more tightly stays a corner.
constexpr int kMostTightenings = 16;
/// Keeps a step within its limit when it is rounded into the world.
constexpr double kStepSpare = 1e-6;

/// Appends the parabola from `a` to `b` whose tangents meet at `corner`, without `a`.
void add_parabola(Vec a, Vec corner, Vec b, double step_m, Polyline& points) {
  const double in = norm(corner - a);
  const double out = norm(b - corner);
  const double turn = norm(unit(b - corner) - unit(corner - a));
  // The parameter runs fastest along the longer leg.
  const auto steps = static_cast<std::int64_t>(
      std::ceil(std::max(2 * std::max(in, out) / step_m, turn / kMostTurn)));
  for (std::int64_t i = 1; i < steps; ++i) {
    const double t = static_cast<double>(i) / steps;
    points.push_back(between(between(a, corner, t), between(corner, b, t), t));
  }
  points.push_back(b);
}

void add_straight(Vec a, Vec b, double step_m, Polyline& points) {
  if (a == b) return;
  const auto steps = static_cast<std::int64_t>(std::ceil(norm(b - a) / step_m));
  for (std::int64_t i = 1; i < steps; ++i) points.push_back(between(a, b, 1.0 * i / steps));
  points.push_back(b);
}

/// Leaves out points for as long as the steps stay short, nearly straight and legal.
Polyline thinned(const Polyline& points, const FreeSpace& space, double step_m) {
  Polyline kept{points.front()};
  for (std::size_t from = 0, to = 1; to < points.size(); from = to++) {
    const Vec setting_out = unit(points[to] - points[from]);
    while (to + 1 < points.size() && norm(points[to + 1] - points[from]) <= step_m &&
           norm(unit(points[to + 1] - points[to]) - setting_out) <= kMostTurn / 2) {
      ++to;
    }
    while (to > from + 1 && !space.is_legal(points[from], points[to])) --to;
    kept.push_back(points[to]);
  }
  return kept;
}

}  // namespace

Polyline as_curve(const Polyline& line, const FreeSpace& space, double step_m) {
  if (line.size() < 2) return line;
  step_m *= 1 - kStepSpare;
  Polyline points{line.front()};
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    const std::size_t count = points.size();
    const Vec corner = line[i];
    // At their widest the parabolas meet halfway along each segment, as a quadratic B-spline.
    Vec a = between(line[i - 1], corner, 0.5);
    Vec b = between(corner, line[i + 1], 0.5);
    for (int halvings = 0;; ++halvings) {
      if (halvings == kMostTightenings) {
        add_straight(points.back(), corner, step_m, points);
        break;
      }
      add_straight(points.back(), a, step_m, points);
      const std::size_t first = points.size() - 1;
      add_parabola(a, corner, b, step_m, points);
      // The parabola lies within half the corner's height of its chord.
      const double bulge = norm(corner - between(a, b, 0.5)) / 2;
      if (space.is_legal(a, b, bulge) || space.is_legal(std::span(points).subspan(first))) break;
      points.resize(count);
      a = between(corner, a, 0.5);
      b = between(corner, b, 0.5);
    }
  }
  add_straight(points.back(), line.back(), step_m, points);
  return thinned(points, space, step_m);
}

}  // namespace prm
