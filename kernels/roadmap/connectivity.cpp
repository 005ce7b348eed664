#include "kernels/roadmap/connectivity.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/model/cell.hpp"

namespace prm {

Components::Components(std::int32_t nodes, std::pmr::memory_resource* memory)
    : parents_(nodes, memory) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

bool Components::join(std::int32_t a, std::int32_t b) {
  const auto [low, high] = std::minmax({of(a), of(b)});
  parents_[high] = low;
  return low != high;
}

std::int32_t Components::of(std::int32_t node) {
  while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
  return node;
}

std::pmr::vector<std::int32_t> Components::labels() && {
  for (std::int32_t& parent : parents_) parent = parents_[parent];
  return std::move(parents_);
}

// Threads join the nodes within stretches. In Morton order, few edges are left between those.
Connectivity connectivity_of(const Graph& graph, ThreadPool& threads) {
  constexpr std::int32_t kStretch = 1 << 14;
  const std::int32_t nodes = graph.node_count();
  Components components(nodes);
  if (graph.is_directed) {
    Connectivity result{graph.edge_count(), nodes};
    for (std::int32_t node = 0; node < nodes; ++node) {
      for (const std::int32_t other : graph.neighbours(node))
        result.components -= components.join(node, other) ? 1 : 0;
    }
    return result;
  }
  std::vector<std::int64_t> parts(divide_up(nodes, kStretch));
  threads.for_each(std::ssize(parts), [&](std::int64_t stretch, int /*worker*/) {
    const auto first = static_cast<std::int32_t>(stretch * kStretch);
    const std::int32_t end = std::min(first + kStretch, nodes);
    std::int32_t count = end - first;
    for (std::int32_t node = first; node < end && count > 1; ++node) {
      for (const std::int32_t other : graph.neighbours(node)) {
        if (other > node && other < end && components.join(node, other)) --count;
      }
    }
    parts[stretch] = count;
  });
  Connectivity result{graph.edge_count(), std::reduce(parts.begin(), parts.end())};
  for (std::int32_t node = kStretch; node < nodes && result.components > 1; ++node) {
    for (const std::int32_t other : graph.neighbours(node)) {
      if (other / kStretch >= node / kStretch) break;
      if (components.join(node, other)) --result.components;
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
