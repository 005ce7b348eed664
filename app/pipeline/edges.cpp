#include "app/pipeline/edges.hpp"

#include <fmt/core.h>

#include <future>

#include "app/pipeline/node_checker.hpp"
#include "io/text/listing.hpp"
#include "kernels/roadmap/assembly.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/roadmap/given_edges.hpp"
#include "kernels/roadmap/near_points.hpp"
#include "kernels/update/retest.hpp"

namespace prm {
namespace {

Edges test_all_pairs(const RoadmapData& roadmap, RowSource& rows, const Allotment& allotment,
                     const RowConsumer& on_rows, const Monitor& monitor) {
  const bool makes_graph = roadmap.contents.graph && allotment.connect.kind == Connect::Kind::kAll;
  GraphCollector collector(allotment.graph);
  ConnectivityCounter counter;
  while (const std::optional<RowBlock> block = rows.next()) {
    // A large block is counted while it is being written.
    const auto policy = block->entries() >= 1 << 20 ? std::launch::async : std::launch::deferred;
    std::future<void> counting = std::async(policy, [&] {
      if (!roadmap.contents.graph) counter.add(*block);
    });
    if (roadmap.contents.matrices) on_rows(*block);
    if (makes_graph) collector.add(*block);
    counting.get();
    monitor.progress("edges", static_cast<double>(block->first_row + block->rows) / block->columns);
  }
  return {collector.finish(), counter.result()};
}

/// What `Scene::near_pairs` is to nodes at their cells' centres.
Graph test_near_points(const RoadmapData& roadmap, const Allotment& allotment,
                       CollisionWorld& world, ThreadPool& threads, const Monitor& monitor) {
  const StageTimer timer(monitor.profile, "neighbours", roadmap.nodes.size(), "nodes");
  const Graph tried = pairs_of_near_points(roadmap, allotment.connect, allotment.graph,
                                           CpuExecutor(threads, monitor));
  std::vector<NodePair> pairs;
  for (std::int32_t node = 0; node < tried.node_count(); ++node) {
    for (const std::int32_t other : tried.neighbours(node)) {
      if (node < other) pairs.push_back({node, other});
    }
  }
  return changed_graph(
      tried, {.closed = NodeChecker(roadmap, world, threads, monitor).closed_among(pairs)});
}

void warn_of_closed_parts(const RoadmapData& roadmap, const Monitor& monitor) {
  const GivenGraph& graph = *roadmap.given;
  Listing nodes;
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    if (roadmap.is_disabled(node)) nodes.add("{}", graph.nodes[node].id);
  }
  Listing edges;
  for (const GivenGraph::Edge& edge : graph.edges) {
    if (!is_closed(edge, roadmap)) continue;
    edges.add("{} ({} to {})", edge.id, graph.nodes[edge.ends.a].id, graph.nodes[edge.ends.b].id);
  }
  if (!nodes.empty()) {
    monitor.warn(fmt::format("{} of the graph's {} nodes are blocked or outside the map: {}",
                             nodes.count(), graph.nodes.size(), nodes.text()));
  }
  if (!edges.empty()) {
    monitor.warn(
        fmt::format("the robot cannot travel {} of the graph's {} edges, so they are "
                    "closed: {}",
                    edges.count(), graph.edges.size(), edges.text()));
  }
}

}  // namespace

Edges connect_nodes(const RoadmapData& roadmap, std::optional<Graph> lanes, CollisionWorld& world,
                    Scene& scene, const Allotment& allotment, const RowConsumer& on_rows,
                    ThreadPool& threads, const Monitor& monitor) {
  Edges edges;
  if (allotment.matrices) {
    const auto rows = rows_of_nodes(roadmap, world, scene, *allotment.matrices, threads, monitor);
    edges = test_all_pairs(roadmap, *rows, allotment, on_rows, monitor);
  }
  if (!roadmap.contents.graph) return edges;
  if (roadmap.given) {
    edges.graph = graph_of_open_edges(roadmap);
  } else if (lanes) {
    edges.graph = *std::move(lanes);
  } else if (allotment.connect.kind != Connect::Kind::kAll) {
    edges.graph = roadmap.positions.empty()
                      ? scene.near_pairs(roadmap.nodes, allotment.connect, allotment.graph, monitor)
                      : test_near_points(roadmap, allotment, world, threads, monitor);
  }
  const StageTimer timer(monitor.profile, "graph", edges.graph.edge_count(), "edges");
  if (!roadmap.given) measure_edges(edges.graph, roadmap, threads);
  edges.connectivity = connectivity_of(edges.graph, threads);
  return edges;
}

std::optional<Edges> connect_as_bits(const RoadmapData& roadmap, Scene& scene, MemoryBudget memory,
                                     CollisionBits& collisions, ThreadPool& threads,
                                     const Monitor& monitor) {
  // The host's copy and the back end's two leave most of the memory to the map.
  const auto bytes = static_cast<double>(CollisionBits::bytes_for(std::ssize(roadmap.nodes)));
  if (roadmap.contents.graph || !roadmap.positions.empty() || 8 * bytes > memory.bytes)
    return std::nullopt;
  // Only a caller whose map came from the GPU is likely to want N there. Any other roadmap must
  // outlive the GPU.
  const bool goes_to_host = !roadmap.map.occupied.is_from_gpu();
  if (goes_to_host) collisions.claim_pages(threads);
  const auto connectivity = scene.all_pairs_as_bits(roadmap.nodes, collisions, monitor);
  if (!connectivity) return std::nullopt;
  if (goes_to_host) {
    const StageTimer timer(monitor.profile, "copy", bytes, "bytes");
    collisions.move_to_host();
  }
  monitor.progress("edges", 1);
  return Edges{{}, *connectivity};
}

void check_given_graph(RoadmapData& roadmap, CollisionWorld& world, ThreadPool& threads,
                       const Monitor& monitor) {
  const NodeChecker checker(roadmap, world, threads, monitor);
  roadmap.disabled = checker.disabled();
  roadmap.closed_lanes = checker.closed_among(joined_pairs(*roadmap.given));
  warn_of_closed_parts(roadmap, monitor);
}

}  // namespace prm
