#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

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
  /// Per entry, or empty where no edge has one. A limit is at most 100, and no penalty is negative.
  std::vector<float> speed_limits;
  std::vector<float> penalties;
  /// Some entry has no mirror image of the same cost.
  bool is_directed = false;

  std::int32_t node_count() const { return static_cast<std::int32_t>(indptr.size() - 1); }
  std::int64_t edge_count() const { return static_cast<std::int64_t>(indices.size() / 2); }
  std::span<const std::int32_t> neighbours(std::int32_t node) const {
    return {indices.data() + indptr[node], indices.data() + indptr[node + 1]};
  }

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
};

inline bool in_row_order(NodePair x, NodePair y) {
  return std::pair(x.a, x.b) < std::pair(y.a, y.b);
}

}  // namespace prm
