#include "kernels/trajectory/polyline.hpp"

#include <algorithm>

namespace prm {
namespace {

/// A move is worth its collision tests only if it gains kLeastGain cells, and kLeastShare of the
/// length of its two segments.
constexpr double kLeastGain = 0.02;
constexpr double kLeastShare = 1e-3;
constexpr int kRounds = 2;
/// The share of a shortcut that can_skip() tests first, on each side of the turn.
constexpr double kNearTurn = 0.05;

/// Whether the segment from `a` to `b` is legal. The piece beside the turn is tested first, since
/// the obstacle is likely to be there, and a short piece is much quicker to test.
bool can_skip(Vec a, Vec turn, Vec b, const FreeSpace& space) {
  const Vec beside = nearest_on_segment(turn, a, b);
  return space.is_legal(between(beside, a, kNearTurn), between(beside, b, kNearTurn)) &&
         space.is_legal(a, b);
}

/// Where the way from `a` to `b` is shortest, on the line through `turn` along an axis.
Vec best_along(int axis, Vec a, Vec turn, Vec b) {
  const auto distance_from_line = [&](Vec p) {
    p[axis] = turn[axis];
    return norm(p - turn);
  };
  const double before = distance_from_line(a);
  const double both = before + distance_from_line(b);
  if (both > 0) turn[axis] = a[axis] + (b[axis] - a[axis]) * before / both;
  return turn;
}

/// Moves the turn towards `target`, by all of the way, or half, or a quarter, and so on.
bool advance(Vec a, Vec& turn, Vec b, Vec target, const FreeSpace& space) {
  const double length = norm(turn - a) + norm(b - turn);
  const double worthwhile = length - std::max(kLeastGain * space.finest_m(), kLeastShare * length);
  for (; norm(target - a) + norm(b - target) < worthwhile; target = between(turn, target, 0.5)) {
    if (space.is_legal(target) && space.is_legal(a, target) && space.is_legal(target, b)) {
      turn = target;
      return true;
    }
  }
  return false;
}

}  // namespace

Vec nearest_on_segment(Vec p, Vec a, Vec b) {
  const double squared = dot(b - a, b - a);
  return between(a, b, squared > 0 ? std::clamp(dot(p - a, b - a) / squared, 0.0, 1.0) : 0);
}

Vec level_normal(Vec way) {
  return way.x == 0 && way.y == 0 ? Vec{1, 0, 0} : unit(Vec{-way.y, way.x, 0});
}

double length_of(std::span<const Vec> line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += norm(line[i] - line[i - 1]);
  return length;
}

double length_of(std::span<const Point> points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += distance(points[i - 1], points[i]);
  return length;
}

Polyline without_needless_turns(const Polyline& line, const FreeSpace& space) {
  Polyline kept;
  for (const Vec next : line) {
    while (kept.size() > 1 &&
           (kept.back() == next || can_skip(kept.end()[-2], kept.back(), next, space))) {
      kept.pop_back();
    }
    kept.push_back(next);
  }
  return kept;
}

Polyline simplified(const Polyline& line, const FreeSpace& space, double tolerance_m) {
  Polyline kept{line.front()};
  std::vector<std::size_t> ends{line.size() - 1};
  for (std::size_t from = 0; from + 1 < line.size();) {
    const std::size_t to = ends.back();
    std::size_t farthest = from + 1;
    double most = 0;
    for (std::size_t i = from + 1; i < to; ++i) {
      const double off = norm(line[i] - nearest_on_segment(line[i], line[from], line[to]));
      if (off > most) most = off, farthest = i;
    }
    if (to == from + 1 || (most <= tolerance_m && space.is_legal(line[from], line[to]))) {
      kept.push_back(line[to]);
      from = to;
      ends.pop_back();
    } else {
      ends.push_back(farthest);
    }
  }
  return kept;
}

Polyline tightened(Polyline line, const FreeSpace& space) {
  line = without_needless_turns(line, space);
  for (int round = 0; round < kRounds; ++round) {
    bool moved = false;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
      for (int axis = 0; axis < (space.is_flat() ? 2 : 3); ++axis) {
        const Vec best = best_along(axis, line[i - 1], line[i], line[i + 1]);
        moved |=
            advance(line[i - 1], line[i], line[i + 1], space.interior().nearest_to(best), space);
      }
    }
    if (!moved) break;
    line = without_needless_turns(line, space);
  }
  return line;
}

}  // namespace prm
