#include "io/render/readable_edges.hpp"

#include <algorithm>
#include <limits>

#include "io/roadmap/lanes.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/collision/true_margin.hpp"
#include "kernels/model/metric.hpp"

namespace prm {
namespace {

constexpr std::int32_t kNeighbours = 24;
/// Seen from above, height only breaks ties.
constexpr double kHeightCounts = 1.0 / 1024;

bool joins(const Graph& graph, std::int32_t a, std::int32_t b) {
  return std::ranges::binary_search(graph.neighbours(a), b);
}

std::vector<NodePair> all_edges(const Graph& graph) {
  std::vector<NodePair> edges;
  for (std::int32_t a = 0; a < graph.node_count(); ++a) {
    for (const std::int32_t b : graph.neighbours(a)) {
      if (a < b) edges.push_back({a, b});
    }
  }
  return edges;
}

}  // namespace

std::vector<NodePair> readable_edges(const RoadmapData& roadmap,
                                     std::span<const std::int32_t> shown, const BitGrid& blocked,
                                     ThreadPool& threads, const Monitor& monitor) {
  if (shown.size() < 2) return {};
  if (has_lanes(roadmap)) return all_edges(roadmap.graph);
  std::vector<Cell> cells(shown.size());
  std::ranges::transform(shown, cells.begin(), [&](int node) { return roadmap.nodes[node]; });

  const Point side = roadmap.map.geometry.resolution();
  const Point from_above{side.x, side.y, std::min(side.x, side.y) * kHeightCounts};
  // Testing these few pairs again gives what N holds, sooner than reading N would. A stored graph
  // may join only nodes that are near in space, not all that look near from above.
  const auto backend = make_cpu_backend(threads);
  const auto scene = backend->load(blocked, roadmap.contents.graph ? side : from_above, monitor);
  if (roadmap.robot.continuous && roadmap.robot.has_margin()) {
    const FreeSpace space(roadmap.map, roadmap.robot, monitor);
    scene->use_true_margin({space, std::numeric_limits<double>::infinity(), threads, monitor},
                           monitor);
  }
  const Graph near = scene->near_pairs(cells, {Connect::Kind::kNearest, kNeighbours}, {}, monitor);
  const auto is_edge = [&](std::int32_t a, std::int32_t b) {
    return joins(near, a, b) &&
           (!roadmap.contents.graph || joins(roadmap.graph, shown[a], shown[b]));
  };
  const auto squared = [&, metric = Metric::of(from_above)](std::int32_t a, std::int32_t b) {
    const double length_m = metric(cells[a], cells[b]);
    return length_m * length_m;
  };

  std::vector<NodePair> edges;
  for (std::int32_t a = 0; a < near.node_count(); ++a) {
    monitor.check();
    for (const std::int32_t b : near.neighbours(a)) {
      const auto is_on_the_way = [&](std::int32_t c) {
        return squared(a, c) + squared(c, b) < squared(a, b) && is_edge(a, c) && is_edge(c, b);
      };
      if (a < b && is_edge(a, b) && std::ranges::none_of(near.neighbours(a), is_on_the_way)) {
        edges.push_back({shown[a], shown[b]});
      }
    }
  }
  return edges;
}

}  // namespace prm
