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
  void rule_out_around(Cell node);

  Point resolution_;
  double min_spacing_m_;
  BitGrid ruled_out_;
  std::vector<Cell> nodes_;
};

}  // namespace prm
