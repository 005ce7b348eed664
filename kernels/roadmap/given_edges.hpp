#pragma once

#include <vector>

#include "kernels/model/given_graph.hpp"
#include "kernels/model/roadmap_data.hpp"

// Turns the edges of an imported graph (GivenGraph) into the roadmap's Graph.

namespace prm {

/// The pairs of nodes that the graph's edges join, one way or both: a < b, in row order.
std::vector<NodePair> joined_pairs(const GivenGraph& graph);

bool is_closed(const GivenGraph::Edge& edge, const RoadmapData& roadmap);

/// The lower of a given edge's own speed limit and the zones'.
float speed_limit_of(const GivenGraph::Edge& edge, const RoadmapData& roadmap);

/// The given edge behind each entry of the roadmap's graph. Those are the edges that are not
/// closed; of several from one node to another, the cheapest, and then the first.
std::vector<const GivenGraph::Edge*> open_edges(const RoadmapData& roadmap);

/// The graph of open_edges(), with its lengths and costs.
Graph graph_of_open_edges(const RoadmapData& roadmap);

}  // namespace prm
