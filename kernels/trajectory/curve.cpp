#include "kernels/trajectory/curve.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

/// In radians, roughly: the most that the direction changes along one step.
constexpr double kMostTurn = 0.1;
/// How often a corner's curve is halved in size to make it legal, before the corner is left sharp.
constexpr int kMostTightenings = 16;
/// Keeps a step within its limit when it is rounded into the world.
constexpr double kStepSpare = 1e-6;
/// The most times that a parabola is split. A limit is needed because one that doubles back has a
/// corner at any scale.
constexpr int kMostSplits = 12;
/// How far the bend to a joint may reach, in radii with their spare room, or else in cells.
constexpr double kJointRadii = 4;
constexpr double kJointCells = 16;
/// A bend may lose this share of the radius with its spare room, and still count as losing none.
constexpr double kRoomTolerance = 0.01;

void add_straight(Vec a, Vec b, double step_m, Polyline& points) {
  if (a == b) return;
  const auto steps = static_cast<std::int64_t>(std::ceil(norm(b - a) / step_m * (1 + kStepSpare)));
  for (std::int64_t i = 1; i < steps; ++i) points.push_back(between(a, b, 1.0 * i / steps));
  points.push_back(b);
}

/// Appends the parabola from `a` to `b` whose tangents meet at `corner`, without `a`.
void add_parabola(Vec a, Vec corner, Vec b, double step_m, Polyline& points, int halvings = 0) {
  if (a != corner && corner != b && halvings < kMostSplits &&
      norm(unit(b - corner) - unit(corner - a)) > kMostTurn) {
    const Vec in = between(a, corner, 0.5);
    const Vec out = between(corner, b, 0.5);
    add_parabola(a, in, between(in, out, 0.5), step_m, points, halvings + 1);
    add_parabola(between(in, out, 0.5), out, b, step_m, points, halvings + 1);
    return;
  }
  if (a == b) return;
  // The parameter runs fastest along the longer leg.
  const double longest = 2 * std::max(norm(corner - a), norm(b - corner));
  const auto steps = static_cast<std::int64_t>(std::ceil(longest / step_m * (1 + kStepSpare)));
  for (std::int64_t i = 1; i < steps; ++i) {
    const double t = static_cast<double>(i) / steps;
    points.push_back(between(between(a, corner, t), between(corner, b, t), t));
  }
  points.push_back(b);
}

/// The two parabolas from `a` to `b` that meet halfway between their corners. Returns the index
/// of that point.
std::size_t add_bend(Vec a, Vec first, Vec second, Vec b, double step_m, Polyline& points) {
  add_parabola(a, first, between(first, second, 0.5), step_m, points);
  const std::size_t middle = points.size() - 1;
  add_parabola(between(first, second, 0.5), second, b, step_m, points);
  return middle;
}

/// Rounds each corner between the two places on its segments that `widest(before, corner, after)`
/// gives, or nearer to it if that is not legal.
template <class Widest>
RoundedLine rounded(const Polyline& line, const FreeSpace& space, double step_m, Widest widest) {
  Polyline points{line.front()};
  std::vector<std::size_t> segments;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    const std::size_t count = points.size();
    const Vec corner = line[i];
    auto [a, b] = widest(line[i - 1], corner, line[i + 1]);
    for (int tightenings = 1;; ++tightenings) {
      if (tightenings > kMostTightenings) a = b = corner;
      // Two curves that meet do so only to within rounding.
      if (norm(a - points.back()) > kStepSpare * space.finest_m())
        add_straight(points.back(), a, step_m, points);
      const std::size_t first = points.size() - 1;
      const std::size_t apex =
          add_bend(a, between(a, corner, 0.5), between(corner, b, 0.5), b, step_m, points);
      // The parabola lies within half the corner's height of its chord.
      const double bulge = norm(corner - between(a, b, 0.5)) / 2;
      if (a == b || space.is_legal(a, b, bulge) ||
          space.is_legal(std::span(points).subspan(first))) {
        segments.resize(apex, i - 1);
        break;
      }
      points.resize(count);
      a = between(corner, a, 0.5);
      b = between(corner, b, 0.5);
    }
  }
  add_straight(points.back(), line.back(), step_m, points);
  if (points.size() == 1) points.push_back(line.back());
  segments.resize(points.size() - 1, line.size() - 2);
  return {std::move(points), std::move(segments)};
}

