#include "io/roadmap/packed_graph.hpp"

#include <algorithm>

#include "io/files/checksum.hpp"
#include "io/roadmap/format.hpp"

namespace prm {

PackedGraph pack(const GivenGraph& graph) {
  PackedGraph packed;
  const auto add_line = [&](const std::string& line) {
    packed.properties.insert(packed.properties.end(), line.begin(), line.end());
    packed.properties.push_back('\n');
  };
  add_line(graph.properties);
  for (const GivenGraph::Node& node : graph.nodes) {
    packed.positions.push_back(node.position);
    packed.node_ids.push_back(node.id);
    add_line(node.properties);
  }
  for (const GivenGraph::Edge& edge : graph.edges) {
    packed.edge_ids.push_back(edge.id);
    packed.edge_ends.push_back(edge.ends);
    packed.edge_costs.insert(packed.edge_costs.end(), {edge.speed_limit, edge.penalty});
    add_line(edge.properties);
  }
  return packed;
}

GivenGraph unpack(const PackedGraph& packed) {
  auto next = packed.properties.begin();
  const auto take_line = [&] {
    const auto end = std::find(next, packed.properties.end(), '\n');
    roadmap_format::require(end != packed.properties.end(), "/graph/given/properties lacks a line");
    std::string line(next, end);
    next = end + 1;
    return line;
  };
  GivenGraph graph{.properties = take_line()};
  for (std::size_t k = 0; k < packed.node_ids.size(); ++k)
    graph.nodes.push_back({packed.node_ids[k], packed.positions[k], take_line()});
  for (std::size_t k = 0; k < packed.edge_ids.size(); ++k) {
    graph.edges.push_back({packed.edge_ids[k], packed.edge_ends[k], packed.edge_costs[2 * k],
                           packed.edge_costs[2 * k + 1], take_line()});
  }
  return graph;
}

std::uint64_t checksum_of(const PackedGraph& packed) {
  return Checksum()
      .add(std::span(packed.positions))
      .add(std::span(packed.node_ids))
      .add(std::span(packed.edge_ids))
      .add(std::span(packed.edge_ends))
      .add(std::span(packed.edge_costs))
      .add(std::span(packed.properties))
      .value();
}

}  // namespace prm
