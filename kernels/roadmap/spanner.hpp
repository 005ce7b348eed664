#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

// Thins a roadmap to a spanner: a subgraph with few edges, in which no shortest path is much
// longer.

namespace prm {

/// Receives a node and its neighbours of higher index, ascending.
using EdgeRowVisitor = std::function<void(std::int32_t node, std::span<const std::int32_t> later)>;
/// Goes through all rows of a roadmap's edges, which may be too many to hold.
using EdgeRows = std::function<void(const EdgeRowVisitor& visit)>;

/// Some of a roadmap's edges, which connect the same nodes as all of them do.
struct Spanner {
  std::vector<NodePair> edges;  ///< a < b, in row order.
  /// The largest factor by which the shortest way between two nodes has grown, as measured.
  double stretch = 1;
};

/// Returns all edges if there are at most `most_edges`. Otherwise it tries several stretches, and
/// returns the spanner of the lowest that has few enough edges, or nullopt if even a spanning
/// forest has too many.
std::optional<Spanner> thin_to_spanner(const RoadmapData& roadmap, const EdgeRows& for_each_row,
                                       std::int64_t most_edges, const Monitor& monitor);

}  // namespace prm
