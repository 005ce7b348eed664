#include "kernels/roadmap/assembly.hpp"

#include <algorithm>
#include <utility>

#include "kernels/base/executor.hpp"
#include "kernels/model/speed_zones.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {

void GraphCollector::add(const RowBlock& block) {
  // The diagonal is 0 too, but no edge.
  const std::int64_t found =
      std::count(block.collisions, block.collisions + block.entries(), 0) - block.rows;
  const std::int64_t before = graph_.indptr.back();
  const auto total = static_cast<double>(before + found);
  if (!budget_.holds(total, kBytesPerGraphEntry)) {
    budget_.require(total * block.columns / (block.first_row + block.rows), kBytesPerGraphEntry);
  }

  std::vector<std::int32_t>& indices = indices_.emplace_back(found + 1);
  std::int64_t kept = 0;
  for (std::int32_t r = 0; r < block.rows; ++r) {
    const std::uint8_t* row = block.collisions + std::int64_t{r} * block.columns;
    for (std::int32_t column = 0; column < block.columns; ++column) {
      indices[kept] = column;  // Kept or overwritten: no branch to mispredict.
      kept += int{row[column] == 0} & int{column != block.first_row + r};
    }
    graph_.indptr.push_back(before + kept);
  }
  indices.pop_back();
}

Graph GraphCollector::finish() {
  graph_.indices.reserve(graph_.indptr.back());
  for (const auto& indices : std::exchange(indices_, {})) {
    graph_.indices.insert(graph_.indices.end(), indices.begin(), indices.end());
  }
  return std::move(graph_);
}

void measure_edges(Graph& graph, const RoadmapData& roadmap, ThreadPool& threads,
                   const Graph* earlier) {
  const auto for_each_entry = [&](std::int64_t effort, auto visit) {
    const auto visit_row = [&](std::int64_t node) {
      for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry)
        visit(entry, static_cast<std::int32_t>(node), graph.indices[entry]);
    };
    CpuExecutor(threads).for_each(graph.node_count(), visit_row, effort);
  };
  const NodePlaces places(roadmap);
  graph.lengths_m.resize(graph.indices.size());
  for_each_entry(1, [&](std::int64_t entry, std::int32_t a, std::int32_t b) {
    graph.lengths_m[entry] = places.length_m(a, b);
  });
  if (!has_speed_zones(roadmap.map)) return;

  graph.speed_limits.resize(graph.indices.size());
  for_each_entry(256, [&](std::int64_t entry, std::int32_t a, std::int32_t b) {
    if (b < a) return;
    const std::int64_t known = earlier != nullptr ? earlier->find(a, b) : -1;
    graph.speed_limits[entry] = graph.speed_limits[graph.find(b, a)] =
        known >= 0 ? earlier->speed_limit(known)
                   : speed_limit_along(roadmap.map, roadmap.position(a), roadmap.position(b));
  });
  drop_if_all_zero(graph.speed_limits);
}

void drop_if_all_zero(std::vector<float>& costs) {
  if (std::ranges::count(costs, 0.0F) == std::ssize(costs)) costs = {};
}

}  // namespace prm
