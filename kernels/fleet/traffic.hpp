#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/fleet/moves.hpp"

namespace prm::fleet {

/// A spatial index of all robots' moves: a uniform grid that finds the moves near a segment.
/// Conflicts are thus worked out only where a search goes, and no table of them is made.
class Traffic {
 public:
  /// The grid spans `places`, which are in the world. Its outermost cells also take all that lies
  /// beyond.
  Traffic(const Chassis& chassis, std::span<const Vec> places, std::int32_t robots);

  const Chassis& chassis() const { return chassis_; }
  /// Replaces all of a robot's moves.
  void set(std::int32_t robot, std::span<const Move> moves);

  /// Calls `visit(move, robot)` once for each move that, with its headway, may be within reach of
  /// the segment during that period. The segment lies in ball space.
  template <class Visit>
  void for_each_near(Vec from, Vec to, Period when, Visit visit) {
    ++visits_;
    for_each_cell(from, to, 0, [&](std::size_t cell, double /*first*/, double /*last*/) {
      if (std::exchange(last_visits_[cell], visits_) == visits_) return;
      for (const Entry& entry : cells_[cell]) {
        if (entry.when.end < when.begin || entry.when.begin > when.end) continue;
        Held& held = moves_[entry.robot][entry.move];
        if (held.visit == visits_) continue;
        held.visit = visits_;
        visit(held.move, entry.robot);
      }
    });
  }

 private:
  struct Held {
    Move move;
    std::int64_t visit = 0;  ///< The last query that reported this move.
  };
  struct Entry {
    Period when;  ///< The move is near the cell only then.
    std::int32_t robot = 0;
    std::int32_t move = 0;
  };

  std::int64_t index_along(int axis, double at) const {
    return static_cast<std::int64_t>(
        std::clamp((at - low_[axis]) * per_metre_, 0.0, sizes_[axis] - 1.0));
  }

  /// Calls `visit(cell, first, last)` for the cells within `pad_m` of each short piece of the
  /// segment, with the shares of the way at which that piece begins and ends.
  template <class Visit>
  void for_each_cell(Vec from, Vec to, double pad_m, Visit visit) const {
    const int pieces = 1 + static_cast<int>(norm(to - from) * per_metre_);
    for (int piece = 0; piece < pieces; ++piece) {
      const double first = 1.0 * piece / pieces;
      const double last = (piece + 1.0) / pieces;
      const Vec a = between(from, to, first);
      const Vec b = between(from, to, last);
      std::array<std::int64_t, 3> low{};
      std::array<std::int64_t, 3> high{};
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = index_along(axis, std::min(a[axis], b[axis]) - pad_m);
        high[axis] = index_along(axis, std::max(a[axis], b[axis]) + pad_m);
      }
      for (std::int64_t z = low[2]; z <= high[2]; ++z) {
        for (std::int64_t y = low[1]; y <= high[1]; ++y) {
          for (std::int64_t x = low[0]; x <= high[0]; ++x)
            visit((z * sizes_[1] + y) * sizes_[0] + x, first, last);
        }
      }
    }
  }

  Chassis chassis_;
  Vec low_;
  double per_metre_ = 0;  ///< Grid cells per metre.
  std::array<std::int64_t, 3> sizes_{};
  std::vector<std::vector<Entry>> cells_;
  std::vector<std::int64_t> last_visits_;  ///< The last query that looked at each cell.
  std::vector<std::vector<Held>> moves_;
  std::int64_t visits_ = 0;
};

}  // namespace prm::fleet
