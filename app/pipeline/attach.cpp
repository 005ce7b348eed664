#include "app/pipeline/attach.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <queue>
#include <tuple>

#include "kernels/planning/robot.hpp"

namespace prm {
namespace {

/// Places so near to each other are one, since people round the coordinates that they copy.
constexpr double kSamePlaceM = 0.01;
/// Of edges that overlap, the shortest must win: it ends at the junctions that are there already.
constexpr double kLengthCounts = 1e-6;

/// A point on an edge.
struct Foot {
  double rank = 0;
  std::size_t edge = 0;
  double share = 0;  ///< Of the way from its start to its end.
  int onwards = 0;   ///< Which way to look on if it is hidden: 1, -1, or 0 for both.

  bool operator>(const Foot& other) const {
    return std::tie(rank, edge, share) > std::tie(other.rank, other.edge, other.share);
  }
};

class Attacher {
 public:
  Attacher(GivenGraph& graph, const Map& map, const Robot& robot, const Monitor& monitor)
      : graph_(graph),
        robot_(robot),
        monitor_(monitor),
        step_m_(std::min(map.geometry.resolution().x, map.geometry.resolution().y)),
        same_m_(std::min(kSamePlaceM, step_m_ / 2)) {
    for (const GivenGraph::Node& node : graph.nodes) next_id_ = std::max(next_id_, node.id + 1);
    for (const GivenGraph::Edge& edge : graph.edges) next_id_ = std::max(next_id_, edge.id + 1);
  }

  /// The node for a place where the robot may be, and whether it could be joined to the graph.
  std::pair<std::int32_t, bool> node_for(Point place) {
    if (const std::optional<std::int32_t> node = node_at(place)) return {*node, true};
    const std::optional<Foot> foot = nearest_in_sight(place);
    const std::int32_t node = add_node(place);
    if (!foot) return {node, false};

    const NodePair ends = graph_.edges[foot->edge].ends;
    const Point on_edge = point_at(foot->edge, foot->share);
    const auto leads_to = [&](std::int32_t end) { return sees(position(end), place); };
    const auto is_at = [&](std::int32_t end) {
      return distance(on_edge, position(end)) <= same_m_ && leads_to(end);
    };
    std::int32_t junction = is_at(ends.a) ? ends.a : ends.b;
    if (!is_at(junction)) {
      const bool is_on_edge = distance(on_edge, place) <= same_m_;
      junction = is_on_edge && leads_to(ends.a) && leads_to(ends.b) ? node : add_node(on_edge);
      add_halves(ends, junction, foot->share);
    }
    if (junction != node) {
      add_edge({.ends = {node, junction}});
      add_edge({.ends = {junction, node}});
    }
    return {node, true};
  }

 private:
  Point position(std::int32_t node) const { return graph_.nodes[node].position; }
  bool sees(Point a, Point b) const {
    return robot_.is_valid(a) && robot_.is_valid(b) && robot_.is_valid(a, b);
  }
  Point point_at(std::size_t edge, double share) const {
    const Point a = position(graph_.edges[edge].ends.a);
    const Point b = position(graph_.edges[edge].ends.b);
    if (share == 1) return b;
    return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
  }
  double length_m(std::size_t edge) const { return distance(point_at(edge, 0), point_at(edge, 1)); }

  std::optional<std::int32_t> node_at(Point place) const {
    std::optional<std::int32_t> best;
    for (std::int32_t node = 0; node < std::ssize(graph_.nodes); ++node) {
      const double away_m = distance(position(node), place);
      const bool is_nearer = best ? away_m < distance(position(*best), place) : away_m <= same_m_;
      if (is_nearer && robot_.is_valid(position(node))) best = node;
    }
    return best;
  }

  double share_nearest_to(Point place, std::size_t edge) const {
    const Point a = point_at(edge, 0);
    const Point b = point_at(edge, 1);
    const double along = (place.x - a.x) * (b.x - a.x) + (place.y - a.y) * (b.y - a.y) +
                         (place.z - a.z) * (b.z - a.z);
    return along > 0 ? std::min(along / length_m(edge) / length_m(edge), 1.0) : 0;
  }

  /// Where an edge's nearest point is hidden, the search goes on along it, a cell at a time.
  std::optional<Foot> nearest_in_sight(Point place) const {
    std::priority_queue<Foot, std::vector<Foot>, std::greater<>> feet;
    const auto offer = [&](std::size_t edge, double share, int onwards) {
      feet.push({distance(point_at(edge, share), place) + kLengthCounts * length_m(edge), edge,
                 share, onwards});
    };
    for (std::size_t edge = 0; edge < graph_.edges.size(); ++edge)
      offer(edge, share_nearest_to(place, edge), 0);
    while (!feet.empty()) {
      monitor_.check();
      const Foot foot = feet.top();
      feet.pop();
      if (foot.onwards == 0 && !sees(point_at(foot.edge, 0), point_at(foot.edge, 1))) continue;
      if (sees(point_at(foot.edge, foot.share), place)) return foot;
      const double step = step_m_ / std::max(length_m(foot.edge), step_m_);
      if (foot.onwards >= 0 && foot.share < 1)
        offer(foot.edge, std::min(foot.share + step, 1.0), 1);
      if (foot.onwards <= 0 && foot.share > 0)
        offer(foot.edge, std::max(foot.share - step, 0.0), -1);
    }
    return std::nullopt;
  }

  /// Each edge between the two ends gets two halves, with its properties and their share of its
  /// penalty.
  void add_halves(NodePair ends, std::int32_t junction, double share) {
    std::vector<GivenGraph::Edge> whole;
    std::ranges::copy_if(graph_.edges, std::back_inserter(whole), [&](const auto& edge) {
      return edge.ends == ends || edge.ends == NodePair{ends.b, ends.a};
    });
    for (GivenGraph::Edge& first : whole) {
      GivenGraph::Edge second = first;
      first.penalty *= static_cast<float>(first.ends == ends ? share : 1 - share);
      second.penalty -= first.penalty;
      first.ends.b = second.ends.a = junction;
      add_edge(std::move(first));
      add_edge(std::move(second));
    }
  }

  std::int32_t add_node(Point place) {
    graph_.nodes.push_back({next_id_++, place});
    return static_cast<std::int32_t>(graph_.nodes.size() - 1);
  }
  void add_edge(GivenGraph::Edge edge) {
    edge.id = next_id_++;
    graph_.edges.push_back(std::move(edge));
  }

  GivenGraph& graph_;
  const Robot& robot_;
  const Monitor& monitor_;
  double step_m_;
  double same_m_;
  std::int64_t next_id_ = 0;
};

}  // namespace

std::vector<std::int32_t> attach_waypoints(GivenGraph& graph, const Map& map, const Robot& robot,
                                           const Monitor& monitor) {
  Attacher attacher(graph, map, robot, monitor);
  std::vector<std::int32_t> nodes;
  for (const Waypoint& waypoint : map.waypoints) {
    if (!robot.is_valid(waypoint.position)) {
      nodes.push_back(-1);
      continue;
    }
    const auto [node, is_joined] = attacher.node_for(waypoint.position);
    nodes.push_back(node);
    if (is_joined) continue;
    monitor.warn(fmt::format(
        "waypoint {} has no open edge of the graph in sight, so its node has none; draw one to it",
        nodes.size()));
  }
  return nodes;
}

}  // namespace prm
