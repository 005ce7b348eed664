#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/lanes/floor.hpp"

namespace prm::lanes {

struct Dock {
  /// The cosines of 3 and 10 degrees: a spur is made to be within the first of the dock's axis, and
  /// passes within the second, as coarse cells may allow no better.
  static constexpr double kAimed = 0.9986;
  static constexpr double kAlong = 0.9848;

  Spot spot = 0;
  std::optional<Vec> facing;

  /// From `facing` to the way of a robot that comes from that spot.
  double cosine_of_entry(const Floor& floor, Spot from) const {
    return dot(unit(floor.place(spot) - floor.place(from)), *facing);
  }
};

/// The stops near obstacles. The disc of a robot's width around each is its berth: a robot that
/// enters it meets the one that stands there.
class Docks {
 public:
  /// How near a spot is to a dock, in the order in which lanes shun them.
  enum Zone : std::uint8_t { kBerth, kBesideBerth, kClear };

  Docks(const Floor& floor, std::span<const LaneStop> stops);

  /// They ascend by spot. Of several stops in a cell, the first counts.
  std::span<const Dock> all() const { return docks_; }
  /// Null where there is none.
  const Dock* at(Spot spot) const;
  bool has(Spot spot) const { return at(spot) != nullptr; }
  /// The docks whose berths the edge enters, but for those at its own ends.
  std::vector<Spot> passed_by(Edge edge) const;
  /// Whether the new edges enter no berth, or not much further than the old ones did.
  bool allow(std::span<const Edge> old_edges, std::span<const Edge> new_edges) const;
  /// Per spot.
  std::vector<Zone> zones() const;

 private:
  const Floor& floor_;
  std::vector<Dock> docks_;
};

}  // namespace prm::lanes
