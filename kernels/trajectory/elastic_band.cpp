#include "kernels/trajectory/elastic_band.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/trajectory/band_matrix.hpp"
#include "kernels/trajectory/polyline.hpp"

// After Quinlan and Khatib, "Elastic Bands: Connecting Path Planning and Control", 1993. Each round
// strings beads on the line, stands a plane in for each obstacle near a bead, and moves all beads
// sideways at once to where tension, bending and the planes' springs balance. Spacing, springs and
// steps all scale with a bead's room, so a narrow door and an open hall are treated alike.

namespace prm {
namespace {

// These five are in cells.
constexpr double kLeastClearance = 0.5;
constexpr double kLeastSpacing = 0.35;
/// The least spacing beside an end that has less room than kLeastSpacing.
constexpr double kLeastSpacingAtEnds = 0.02;
constexpr double kRoomAtJoints = 0.02;
/// Over about this length a bend is spread, or over the room wanted if that is more.
constexpr double kLeastBend = 4;

/// This factor on the clearance makes up for what the springs yield, and for the chords between the
/// beads.
constexpr double kOverreach = 1.04;
constexpr double kBeadsPerRoom = 3;
constexpr double kSpringStiffness = 400;
/// The bounds on the robot's centre are no walls to keep the middle between, so they do not yield.
constexpr double kBorderStiffness = 1000 * kSpringStiffness;
/// The most room that the band gains for each metre, after a tight end or a narrow passage.
constexpr double kDeparture = 0.5;
/// Two walls form a passage if the cosine between the directions to them is below this.
constexpr double kOpposite = -0.4;
/// As a share of a bead's room: once no bead moves farther, the band is at rest.
constexpr double kAtRest = 0.04;
constexpr int kMostRounds = 16;
/// After this many solutions in one round, no pressed spring is released any more, so that the
/// round ends.
constexpr int kFreeSolutions = 6;

/// The direction and distance from a bead to an obstacle, in the space where the robot is a sphere
/// (see Ball). A wall that was not found has no direction.
struct Wall {
  Vec towards;
  double distance = 0;
};

/// A plane that pushes a bead away while `excess + dot(normal, move)` is negative.
struct Spring {
  int bead;
  Vec normal;
  double excess;
  double stiffness;
  bool pressed;
};

struct Bead {
  Vec at;
  /// The bead's origin on the original line: a segment's index plus a share of that segment.
  double along;
  double room = 0;  ///< The distance to the nearest obstacle, capped at the band's horizon.
  double wanted = 0;
  double spacing = 0;  ///< The distance to the next bead.
  std::array<Vec, 2> sideways{};
  std::array<Wall, 4> walls{};  ///< The nearest first.
};

Vec place_on(const Polyline& line, double along) {
  const std::size_t i = std::min(static_cast<std::size_t>(along), line.size() - 2);
  return between(line[i], line[i + 1], along - i);
}

/// `kWays` is the number of directions that are sideways: 1 on a 2D map, else 2.
template <int kWays>
class Band {
 public:
  Band(const Polyline& line, const FreeSpace& space, double clearance_m)
      : space_(space),
        cell_(space.finest_m()),
        ball_(space.widened(std::max(clearance_m, kLeastClearance * cell_)).ball()),
        wanted_(kOverreach * ball_.radius),
        least_wanted_(kOverreach * space.widened(kLeastClearance * cell_).ball().radius),
        horizon_(std::max(2 * wanted_, kLeastBend * cell_)),
        start_room_(nearest_wall(line.front(), horizon_, {}).distance),
        goal_room_(nearest_wall(line.back(), horizon_, {}).distance) {
    for (const Vec p : line) beads_.push_back({p, static_cast<double>(beads_.size())});
  }

  std::vector<Bead> settle() && {
    for (int round = 0; round < kMostRounds; ++round) {
      restring();
      if (beads_.size() < 3) break;
      forgo_brief_room();
      if (move(balance()) < kAtRest) break;
    }
    return std::move(beads_);
  }

 private:
  using System = BandMatrix<3 * kWays - 1>;

