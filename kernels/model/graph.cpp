#include "kernels/model/graph.hpp"

#include <algorithm>

namespace prm {

std::int64_t Graph::edge_count() const {
  if (!is_directed) return std::ssize(indices) / 2;
  std::int64_t count = 0;
  for (std::int32_t node = 0; node < node_count(); ++node) {
    for (const std::int32_t other : neighbours(node)) {
      if (node < other || find(other, node) < 0) ++count;
    }
  }
  return count;
}

std::int64_t Graph::find(std::int32_t from, std::int32_t to) const {
  const std::span<const std::int32_t> row = neighbours(from);
  const auto found = std::ranges::lower_bound(row, to);
  return found != row.end() && *found == to ? indptr[from] + (found - row.begin()) : -1;
}

bool Graph::is_mirrored(std::int32_t from, std::int64_t entry) const {
  const std::int64_t back = find(indices[entry], from);
  return back >= 0 && speed_limit(back) == speed_limit(entry) && penalty(back) == penalty(entry);
}

bool Graph::lacks_a_mirror_image() const {
  for (std::int32_t node = 0; node < node_count(); ++node) {
    for (std::int64_t entry = indptr[node]; entry < indptr[node + 1]; ++entry) {
      if (!is_mirrored(node, entry)) return true;
    }
  }
  return false;
}

}  // namespace prm