/// Leaves out points for as long as the steps stay short, nearly straight and legal.
Polyline thinned(const Polyline& points, const FreeSpace& space, double step_m) {
  Polyline kept{points.front()};
  for (std::size_t from = 0, to = 1; to < points.size(); from = to++) {
    const Vec setting_out = unit(points[to] - points[from]);
    while (to + 1 < points.size() &&
           norm(points[to + 1] - points[from]) * (1 + kStepSpare) <= step_m &&
           norm(unit(points[to + 1] - points[to]) - setting_out) <= kMostTurn / 2) {
      ++to;
    }
    while (to > from + 1 && !space.is_legal(points[from], points[to])) --to;
    kept.push_back(points[to]);
  }
  return kept;
}

/// Makes a curve arrive in this direction, by as wide a bend as keeps its room in `wide`.
void bend_end(Polyline& curve, Vec direction, const FreeSpace& space, const FreeSpace& wide,
              double step_m) {
  const Vec end = curve.back();
  double reach = std::min(length_of(curve) / 2,
                          std::max(kJointRadii * wide.radius_m(), kJointCells * space.finest_m()));
  for (int tightenings = 0; tightenings < kMostTightenings; ++tightenings, reach /= 2) {
    std::size_t kept = curve.size() - 1;
    double left = reach;
    for (; norm(curve[kept] - curve[kept - 1]) <= left; --kept)
      left -= norm(curve[kept] - curve[kept - 1]);
    const Vec way = unit(curve[kept] - curve[kept - 1]);
    const Vec from = curve[kept] - left * way;
    Polyline bend{curve[kept - 1], from};
    add_bend(from, space.interior().nearest_to(from + reach / 4 * way),
             space.interior().nearest_to(end - reach / 4 * direction), end, step_m, bend);
    const double room = wide.share_of_radius(std::span(curve).subspan(kept - 1));
    if (space.is_legal(bend) && wide.share_of_radius(bend) >= room - kRoomTolerance) {
      bend = thinned(bend, space, step_m);
      curve.resize(kept - 1);
      curve.insert(curve.end(), bend.begin(), bend.end());
      return;
    }
  }
}

}  // namespace

Polyline as_curve(const Polyline& line, const FreeSpace& space, double step_m) {
  if (line.size() < 2) return line;
  // At their widest the parabolas meet halfway along each segment, as a quadratic B-spline.
  const auto halfway = [](Vec before, Vec corner, Vec after) {
    return std::pair{between(before, corner, 0.5), between(corner, after, 0.5)};
  };
  return thinned(rounded(line, space, step_m, halfway).points, space, step_m);
}

RoundedLine with_round_corners(const Polyline& line, const FreeSpace& space, double step_m,
                               double near_m) {
  return rounded(line, space, step_m, [near_m](Vec before, Vec corner, Vec after) {
    const Vec in = unit(corner - before);
    const Vec out = unit(after - corner);
    // A parabola with equal legs passes its corner at a quarter of leg times turn.
    const double turn = norm(out - in);
    double leg = std::min(norm(corner - before), norm(after - corner)) / 2;
    if (leg * turn > 4 * near_m) leg = 4 * near_m / turn;
    return std::pair{corner - leg * in, corner + leg * out};
  });
}

void round_joint(Polyline& before, Polyline& after, const FreeSpace& space, double step_m,
                 double spare_m) {
  const Vec in = unit(before.back() - before.end()[-2]);
  const Vec out = unit(after[1] - after.front());
  if (norm(out - in) <= kMostTurn / 2) return;
  // A route that doubles back makes a loop to one side.
  const Vec direction = norm(in + out) > kMostTurn ? unit(in + out) : level_normal(in);
  const FreeSpace wide = space.widened(spare_m);
  bend_end(before, direction, space, wide, step_m);
  std::ranges::reverse(after);
  bend_end(after, -1 * direction, space, wide, step_m);
  std::ranges::reverse(after);
}

}  // namespace prm