  /// The nearest wall within `reach` that lies in another direction than those known.
  Wall nearest_wall(Vec place, double reach, std::span<const Wall> known) const {
    const Vec at = ball_.stretch * place;
    const auto bound = [&](const Bounds& box) {
      for (const Wall& wall : known) {
        if (-box.support(-1 * wall.towards) - dot(at, wall.towards) > wall.distance / 2) {
          return std::numeric_limits<double>::infinity();
        }
      }
      return box.distance_squared(at);
    };
    double least = reach * reach;
    Vec towards;
    const auto weigh = [&](const Bounds& box) {
      const Vec nearest = box.nearest_to(at);
      const double squared = bound({nearest, nearest});
      if (squared < least) least = squared, towards = nearest - at;
    };
    for (const Bounds& side : space_.sides())
      weigh({ball_.cell * side.low, ball_.cell * side.high});
    space_.obstacles().search(
        least, [&](const CellRange& box) { return bound(box.bounds(ball_.cell)); },
        [&](const CellRange& box) { weigh(box.bounds(ball_.cell)); });
    return {unit(towards), sqrt(least)};
  }

  double reach_of(const Bead& bead) const { return std::min(3 * bead.room, horizon_); }

  /// Appends a bead with its walls. In a passage it wants no more room than the middle has.
  void add_bead(Bead bead, double most_wanted) {
    const std::span walls(bead.walls);
    walls[0] = nearest_wall(bead.at, horizon_, {});
    const double least =
        std::clamp(most_wanted, kLeastSpacingAtEnds * cell_, kLeastSpacing * cell_);
    bead.room = std::max(walls[0].distance, least);
    bead.spacing = std::max(bead.room / kBeadsPerRoom, least);
    // Far walls must not outweigh near ones, so a bead wants at most twice the room it has.
    bead.wanted = std::min({wanted_, 2 * bead.room, most_wanted});
    for (int i = 1; i < kWays + 2 && walls[i - 1].towards != Vec{}; ++i) {
      walls[i] = nearest_wall(bead.at, horizon_, walls.first(i));
      if (dot(walls[i].towards, walls[0].towards) < kOpposite)
        bead.wanted = std::min(bead.wanted, (walls[0].distance + walls[i].distance) / 2);
    }
    beads_.push_back(bead);
  }

  /// Lets the room wanted grow only gradually from each narrow place. In clutter, with walls on
  /// three sides, more room would be lost again at once and is not worth a bend, so the growth
  /// falls off with the eighth power of the third wall's nearness.
  void forgo_brief_room() {
    const auto follow = [&](const Bead& before, Bead& bead) {
      double openness = bead.walls[2].towards == Vec{} ? 1 : bead.walls[2].distance / horizon_;
      for (int squarings = 0; squarings < 3; ++squarings) openness *= openness;
      const double growth = kDeparture * norm(bead.at - before.at);
      bead.wanted = std::min(
          bead.wanted,
          std::clamp(least_wanted_, before.wanted + openness * growth, before.wanted + growth));
    };
    for (std::size_t i = 1; i < beads_.size(); ++i) follow(beads_[i - 1], beads_[i]);
    for (std::size_t i = beads_.size() - 1; i > 0; --i) follow(beads_[i], beads_[i - 1]);
  }

  /// The springs that may come to hold each bead.
  std::vector<Spring> all_springs() const {
    std::vector<Spring> springs;
    for (int index = 0; index < std::ssize(beads_); ++index) {
      const Bead& bead = beads_[index];
      // Each bead stands for a length of the band that grows with its room.
      const double near = std::min(bead.room, wanted_);
      const double share = bead.room / kBeadsPerRoom / (near * near);
      for (const Wall& wall : bead.walls) {
        if (wall.towards == Vec{}) break;
        const Vec normal = -1 * ball_.stretch * wall.towards;
        const double excess = wall.distance - bead.wanted;
        springs.push_back(
            {index, normal, excess, kSpringStiffness * share / norm(normal), excess < 0});
      }
      const Bounds interior = space_.interior_near(bead.at, bead.spacing + cell_);
      for (int axis = 0; axis <= kWays; ++axis) {
        for (const double sign : {1.0, -1.0}) {
          const double inside =
              sign * (bead.at[axis] - (sign > 0 ? interior.low : interior.high)[axis]);
          Vec normal;
          normal[axis] = sign;
          if (inside < reach_of(bead))
            springs.push_back({index, normal, inside, kBorderStiffness * share, false});
        }
      }
    }
    return springs;
  }

