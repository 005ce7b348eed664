#pragma once

#include <memory>
#include <optional>

#include "kernels/base/thread_pool.hpp"
#include "kernels/collision/free_space.hpp"
#include "kernels/collision/stamp.hpp"

namespace prm {

/// The grid on which routes are searched for a robot at its true size. Its entries are evenly
/// spaced places, and the blocked entries are those that are not legal. No blocked box lies
/// strictly between two neighbours, so the step between legal neighbours is legal, and a grid
/// search never claims a way that is not there.
class Lattice {
 public:
  enum class Spacing {
    kCentres,
    /// On a 2D map: also the cells' corners and the middles of their sides. The middle of every
    /// straight passage is among them.
    kHalfCells,
  };

  /// Chooses half cells if the robot has a radius, the map is 2D, and a grid can hold that many
  /// entries.
  static Spacing finest_for(const FreeSpace& space);

  /// The spacing must be no finer than finest_for() gives.
  Lattice(const FreeSpace& space, Spacing spacing, ThreadPool& threads,
          const Monitor& monitor = {});
  /// Updates the `earlier` lattice for a space that differs only in the `changed` cells.
  Lattice(const FreeSpace& space, const Lattice& earlier, std::span<const CellBox> changed,
          ThreadPool& threads, const Monitor& monitor);

  const FreeSpace& space() const { return space_; }
  const std::shared_ptr<const BitGrid>& blocked() const { return blocked_; }
  Point spacing_m() const;
  Vec place(Cell entry) const;
  /// The entries whose places lie in these cells, or on their sides.
  CellBox entries_of(const CellBox& cells) const;

  /// The legal entry by which a legal place joins the lattice: one nearby, to which the straight
  /// way is legal. From a tight spot it prefers one with room, since a nearer one may be cut off.
  std::optional<Cell> anchor(Vec from) const;

 private:
  bool has_half_cells() const { return span_.pitch < 1; }
  /// Decides the entries of these cells anew.
  void fill(BitGrid grid, std::span<const CellBox> cells, ThreadPool& threads,
            const Monitor& monitor);
  Cell nearest(Vec place) const;

  FreeSpace space_;
  EntrySpan span_;
  std::shared_ptr<const BitGrid> blocked_;
};

}  // namespace prm
