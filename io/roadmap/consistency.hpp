#pragma once

#include <cstdint>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

/// A checksum shows that a file is as it was written, not that it makes sense. These checks do, so
/// that code which uses a roadmap may index with its values. They throw kInput.
namespace prm {

/// The arrays must already have the sizes that the node and waypoint counts call for.
void check_consistency(const RoadmapData& roadmap, const Monitor& monitor);

/// The part of those checks after which the graph may be searched for an edge.
void check_rows(const Graph& graph, const Monitor& monitor);

/// Checks N as its rows pass by: only 0 and 1, a zero diagonal, and symmetry.
class CollisionMatrixCheck {
 public:
  explicit CollisionMatrixCheck(std::int32_t nodes);

  void add(const RowBlock& block);
  /// After the last row. Returns the number of free pairs.
  std::int64_t finish(bool is_symmetric = true) const;

 private:
  /// Freivalds's test, for which no row need be kept: v^T N and N v agree if N is symmetric.
  std::vector<std::uint16_t> weights_;
  std::vector<std::uint16_t> row_sums_;
  std::vector<std::uint16_t> column_sums_;
  std::int64_t collisions_ = 0;
};

}  // namespace prm
