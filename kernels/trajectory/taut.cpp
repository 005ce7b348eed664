#include "kernels/trajectory/taut.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/trajectory/funnel.hpp"
#include "kernels/trajectory/polyline.hpp"

// A taut line bends only round the obstacles' convex corners. Each grows into a disc of the robot's
// radius, and the line is their common tangents. Which corners hold it, and on which side, shows at
// its turns if it is nearly taut already. Otherwise it is first pulled tight as a thread.

namespace prm {
namespace {

// These four are in cells.
/// A corner is taken to lie this far inside its obstacle, so that it has a side even if the line
/// touches it.
constexpr double kNudge = 1e-7;
/// Kept beyond the radius where there is room, so that a route stays legal when it is rounded.
constexpr double kSpare = 1e-4;
/// An arc gets no more pieces once they would gain less than this.
constexpr double kLeastArcGain = 0.05;
/// A corner may hold a turn of a line that is not quite taut from this far beyond the radius.
constexpr double kSlack = 2;

/// The cosine of the widest arc that one turn of the line replaces, which is about 45 degrees.
constexpr double kWidestCosine = 0.7;
constexpr int kHalvingsForAngle = 2;
/// How often an arc may be halved where a gap is tight.
constexpr int kMostHalvings = 8;

Vec left_of(Vec way) {
  return {-way.y, way.x, 0};
}

struct Tangent {
  Vec from;
  Vec way;  ///< Of length 1.
  double length;
};

/// What tells the side of a corner that comes to hold the line.
enum class Guide { kTangents, kThread };

class Discs {
 public:
  Discs(const FreeSpace& space, const Corners& corners, double radius, Guide guide)
      : space_(space),
        corners_(corners),
        cell_(space.cell_m()),
        finest_(space.finest_m()),
        radius_(radius),
        guide_(guide) {}

  /// The line's ends, and for each turn the nearest corner on its inner side, if one is close.
  std::vector<Peg> at_turns(const Polyline& line) const {
    std::vector<Peg> pegs{{{line.front().x, line.front().y}}};
    const double reach = radius_ + kSlack * std::max(cell_.x, cell_.y);
    for (std::size_t i = 2; i + 2 < line.size(); ++i) {
      const Vec at{line[i].x, line[i].y};
      const Vec in = line[i] - line[i - 1];
      const int side = turn(in, line[i + 1] - line[i]) > 0 ? 1 : -1;
      double least = reach * reach;
      Peg nearest = pegs.back();
      corners_.for_each_near(at / cell_, at / cell_, Vec{reach, reach} / cell_,
                             [&](Corners::Corner corner) {
                               const Vec place{cell_.x * corner.x, cell_.y * corner.y};
                               const double squared = dot(place - at, place - at);
                               if (squared < least && side * turn(in, place - at) > 0)
                                 least = squared, nearest = {place, side};
                             });
      if (nearest.at != pegs.back().at) pegs.push_back(nearest);
    }
    pegs.push_back({{line.back().x, line.back().y}});
    return pegs;
  }

  /// Adds the discs that a tangent cuts, and drops those that the line lifts off. None if two leave
  /// no room between them, or rounding keeps the line from coming to rest.
  std::optional<std::vector<Peg>> widen(const std::vector<Peg>& pegs) const {
    std::vector<Peg> done{pegs.front()};
    std::vector<Peg> ahead(pegs.rbegin(), pegs.rend() - 1);
    for (std::size_t steps_left = 200 + 32 * pegs.size(); !ahead.empty(); --steps_left) {
      if (steps_left == 0) return std::nullopt;
      const Peg last = done.back();
      const Tangent out = tangent(last, ahead.back());
      const Vec apart = ahead.back().at - last.at;
      if (last.side * ahead.back().side < 0 && norm(apart) < 2 * radius_ * (1 - Ball::kTolerance))
        return std::nullopt;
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
    for (const int halvings : {kHalvingsForAngle, kMostHalvings}) {
      Polyline line{start};
      Vec in = tangent(pegs[0], pegs[1]).way;
      std::size_t i = 1;
      for (; i + 1 < pegs.size(); ++i) {
        const Vec out = tangent(pegs[i], pegs[i + 1]).way;
        if (!add_arc(pegs[i], std::exchange(in, out), out, halvings, halvings == kMostHalvings,
                     line))
          break;
      }
      if (i + 1 < pegs.size() || !space_.is_legal(line.back(), goal)) continue;
      line.push_back(goal);
      return line;
    }
    return std::nullopt;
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
      const int side =
          (guide_ == Guide::kThread ? turn(b.at - a.at, inside - a.at) : beside) > 0 ? 1 : -1;
      if (side * beside < least) least = side * beside, deepest = Peg{at, side};
    };
    corners_.for_each_near(leg.from / cell_, (leg.from + leg.length * leg.way) / cell_,
                           Vec{radius_, radius_} / cell_, weigh);
    return deepest;
  }

  /// Goes round the peg's disc from one direction to another, by the point where their tangents
  /// meet, or else in two halves. Looking ahead spares the next piece a corner that it cannot
  /// leave.
  bool add_arc(const Peg& peg, Vec in, Vec out, int halvings, bool looks_ahead,
               Polyline& line) const {
    const double cosine = dot(in, out);
    if (cosine > kWidestCosine || (cosine > -0.5 && radius_ < kLeastArcGain * finest_)) {
      const Vec outwards = (-peg.side * radius_ / (1 + cosine)) * left_of(in + out);
      const Vec corner = peg.at + outwards + Vec{0, 0, cell_.z / 2};
      const Vec back_on_disc = corner - dot(outwards, out) * out;
      if (space_.interior().distance_squared(corner) == 0 && space_.is_legal(line.back(), corner) &&
          (!looks_ahead || space_.is_legal(corner, back_on_disc))) {
        line.push_back(corner);
        return true;
      }
    }
    const Vec middle = unit(in + out);
    return halvings > 0 && add_arc(peg, in, middle, halvings - 1, looks_ahead, line) &&
           add_arc(peg, middle, out, halvings - 1, looks_ahead, line);
  }

  const FreeSpace& space_;
  const Corners& corners_;
  Vec cell_;
  double finest_;
  double radius_;
  Guide guide_;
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
  const auto round_discs = [&](Guide guide, const auto& first_pegs) -> std::optional<Polyline> {
    for (const double spare : {kSpare * space.finest_m(), 0.0}) {
      const Discs discs(space, corners, space.radius_m() + spare, guide);
      const auto held = discs.widen(first_pegs(discs));
      if (!held) continue;
      if (auto taut = discs.trace(*held, line.front(), line.back())) return taut;
    }
    return std::nullopt;
  };
  if (space.radius_m() > 0) {
    auto taut =
        round_discs(Guide::kTangents, [&](const Discs& discs) { return discs.at_turns(line); });
    if (taut && length_of(*taut) < length_of(line) + kSlack * space.finest_m()) return taut;
  }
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
  return round_discs(Guide::kThread, [&](const Discs& /*discs*/) { return pegs; });
}

}  // namespace prm
