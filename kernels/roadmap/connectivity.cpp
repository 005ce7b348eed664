#include "kernels/roadmap/connectivity.hpp"

#include <algorithm>
#include <numeric>

namespace prm {

Connectivity connectivity_of(const Graph& graph) {
  Connectivity result{graph.edge_count()};
  std::vector<bool> seen(graph.node_count());
  std::vector<std::int32_t> open;
  const auto reach = [&](std::int32_t node) {
    if (!seen[node]) open.push_back(node);
    seen[node] = true;
  };
  for (std::int32_t seed = 0; seed < graph.node_count(); ++seed) {
    if (seen[seed]) continue;
    ++result.components;
    for (reach(seed); !open.empty();) {
      const std::int32_t node = open.back();
      open.pop_back();
      for (const std::int32_t other : graph.neighbours(node)) reach(other);
    }
  }
  return result;
}

// Relabelling in place costs a pass over the nodes per merge, no more than reading a row, and keeps
// the common case to two loops that vectorise.
void ConnectivityCounter::add(const RowBlock& block) {
  for (std::int32_t r = 0; r < block.rows; ++r) {
    const std::int32_t node = block.first_row + r;
    const std::uint8_t* row = block.collisions + std::int64_t{r} * block.columns;
    result_.edges += node - std::accumulate(row, row + node, 0);

    const auto first = std::find(row, row + node, 0) - row;
    const std::int32_t own = first < node ? components_[first] : node;
    if (first == node) ++result_.components;
    components_.push_back(own);
    const std::int32_t* labels = components_.data();

    int joins_another = 0;
    for (std::int32_t j = 0; j < node; ++j)
      joins_another |= int{row[j] == 0} & int{labels[j] != own};
    for (std::int32_t j = 0; joins_another != 0 && j < node; ++j) {
      const std::int32_t other = labels[j];
      if (row[j] != 0 || other == own) continue;
      std::ranges::replace(components_, other, own);
      --result_.components;
    }
  }
}

}  // namespace prm
