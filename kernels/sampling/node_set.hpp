#pragma once

#include <vector>

#include "kernels/model/bit_grid.hpp"
#include "kernels/model/geometry.hpp"

namespace prm {

/// The nodes chosen so far. Whether a cell is taken depends on those before it, so this one step of
/// sampling runs in order, on the host.
class NodeSet {
 public:
  NodeSet(Extent extent, Point resolution, double min_spacing_m);

  /// Takes the cell unless it is a node already or closer than the spacing to one.
  void offer(Cell cell);

  std::int64_t size() const { return std::ssize(nodes_); }
  const std::vector<Cell>& nodes() const { return nodes_; }

 private:
  /// Where a cell lies in `ruled_out_`.
  Cell slot_of(Cell cell);
  void rule_out_around(Cell node);

  Point resolution_;
  double min_spacing_m_;
  /// Its rows are handed out and cleared as the map's rows are first touched, since clearing them
  /// all takes longer than sampling a few thousand nodes.
  BitGrid ruled_out_;
  std::vector<std::int32_t> slots_;  ///< Per row of the map, its row in that grid, or -1.
  std::int32_t used_slots_ = 0;
  std::vector<Cell> nodes_;
};

}  // namespace prm
