#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/lanes/floor.hpp"

namespace prm::lanes {

/// A stop so near an obstacle that no robot could pass between the two.
struct Dock {
  /// The cosines of 3 and 10 degrees. A spur is aimed to lie within 3 degrees of the dock's axis.
  /// It is accepted within 10, as coarse cells may allow no better.
  static constexpr double kAimed = 0.9986;
  static constexpr double kAlong = 0.9848;

  Spot spot = 0;
  std::optional<Vec> facing;

  /// The cosine of the angle between `facing`, which must be set, and the heading of a robot that
  /// arrives from the spot `from`.
  double cosine_of_entry(const Floor& floor, Spot from) const {
    return dot(unit(floor.place(spot) - floor.place(from)), *facing);
  }
};

/// All docks of a floor. A dock's berth is the disc around it whose radius is a robot's width: a
/// robot whose centre enters the berth collides with one that stands at the dock.
class Docks {
 public:
  /// How near a spot is to a dock. Lanes avoid the lower values more strongly.
  enum Zone : std::uint8_t { kBerth, kBesideBerth, kClear };

  Docks(const Floor& floor, std::span<const LaneStop> stops);

  /// The docks in ascending order of spot. Of several stops in a cell, the first counts.
  std::span<const Dock> all() const { return docks_; }
  /// The dock at the spot, or null if there is none.
  const Dock* at(Spot spot) const;
  bool has(Spot spot) const { return at(spot) != nullptr; }
  /// The docks whose berths the edge enters, except for docks at its own ends.
  std::vector<Spot> passed_by(Edge edge) const;
  /// Whether the new edges may replace the old ones: they enter no berth, or go little deeper into
  /// one than an old edge did.
  bool allow(std::span<const Edge> old_edges, std::span<const Edge> new_edges) const;
  /// Returns the Zone of each spot.
  std::vector<Zone> zones() const;

 private:
  const Floor& floor_;
  std::vector<Dock> docks_;
};

}  // namespace prm::lanes
