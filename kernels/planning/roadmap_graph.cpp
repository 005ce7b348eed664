#include "kernels/planning/roadmap_graph.hpp"

#include <numeric>

namespace prm {
namespace {

/// Returns an upper bound on the cost of a shortest path between two nodes. Such a path leaves each
/// node at most once. If all edges run both ways, it also costs no more than the path through the
/// root of a breadth-first tree.
double dearest_way(const RoadmapEdges& roadmap) {
  const RoadmapData& data = *roadmap.data;
  const auto count = static_cast<std::int32_t>(data.nodes.size());
  double dearest = 0;
  if (data.graph.is_directed) {
    for (std::int32_t node = 0; node < count; ++node) {
      double leaving = 0;
      for_each_edge_from(roadmap, node, [&](std::int32_t /*to*/, std::int64_t entry) {
        leaving = std::max(leaving, data.graph.cost(entry));
      });
      dearest += leaving;
    }
    return dearest;
  }
  std::vector<double> depths(count, -1);
  std::vector<std::int32_t> tree;
  for (std::int32_t root = 0, done = 0; root < count; ++root) {
    if (depths[root] < 0) depths[tree.emplace_back(root)] = 0;
    for (; done < std::ssize(tree) && std::ssize(tree) < count; ++done) {
      const std::int32_t from = tree[done];
      for_each_edge_from(roadmap, from, [&](std::int32_t to, std::int64_t entry) {
        if (depths[to] >= 0) return;
        const double cost =
            entry < 0 ? distance(data.position(from), data.position(to)) : data.graph.cost(entry);
        dearest = std::max(dearest, 2 * (depths[tree.emplace_back(to)] = depths[from] + cost));
      });
    }
  }
  return dearest;
}

/// Returns the metric with the finest unit at which no route's weight overflows.
WeightMetric metric_for(const RoadmapEdges& roadmap) {
  const Map& map = roadmap.data->map;
  const Graph& graph = roadmap.data->graph;
  const Point cell_m = map.geometry.resolution();
  const double across_m = WeightMetric::diagonal_m(map.extent(), cell_m) + cell_m.z;
  double to_edge = across_m;
  for (const SpeedRun& run : map.speed_zones)
    to_edge = std::max(to_edge, edge_cost(across_m, run.limit));
  double along_edge = across_m;
  for (std::int64_t entry = 0; entry < std::ssize(graph.indices) && graph.has_costs(); ++entry)
    along_edge = std::max(along_edge, graph.cost(entry));

  const double unit_m = (dearest_way(roadmap) + 2 * (to_edge + along_edge)) / 0x1p30;
  WeightMetric metric = WeightMetric::of(map.extent(), cell_m, unit_m, 1);
  // An end and a node may each lie anywhere in its cell, and float32 rounds their distance.
  metric.slack = 2 * metric({}, Cell{1, 1, map.extent().nz > 1 ? 1 : 0}) + metric.diagonal / 65'536;
  return metric;
}

Vertices vertices_of(const RoadmapData& data, SearchMemory& memory) {
  Vertices vertices(&memory);
  vertices.reserve(data.nodes.size());
  for (std::size_t node = 0; node < data.nodes.size(); ++node)
    vertices.push_back({.cell = data.nodes[node],
                        .reach = data.is_disabled(node) ? std::uint8_t{0} : Vertex::kAnyReach});
  return vertices;
}

std::vector<Vec> offsets_of(const RoadmapData& data) {
  std::vector<Vec> offsets;
  offsets.reserve(data.positions.size());
  for (std::size_t node = 0; node < data.positions.size(); ++node)
    offsets.push_back(
        GridPoint::of(data.positions[node], data.nodes[node], data.map.geometry).offset);
  return offsets;
}

}  // namespace

/// The graph with its edges reversed. It serves only to look up the edges that enter a node.
class RoadmapGraph::Reversed : public SearchGraph {
 public:
  explicit Reversed(const RoadmapGraph& graph)
      : SearchGraph(graph.metric(), vertices_of(*graph.roadmap_.data, graph.memory()), {}, {},
                    graph.memory()),
        entering_(graph.size(), &graph.memory()) {
    std::vector<Edge> scratch;
    for (std::int32_t from = 0; from < graph.size(); ++from) {
      for (const Edge edge : graph.edges(from, scratch))
        entering_[edge.to].push_back({from, edge.weight});
    }
  }

  AnyWalk walk() const override { return {}; }
  std::optional<NearbyVertices> nearby(const CpuExecutor& /*executor*/) const override {
    return std::nullopt;
  }

 private:
  void find_edges(std::int32_t vertex, std::vector<Edge>& edges) const override {
    edges.assign(entering_[vertex].begin(), entering_[vertex].end());
  }
  void find_seen(const GridPoint& /*from*/, std::vector<Edge>& /*edges*/) const override {}

  std::pmr::vector<std::pmr::vector<Edge>> entering_;
};

RoadmapGraph::RoadmapGraph(const RoadmapEdges& roadmap, AnyWalk walk, SceneSource scenes,
                           SearchMemory& memory)
    : SearchGraph(metric_for(roadmap), vertices_of(*roadmap.data, memory),
                  offsets_of(*roadmap.data), std::move(scenes), memory),
      roadmap_(roadmap),
      walk_(walk) {
  for (std::int32_t node = 0; node < size(); ++node) {
    if (!roadmap.data->is_disabled(node)) enabled_.push_back(node);
  }
  if (roadmap.data->graph.is_directed) reversed_ = std::make_unique<Reversed>(*this);
}

void RoadmapGraph::find_edges(std::int32_t vertex, std::vector<Edge>& edges) const {
  for_each_edge_from(roadmap_, vertex, [&](std::int32_t to, std::int64_t entry) {
    edges.push_back({to, entry < 0 ? metric()(point(vertex), point(to))
                                   : metric().of_cost(roadmap_.data->graph.cost(entry))});
  });
}

}  // namespace prm
