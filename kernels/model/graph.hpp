#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

// A roadmap's edges as a sparse graph, and what they cost.

namespace prm {

/// What an edge costs, as in Nav2's route server. The limit is in percent, and 0 stands for none.
inline double edge_cost(double length_m, float speed_limit, float penalty = 0) {
  return (speed_limit > 0 ? length_m * 100 / speed_limit : length_m) + penalty;
}

/// Free edges as a CSR matrix: row i holds those that leave node i, and its neighbours ascend. An
/// edge that runs both ways has an entry for each.
struct Graph {
  std::vector<std::int64_t> indptr{0};
  std::vector<std::int32_t> indices;
  std::vector<float> lengths_m;
  /// Each holds a value per entry, or is empty if no edge has one. A limit is at most 100, and no
  /// penalty is negative.
  std::vector<float> speed_limits;
  std::vector<float> penalties;
  /// Whether some edge has no reverse edge of the same cost.
  bool is_directed = false;

  std::int32_t node_count() const { return static_cast<std::int32_t>(indptr.size() - 1); }
  /// The number of pairs of nodes that are joined, one way or both.
  std::int64_t edge_count() const;
  std::span<const std::int32_t> neighbours(std::int32_t node) const {
    return {indices.data() + indptr[node], indices.data() + indptr[node + 1]};
  }
  /// The entry of the edge from one node to another, or -1.
  std::int64_t find(std::int32_t from, std::int32_t to) const;
  /// Whether the entry, which lies in the row `from`, has a reverse edge (its mirror image) of the
  /// same cost.
  bool is_mirrored(std::int32_t from, std::int64_t entry) const;
  /// Computes the value that `is_directed` must have.
  bool lacks_a_mirror_image() const;

  bool has_costs() const { return !speed_limits.empty() || !penalties.empty(); }
  float speed_limit(std::int64_t entry) const {
    return speed_limits.empty() ? 0 : speed_limits[entry];
  }
  float penalty(std::int64_t entry) const { return penalties.empty() ? 0 : penalties[entry]; }
  double cost(std::int64_t entry) const {
    return edge_cost(lengths_m[entry], speed_limit(entry), penalty(entry));
  }

  friend bool operator==(const Graph&, const Graph&) = default;
};

/// Two nodes, by index.
struct NodePair {
  std::int32_t a = 0;
  std::int32_t b = 0;

  friend bool operator==(NodePair, NodePair) = default;
};

inline bool in_row_order(NodePair x, NodePair y) {
  return std::pair(x.a, x.b) < std::pair(y.a, y.b);
}

}  // namespace prm
