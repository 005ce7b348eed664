#include "kernels/roadmap/given_edges.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "kernels/model/speed_zones.hpp"
#include "kernels/roadmap/assembly.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

NodePair lower_first(NodePair ends) {
  return {std::min(ends.a, ends.b), std::max(ends.a, ends.b)};
}

}  // namespace

std::vector<NodePair> joined_pairs(const GivenGraph& graph) {
  std::vector<NodePair> pairs;
  pairs.reserve(graph.edges.size());
  for (const GivenGraph::Edge& edge : graph.edges) pairs.push_back(lower_first(edge.ends));
  std::ranges::sort(pairs, in_row_order);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

bool is_closed(const GivenGraph::Edge& edge, const RoadmapData& roadmap) {
  return std::ranges::binary_search(roadmap.closed_lanes, lower_first(edge.ends), in_row_order);
}

float speed_limit_of(const GivenGraph::Edge& edge, const RoadmapData& roadmap) {
  return lower_limit(edge.speed_limit, speed_limit_along(roadmap.map, roadmap.position(edge.ends.a),
                                                         roadmap.position(edge.ends.b)));
}

std::vector<const GivenGraph::Edge*> open_edges(const RoadmapData& roadmap) {
  const NodePlaces places(roadmap);
  std::vector<std::tuple<std::int32_t, std::int32_t, double, const GivenGraph::Edge*>> ranked;
  for (const GivenGraph::Edge& edge : roadmap.given->edges) {
    if (is_closed(edge, roadmap)) continue;
    const auto [from, to] = edge.ends;
    const double cost =
        edge_cost(places.length_m(from, to), speed_limit_of(edge, roadmap), edge.penalty);
    ranked.emplace_back(from, to, cost, &edge);
  }
  std::ranges::sort(ranked);
  std::vector<const GivenGraph::Edge*> edges;
  for (const auto& [from, to, cost, edge] : ranked) {
    if (edges.empty() || edges.back()->ends != edge->ends) edges.push_back(edge);
  }
  return edges;
}

Graph graph_of_open_edges(const RoadmapData& roadmap) {
  const NodePlaces places(roadmap);
  Graph graph{.indptr = std::vector<std::int64_t>(roadmap.nodes.size() + 1)};
  for (const GivenGraph::Edge* edge : open_edges(roadmap)) {
    ++graph.indptr[edge->ends.a + 1];
    graph.indices.push_back(edge->ends.b);
    graph.lengths_m.push_back(places.length_m(edge->ends.a, edge->ends.b));
    graph.speed_limits.push_back(speed_limit_of(*edge, roadmap));
    graph.penalties.push_back(edge->penalty);
  }
  std::partial_sum(graph.indptr.begin(), graph.indptr.end(), graph.indptr.begin());
  drop_if_all_zero(graph.speed_limits);
  drop_if_all_zero(graph.penalties);
  graph.is_directed = graph.lacks_a_mirror_image();
  return graph;
}

}  // namespace prm
