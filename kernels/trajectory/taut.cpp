#include "kernels/trajectory/taut.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/trajectory/funnel.hpp"

// A taut line bends only round the obstacles' convex corners. It is first pulled tight as a thread
// without width, which settles each corner's side. Then each corner grows into a disc of the
// robot's radius, and the line becomes their common tangents.

namespace prm {
namespace {

// These three are in cells.
/// A corner counts as so far inside its obstacle, which gives a side to one that a line touches.
constexpr double kNudge = 1e-7;
/// Kept beyond the radius where there is room, so that a route stays legal when it is rounded.
constexpr double kSpare = 1e-4;
/// An arc gets no more pieces once they would gain so little.
constexpr double kLeastGain = 0.05;

/// Of the widest angle that one corner stands for: 45 degrees.
constexpr double kWidestCosine = 0.7;
constexpr int kMostHalvings = 8;

Vec left_of(Vec way) {
  return {-way.y, way.x, 0};
}

struct Tangent {
  Vec from;
  Vec way;  ///< Of length 1.
  double length;
};

class Discs {
 public:
  Discs(const FreeSpace& space, const Corners& corners, double radius)
      : space_(space),
        corners_(corners),
        cell_(space.cell_m()),
        finest_(space.finest_m()),
        radius_(radius) {}

  /// Adds the discs that a tangent cuts, and drops those that the line lifts off. None if rounding
  /// keeps it from coming to rest.
  std::optional<std::vector<Peg>> widen(const std::vector<Peg>& pegs) const {
    std::vector<Peg> done{pegs.front()};
    std::vector<Peg> ahead(pegs.rbegin(), pegs.rend() - 1);
    for (std::size_t steps_left = 200 + 32 * pegs.size(); !ahead.empty(); --steps_left) {
      if (steps_left == 0) return std::nullopt;
      const Peg last = done.back();
      const Tangent out = tangent(last, ahead.back());
      if (const std::optional<Peg> cut = deepest_cut(last, ahead.back(), out)) {
        ahead.push_back(*cut);
      } else if (done.size() > 1 &&
                 turn(tangent(done.end()[-2], last).way, out.way) * last.side <= 0) {
        done.pop_back();
      } else {
        done.push_back(ahead.back());
        ahead.pop_back();
      }
    }
    return done;
  }

  /// The tangents, joined by polygons round the discs. Every piece is checked.
  std::optional<Polyline> trace(const std::vector<Peg>& pegs, Vec start, Vec goal) const {
    Polyline line{start};
    for (std::size_t i = 1; i + 1 < pegs.size(); ++i) {
      const Vec in = tangent(pegs[i - 1], pegs[i]).way;
      const Vec out = tangent(pegs[i], pegs[i + 1]).way;
      if (!add_arc(pegs[i], in, out, kMostHalvings, line)) return std::nullopt;
    }
    if (!space_.is_legal(line.back(), goal)) return std::nullopt;
    line.push_back(goal);
    return line;
  }

 private:
  Tangent tangent(const Peg& a, const Peg& b) const {
    const Vec apart = b.at - a.at;
    const double shift = (b.side - a.side) * radius_;
    const double length = sqrt(std::max(dot(apart, apart) - shift * shift, 0.0));
    const Vec way = unit(length * apart - shift * left_of(apart));
    return {a.at - (a.side * radius_) * left_of(way), way, length};
  }