  /// Spreads new beads along the old ones, the closer the less room there is.
  void restring() {
    const std::vector<Bead> old = std::exchange(beads_, {});
    std::vector<double> lengths{0};
    for (std::size_t i = 1; i < old.size(); ++i) {
      lengths.push_back(lengths.back() + norm(old[i].at - old[i - 1].at));
    }
    add_bead(old.front(), start_room_);
    std::size_t i = 1;
    for (double done = 0;;) {
      const double spacing = beads_.back().spacing;
      const double left = lengths.back() - done;
      if (left <= 1.25 * spacing) break;
      done += std::min(spacing, left / 2);
      while (lengths[i] < done) ++i;
      const double share = (done - lengths[i - 1]) / (lengths[i] - lengths[i - 1]);
      add_bead({space_.interior().nearest_to(between(old[i - 1].at, old[i].at, share)),
                old[i - 1].along + share * (old[i].along - old[i - 1].along)},
               std::min(start_room_ + kDeparture * done,
                        goal_room_ + kDeparture * (lengths.back() - done)));
    }
    add_bead(old.back(), goal_room_);

    // The ends get no directions, which holds them still.
    beads_.front().sideways = beads_.back().sideways = {};
    for (std::size_t k = 1; k + 1 < beads_.size(); ++k) {
      const Vec way = unit(beads_[k].at - beads_[k - 1].at) + unit(beads_[k + 1].at - beads_[k].at);
      const Vec level = level_normal(way);
      beads_[k].sideways = {level, unit(cross(way, level))};
    }
  }

  /// Adds `weight` times the square of a weighted sum of the places of beads from `first` on.
  template <std::size_t kCount>
  void add_square(System& system, int first, std::array<double, kCount> shares,
                  double weight) const {
    Vec sum;
    std::array<Vec, kCount * kWays> slopes;
    for (std::size_t i = 0; i < kCount; ++i) {
      sum = sum + shares[i] * (beads_[first + i].at - beads_[first].at);
      for (int way = 0; way < kWays; ++way) {
        slopes[i * kWays + way] = shares[i] * beads_[first + i].sideways[way];
      }
    }
    for (int row = 0; row < std::ssize(slopes); ++row) {
      system.right(first * kWays + row) -= weight * dot(slopes[row], sum);
      for (int column = 0; column <= row; ++column) {
        system.at(first * kWays + row, first * kWays + column) +=
            weight * dot(slopes[row], slopes[column]);
      }
    }
  }

  System tension_and_bending() const {
    const int count = static_cast<int>(beads_.size());
    System system(count * kWays);
    // A trace of friction keeps the system definite, at the ends too.
    for (int row = 0; row < count * kWays; ++row) system.at(row, row) = 1e-9 / cell_;
    double before = 0;
    for (int i = 0; i + 1 < count; ++i) {
      const double after = std::max(norm(beads_[i + 1].at - beads_[i].at), 0.01 * cell_);
      add_square<2>(system, i, {-1, 1}, 1 / after);
      if (i > 0) {
        // The clearance counts twice, since whoever asks for room also wants wide bends.
        const double bend =
            std::max(std::min(2 * wanted_ - least_wanted_, 3 * beads_[i].room), kLeastBend * cell_);
        add_square<3>(system, i - 1, {1 / before, -1 / before - 1 / after, 1 / after},
                      2 * bend * bend / (before + after));
      }
      before = after;
    }
    return system;
  }

