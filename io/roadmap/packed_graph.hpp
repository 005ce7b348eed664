#pragma once

#include <cstdint>
#include <vector>

#include "kernels/model/given_graph.hpp"

namespace prm {

/// A given graph as columns of numbers, and one text.
struct PackedGraph {
  std::vector<Point> positions;
  std::vector<std::int64_t> node_ids;
  std::vector<std::int64_t> edge_ids;
  std::vector<NodePair> edge_ends;
  std::vector<float> edge_costs;  ///< The speed limit and the penalty of each edge in turn.
  /// A line for the file, then one for each node, then one for each edge.
  std::vector<char> properties;
};

PackedGraph pack(const GivenGraph& graph);
/// The columns must have the sizes that the ids call for. Throws kInput if the text does not.
GivenGraph unpack(const PackedGraph& packed);

std::uint64_t checksum_of(const PackedGraph& packed);

}  // namespace prm
