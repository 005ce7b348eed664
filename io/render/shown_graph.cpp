#include "io/render/shown_graph.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "kernels/backend/backend.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/true_margin.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/planning/robot.hpp"

namespace prm {
namespace {

/// Past this, edges would be too short to see.
constexpr std::size_t kMostNodes = 60'000;
constexpr std::int32_t kNeighbours = 24;
/// Seen from above, height only breaks ties.
constexpr double kHeightCounts = 1.0 / 1024;

bool joins(const Graph& graph, std::int32_t a, std::int32_t b) {
  return std::ranges::binary_search(graph.neighbours(a), b);
}

/// `shown` holds the roadmap's numbers of the nodes, in order.
void add_all_edges(const Graph& graph, std::span<const std::int32_t> shown, ShownGraph& result) {
  for (std::int32_t a = 0; a < std::ssize(shown); ++a) {
    for (const std::int32_t node : graph.neighbours(shown[a])) {
      const auto b = static_cast<int>(std::ranges::lower_bound(shown, node) - shown.begin());
      if (b == std::ssize(shown) || shown[b] != node) continue;
      const bool is_one_way = !joins(graph, node, shown[a]);
      if (a < b || is_one_way) result.edges.push_back({a, b});
      if (is_one_way) result.one_way.push_back({a, b});
    }
  }
}

/// Whether the roadmap has an edge between two nodes whose cells' centres are joined.
std::function<bool(std::int32_t, std::int32_t)> edge_test(const RoadmapData& roadmap,
                                                          ThreadPool& threads,
                                                          const Monitor& monitor) {
  if (roadmap.contents.graph)
    return [&](std::int32_t a, std::int32_t b) { return joins(roadmap.graph, a, b); };
  if (roadmap.positions.empty()) return [](std::int32_t, std::int32_t) { return true; };
  const auto world = std::make_shared<CollisionWorld>(roadmap.map, roadmap.robot,
                                                      make_cpu_backend(threads), threads, monitor);
  const auto robot = make_robot(roadmap.map, roadmap.robot, *world, threads, monitor);
  return [&, world, robot](std::int32_t a, std::int32_t b) {
    return robot->is_valid(roadmap.positions[a], roadmap.positions[b]);
  };
}

std::vector<NodePair> readable_edges(const Subject& subject, Seen seen,
                                     std::span<const std::int32_t> shown, ThreadPool& threads,
                                     const Monitor& monitor) {
  const RoadmapData& roadmap = *subject.roadmap;
  std::vector<Cell> cells;
  for (const std::int32_t node : shown) cells.push_back(roadmap.nodes[node]);
  const Point side = roadmap.map.geometry.resolution();
  Point as_seen = side;
  if (seen == Seen::kFromAbove) as_seen.z = std::min(side.x, side.y) * kHeightCounts;
  // Testing these few pairs again gives what N holds, sooner than reading N would. A stored graph
  // may join only nodes that are near in space, not all that look near from above.
  const auto backend = make_cpu_backend(threads);
  const auto scene =
      backend->load(subject.blocked, roadmap.contents.graph ? side : as_seen, monitor);
  if (roadmap.robot.continuous && roadmap.robot.has_margin()) {
    const FreeSpace space(roadmap.map, roadmap.robot, monitor);
    scene->use_true_margin({space, std::numeric_limits<double>::infinity(), threads, monitor},
                           monitor);
  }
  const Graph near = scene->near_pairs(cells, {Connect::Kind::kNearest, kNeighbours}, {}, monitor);
  const auto is_edge = [&, test = edge_test(roadmap, threads, monitor)](std::int32_t a,
                                                                        std::int32_t b) {
    return joins(near, a, b) && test(shown[a], shown[b]);
  };
  const auto squared = [&, metric = Metric::of(as_seen)](std::int32_t a, std::int32_t b) {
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
        edges.push_back({a, b});
      }
    }
  }
  return edges;
}

}  // namespace

ShownGraph shown_graph(const Subject& subject, Seen seen, std::optional<std::int32_t> layer,
                       ThreadPool& threads, const Monitor& monitor) {
  if (subject.roadmap == nullptr) return {};
  const RoadmapData& roadmap = *subject.roadmap;
  std::vector<std::int32_t> shown;
  for (std::int32_t node = 0; node < std::ssize(roadmap.nodes); ++node) {
    const Cell cell = roadmap.nodes[node];
    if (!roadmap.is_disabled(node) && cell.z == layer.value_or(cell.z)) shown.push_back(node);
  }
  ShownGraph graph;
  const std::size_t stride = divide_up(shown.size(), kMostNodes);
  for (std::size_t k = 0; k < shown.size(); k += stride) {
    graph.nodes.push_back(roadmap.position(shown[k]));
  }
  // A vehicle's edges are curves, which straight lines would belie.
  if (stride > 1 || shown.size() < 2 || roadmap.robot.vehicle) return graph;
  if (roadmap.rules.connect.is_drawn()) {
    add_all_edges(roadmap.graph, shown, graph);
  } else {
    graph.edges = readable_edges(subject, seen, shown, threads, monitor);
  }
  return graph;
}

}  // namespace prm