  /// The corner whose disc reaches farthest over the tangent from one peg to the next.
  std::optional<Peg> deepest_cut(const Peg& a, const Peg& b, const Tangent& leg) const {
    double least = (radius_ + space_.radius_m() * (1 - Ball::kTolerance)) / 2;
    std::optional<Peg> deepest;
    const auto weigh = [&](Corners::Corner corner) {
      const Vec at{cell_.x * corner.x, cell_.y * corner.y};
      const double beside = turn(leg.way, at - leg.from);
      if (fabs(beside) >= radius_) return;
      const double along = dot(at - leg.from, leg.way);
      if (along <= 0 || along >= leg.length || at == a.at || at == b.at) return;
      const Vec inside = at - (kNudge * finest_) * Vec{1.0 * corner.out_x, 1.0 * corner.out_y};
      const int side = turn(b.at - a.at, inside - a.at) > 0 ? 1 : -1;
      if (side * beside < least) least = side * beside, deepest = Peg{at, side};
    };
    corners_.for_each_near(leg.from / cell_, (leg.from + leg.length * leg.way) / cell_,
                           Vec{radius_, radius_} / cell_, weigh);
    return deepest;
  }

  /// Goes round the peg's disc from one direction to another, by the point where their tangents
  /// meet, or else in two halves.
  bool add_arc(const Peg& peg, Vec in, Vec out, int halvings, Polyline& line) const {
    const double cosine = dot(in, out);
    if (cosine > kWidestCosine || (cosine > -0.5 && radius_ < kLeastGain * finest_)) {
      const Vec outwards = (-peg.side * radius_ / (1 + cosine)) * left_of(in + out);
      const Vec corner = peg.at + outwards + Vec{0, 0, cell_.z / 2};
      const Vec back_on_disc = corner - dot(outwards, out) * out;
      if (space_.interior().distance_squared(corner) == 0 && space_.is_legal(line.back(), corner) &&
          space_.is_legal(corner, back_on_disc)) {
        line.push_back(corner);
        return true;
      }
    }
    const Vec middle = unit(in + out);
    return halvings > 0 && add_arc(peg, in, middle, halvings - 1, line) &&
           add_arc(peg, middle, out, halvings - 1, line);
  }

  const FreeSpace& space_;
  const Corners& corners_;
  Vec cell_;
  double finest_;
  double radius_;
};

/// The thread's turns, between the ends that were asked for. Only the first and the last piece
/// can be too close, where the thread had to move its ends.
std::optional<Polyline> line_for_a_point(const std::vector<Peg>& thread, Vec start, Vec goal,
                                         const FreeSpace& space) {
  const Vec cell = space.cell_m();
  Polyline line;
  line.reserve(thread.size());
  for (const Peg& peg : thread) line.push_back(cell * Vec{peg.at.x, peg.at.y, 0.5});
  const auto moved = [&](Vec from, Vec to) {
    const Vec way = magnitudes(to - from) / cell;
    return way.x + way.y > kThreadGap / 4;
  };
  const bool start_moved = moved(std::exchange(line.front(), start), start);
  const bool goal_moved = moved(std::exchange(line.back(), goal), goal);
  if (start_moved && !space.is_legal(start, line[1])) return std::nullopt;
  if (goal_moved && !space.is_legal(line.end()[-2], goal)) return std::nullopt;
  return line;
}

}  // namespace

std::optional<Polyline> pulled_taut(const Polyline& line, const FreeSpace& space,
                                    const Corners& corners) {
  const Vec cell = space.cell_m();
  Polyline in_cells = line;
  for (Vec& at : in_cells) at = at / cell;
  std::vector<Peg> pegs = pulled_thread(in_cells, space.obstacles().blocked().view());
  if (space.radius_m() == 0) {
    if (auto taut = line_for_a_point(pegs, line.front(), line.back(), space)) return taut;
  }

  for (Peg& peg : pegs) peg.at = cell * Vec{std::round(peg.at.x), std::round(peg.at.y)};
  pegs.front().at = {line.front().x, line.front().y};
  pegs.back().at = {line.back().x, line.back().y};
  for (const double spare : {kSpare * space.finest_m(), 0.0}) {
    const Discs discs(space, corners, space.radius_m() + spare);
    const auto held = discs.widen(pegs);
    if (!held) continue;
    if (auto taut = discs.trace(*held, line.front(), line.back())) return taut;
  }
  return std::nullopt;
}

}  // namespace prm
