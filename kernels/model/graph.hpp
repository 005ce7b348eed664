#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace prm {

/// Free edges as a symmetric CSR matrix; each row's neighbours ascend.
struct Graph {
  std::vector<std::int64_t> indptr{0};
  std::vector<std::int32_t> indices;
  std::vector<float> lengths_m;

  std::int32_t node_count() const { return static_cast<std::int32_t>(indptr.size() - 1); }
  std::int64_t edge_count() const { return static_cast<std::int64_t>(indices.size() / 2); }
  std::span<const std::int32_t> neighbours(std::int32_t node) const {
    return {indices.data() + indptr[node], indices.data() + indptr[node + 1]};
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
