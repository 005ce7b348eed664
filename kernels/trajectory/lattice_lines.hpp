#pragma once

#include <optional>
#include <span>

#include "kernels/collision/lattice.hpp"
#include "kernels/trajectory/corners.hpp"

namespace prm {

/// Turns paths on a lattice's grid into short legal lines. Safe on any thread.
class LatticeLines {
 public:
  explicit LatticeLines(Lattice lattice, const Monitor& monitor = {});

  const Lattice& lattice() const { return lattice_; }
  const FreeSpace& space() const { return lattice_.space(); }

  /// Returns the line from `start` to `goal`. `path` must join their anchors, and its segments must
  /// touch no blocked entry of the lattice.
  Polyline along(Vec start, std::span<const Cell> path, Vec goal) const;

 private:
  Lattice lattice_;
  std::optional<Corners> corners_;  ///< Only a 2D map has these.
};

}  // namespace prm
