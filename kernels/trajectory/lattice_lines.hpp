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

  /// The path joins the anchors of `start` and `goal`, and its segments touch no blocked entry.
  Polyline along(Vec start, std::span<const Cell> path, Vec goal) const;

 private:
  Lattice lattice_;
  std::optional<Corners> corners_;  ///< On a 2D map.
};

}  // namespace prm
