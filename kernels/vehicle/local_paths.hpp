#pragma once

#include "kernels/motion/steering.hpp"

// The local paths among which a vehicle's planner chooses, and what they cost.

namespace prm {

/// What a vehicle's motions cost, in cells driven forwards.
struct Prices {
  double reverse = 1;  ///< Of a cell in reverse. It is infinite if the vehicle may not reverse.
  double turn = 0;     ///< Of a turn by one radian.
  double gear_change = 0;

  double of(Bend bend) const {
    return (bend.length < -Bend::kNothing ? -reverse * bend.length : std::abs(bend.length)) +
           turn * std::abs(bend.turn);
  }
  double of(const Motion& motion) const {
    const auto moving = [](Bend bend) {
      return std::abs(bend.length) > Bend::kNothing ? bend.length : 0;
    };
    const auto [first, second, third] = motion.bends;
    const double before_third = moving(second) != 0 ? moving(second) : moving(first);
    return of(first) + of(second) + of(third) +
           (moving(first) * moving(second) < 0 ? gear_change : 0) +
           (before_third * moving(third) < 0 ? gear_change : 0);
  }
};

/// A local path, and what it costs.
struct PricedMotion {
  Motion motion;
  double cost = 0;
};

/// All paths from one pose to another that consist of an arc, a straight and an arc, ignoring
/// obstacles. Each arc may also be driven in whichever gear makes it shorter. Nearby poses then get
/// a short path, which lets a vehicle shunt out of a tight place.
class LocalPaths {
 public:
  /// With a radius of 0, the arcs are turns on the spot. The poses must outlive this object.
  LocalPaths(const Pose& from, const Pose& to, double radius, const Prices& prices);

  /// The cost of the cheapest path that is left, or infinity.
  double least_cost() const;
  /// Takes that path out, with all others that cost the same, since those are mostly the same path.
  PricedMotion take_cheapest();

 private:
  static constexpr int kWords = steering::Word::kAll;

  void price(const Prices& prices);

  const Pose& from_;
  const Pose& to_;
  double radius_;
  std::array<double, kWords> straights_;
  std::array<double, kWords> yaws_;
  /// Of each word's shunting path, and then of its steady one.
  std::array<double, 2 * kWords> costs_;
};

}  // namespace prm
