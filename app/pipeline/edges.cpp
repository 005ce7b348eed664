#include "app/pipeline/edges.hpp"

#include "kernels/roadmap/assembly.hpp"

namespace prm {
namespace {

Edges test_all_pairs(const RoadmapData& roadmap, Scene& scene, const Allotment& allotment,
                     const RowConsumer& on_rows, const Monitor& monitor) {
  const bool makes_graph = roadmap.contents.graph && allotment.connect.kind == Connect::Kind::kAll;
  GraphCollector collector(allotment.graph);
  ConnectivityCounter counter;
  const auto rows = scene.all_pairs(roadmap.nodes, *allotment.matrices, monitor);
  while (const std::optional<RowBlock> block = rows->next()) {
    if (roadmap.contents.matrices) on_rows(*block);
    if (makes_graph) collector.add(*block);
    if (!roadmap.contents.graph) counter.add(*block);
    monitor.progress("edges", static_cast<double>(block->first_row + block->rows) / block->columns);
  }
  return {collector.finish(), counter.result()};
}

}  // namespace

Edges connect_nodes(const RoadmapData& roadmap, std::optional<Graph> lanes, Scene& scene,
                    const Allotment& allotment, const RowConsumer& on_rows, ThreadPool& threads,
                    const Monitor& monitor) {
  Edges edges;
  if (allotment.matrices) edges = test_all_pairs(roadmap, scene, allotment, on_rows, monitor);
  if (!roadmap.contents.graph) return edges;
  if (lanes) {
    edges.graph = *std::move(lanes);
  } else if (allotment.connect.kind != Connect::Kind::kAll) {
    edges.graph = scene.near_pairs(roadmap.nodes, allotment.connect, allotment.graph, monitor);
  }
  const StageTimer timer(monitor.profile, "graph", edges.graph.edge_count(), "edges");
  measure_edges(edges.graph, roadmap.nodes, Metric::of(roadmap.map.geometry.resolution()), threads);
  edges.connectivity = connectivity_of(edges.graph, threads);
  return edges;
}

}  // namespace prm
