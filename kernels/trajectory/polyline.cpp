#include "kernels/trajectory/polyline.hpp"

#include <algorithm>

namespace prm {
namespace {

/// In cells: a move that shortens the line by less is not worth its tests.
constexpr double kLeastGain = 0.02;
constexpr int kRounds = 2;

double distance_to_segment(Vec p, Vec a, Vec b) {
  const double squared = dot(b - a, b - a);
  const double share = squared > 0 ? std::clamp(dot(p - a, b - a) / squared, 0.0, 1.0) : 0;
  return norm(p - between(a, b, share));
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
  const double worthwhile = norm(turn - a) + norm(b - turn) - kLeastGain * space.finest_m();
  for (; norm(target - a) + norm(b - target) < worthwhile; target = between(turn, target, 0.5)) {
    if (space.is_legal(target) && space.is_legal(a, target) && space.is_legal(target, b)) {
      turn = target;
      return true;
    }
  }
  return false;
}

}  // namespace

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
    while (kept.size() > 1 && (kept.back() == next || space.is_legal(kept.end()[-2], next))) {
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
      const double off = distance_to_segment(line[i], line[from], line[to]);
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