  void add_spring(System& system, const Spring& spring) const {
    const Bead& bead = beads_[spring.bead];
    for (int row = 0; row < kWays; ++row) {
      const double push = spring.stiffness * dot(spring.normal, bead.sideways[row]);
      system.right(spring.bead * kWays + row) -= push * spring.excess;
      for (int column = 0; column <= row; ++column) {
        system.at(spring.bead * kWays + row, spring.bead * kWays + column) +=
            push * dot(spring.normal, bead.sideways[column]);
      }
    }
  }

  /// Each bead's move. Solves again until the springs that it counts are those that are pressed.
  std::vector<Vec> balance() const {
    std::vector<Spring> springs = all_springs();
    const System band = tension_and_bending();
    std::vector<Vec> moves(beads_.size());
    for (int solutions = 1, changed = 1; changed > 0; ++solutions) {
      System system = band;
      for (const Spring& spring : springs) {
        if (spring.pressed) add_spring(system, spring);
      }
      const std::vector<double> steps = std::move(system).solve();
      for (std::size_t i = 0; i < beads_.size(); ++i) {
        moves[i] = {};
        for (int way = 0; way < kWays; ++way) {
          moves[i] = moves[i] + steps[i * kWays + way] * beads_[i].sideways[way];
        }
      }
      changed = 0;
      for (Spring& spring : springs) {
        const bool pressed = spring.excess + dot(spring.normal, moves[spring.bead]) < 0 ||
                             (spring.pressed && solutions > kFreeSolutions);
        changed += int{std::exchange(spring.pressed, pressed) != pressed};
      }
    }
    return moves;
  }

  /// Moves each bead as far as its walls are known. Returns the largest move, as a share of room.
  double move(const std::vector<Vec>& moves) {
    double largest = 0;
    for (std::size_t i = 1; i + 1 < beads_.size(); ++i) {
      Bead& bead = beads_[i];
      const double length = norm(moves[i]);
      const double allowed = reach_of(bead) / 2;
      bead.at =
          space_.interior().nearest_to(bead.at + allowed / std::max(length, allowed) * moves[i]);
      largest = std::max(largest, length / std::max(bead.room, 2 * cell_));
    }
    return largest;
  }

  const FreeSpace& space_;
  double cell_;
  Ball ball_;
  double wanted_;
  double least_wanted_;  ///< What is wanted without a clearance.
  double horizon_;       ///< Obstacles beyond it do not matter.
  double start_room_;
  double goal_room_;
  std::vector<Bead> beads_;
};

/// Returns the line through the beads. Where that is not legal, as in a gap that the robot just
/// fits, the original line `first` is kept.
Polyline legal_line(const std::vector<Bead>& beads, const Polyline& first, const FreeSpace& space) {
  std::vector<bool> restored(beads.size());
  const auto place = [&](std::size_t i) {
    return restored[i] ? place_on(first, beads[i].along) : beads[i].at;
  };
  // Where the first line takes over there is a corner, which needs room to be rounded.
  const auto has_room = [&](std::size_t i) {
    return !restored[i] || space.is_legal(place(i), place(i), kRoomAtJoints * space.finest_m());
  };
  for (std::size_t i = 1; i < beads.size();) {
    if ((restored[i - 1] && restored[i]) ||
        (has_room(i - 1) && has_room(i) && space.is_legal(place(i - 1), place(i)))) {
      ++i;
    } else {
      restored[i - 1] = restored[i] = true;
      i = std::max<std::size_t>(i - 1, 1);
    }
  }
  Polyline line{first.front()};
  for (std::size_t i = 1; i < beads.size(); ++i) {
    if (restored[i - 1] && restored[i]) {
      for (auto k = static_cast<std::size_t>(beads[i - 1].along) + 1; k < beads[i].along; ++k) {
        line.push_back(first[k]);
      }
    }
    line.push_back(place(i));
  }
  line.back() = first.back();
  return line;
}

}  // namespace

Polyline relaxed(const Polyline& line, const FreeSpace& space, double clearance_m) {
  if (line.size() < 2) return line;
  return legal_line(space.is_flat() ? Band<1>(line, space, clearance_m).settle()
                                    : Band<2>(line, space, clearance_m).settle(),
                    line, space);
}

}  // namespace prm
