#include "io/roadmap/consistency.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "io/roadmap/format.hpp"
#include "kernels/roadmap/given_edges.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

using roadmap_format::require;

void check_map(const Map& map) {
  const auto disjoint = [](std::uint64_t a, std::uint64_t b) { return (a & b) == 0; };
  require(std::ranges::equal(map.occupied.words(), map.unknown.words(), disjoint),
          "a cell of /map is both occupied and unknown");
  SpeedRun previous;
  for (const SpeedRun run : map.speed_zones) {
    require(std::pair(run.y, run.first_x) >= std::pair(previous.y, previous.end_x) &&
                run.first_x >= 0 && run.first_x < run.end_x && run.end_x <= map.extent().nx &&
                run.y < map.extent().ny && run.limit > 0 && is_speed_limit(run.limit),
            "/map/speed_zones holds a value out of range or out of order");
    previous = run;
  }
}

void check_nodes(const RoadmapData& roadmap) {
  const Map& map = roadmap.map;
  const BitGrid blocked = obstacles(map, roadmap.robot);
  for (std::size_t node = 0; node < roadmap.nodes.size(); ++node) {
    const Cell cell = roadmap.nodes[node];
    require(blocked.extent().contains(cell), "a node lies outside the map");
    // A vehicle's pivot may lie outside its body.
    require(roadmap.is_disabled(node) || map.has_poses || !blocked.test(cell),
            "a node lies in a blocked cell");
    if (roadmap.positions.empty()) continue;
    const Point at = roadmap.positions[node];
    require(std::isfinite(distance({}, at)) && nearest_cell(at, map) == cell &&
                (roadmap.is_disabled(node) || map.locate(at)),
            "/nodes does not lie in /cells");
  }
  const auto is_finite = [](double angle) { return std::isfinite(angle); };
  require(std::ranges::all_of(roadmap.yaws_rad, is_finite) &&
              std::ranges::all_of(roadmap.routes.headings_rad, is_finite),
          "a yaw is not a number");
  require(std::ranges::all_of(roadmap.disabled, [](std::uint8_t flag) { return flag <= 1; }),
          "/disabled is not 0 or 1");
}

void check_closed_lanes(const RoadmapData& roadmap) {
  std::pair previous{0, 0};
  for (const auto [a, b] : roadmap.closed_lanes) {
    require(std::pair(a, b) > previous && a < b && b < roadmap.graph.node_count(),
            "/graph/closed holds an index out of range or out of order");
    require(roadmap.graph.find(a, b) < 0 && roadmap.graph.find(b, a) < 0,
            "/graph/closed holds an open edge");
    previous = {a, b};
  }
}

void check_symmetry(const Graph& graph, const Monitor& monitor) {
  // Rows are visited in order, so each row's entries are asked for in order too.
  std::vector<std::int64_t> mirror(graph.indptr);
  for (std::int32_t node = 0; node < graph.node_count(); ++node) {
    monitor.check();
    for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry) {
      const std::int32_t other = graph.indices[entry];
      if (other < node) {
        require(entry < mirror[node], "/graph is not symmetric");
        continue;
      }
      const std::int64_t back = mirror[other]++;
      require(back < graph.indptr[other + 1] && graph.indices[back] == node &&
                  graph.lengths_m[back] == graph.lengths_m[entry] &&
                  graph.cost(back) == graph.cost(entry),
              "/graph is not symmetric");
    }
  }
}

/// Exports look up the given edge behind each entry.
void check_given_graph_rows(const RoadmapData& roadmap) {
  for (const GivenGraph::Edge& edge : roadmap.given->edges) {
    const auto [a, b] = edge.ends;
    require(std::min(a, b) >= 0 && std::max(a, b) < std::ssize(roadmap.nodes) && a != b &&
                is_speed_limit(edge.speed_limit) && is_penalty(edge.penalty),
            "/graph/given holds a value out of range");
  }
  const Graph open = graph_of_open_edges(roadmap);
  require(open.indptr == roadmap.graph.indptr && open.indices == roadmap.graph.indices,
          "/graph does not hold the open edges of /graph/given");
}

void check_routes(const RoadmapData& roadmap) {
  const WaypointRoutes& routes = roadmap.routes;
  for (const std::int32_t node : routes.nodes) {
    require(node >= -1 && node < std::ssize(roadmap.nodes),
            "/waypoints/node holds an index out of range");
  }
  for (const double length_m : routes.lengths_m) {
    require(length_m >= 0, "/routes/length holds an impossible length");
  }
  require(routes.offsets.front() == 0 && routes.offsets.back() == std::ssize(routes.points) &&
              std::ranges::is_sorted(routes.offsets),
          "/routes/offsets does not divide /routes/points into routes");
  for (const Point point : routes.points) {
    require(roadmap.map.has_poses ? std::isfinite(distance({}, point))
                                  : roadmap.map.locate(point).has_value(),
            "a route leaves the map");
  }
  std::vector<bool> visited(routes.nodes.size());
  for (const std::int32_t stop : routes.tour) {
    require(stop >= 0 && stop < std::ssize(visited) && !visited[stop],
            "/routes/tour holds an index out of range or twice");
    visited[stop] = true;
  }
}

}  // namespace

void check_consistency(const RoadmapData& roadmap, const Monitor& monitor) {
  require(roadmap.component_count <= std::ssize(roadmap.nodes),
          "it counts more components than nodes");
  check_map(roadmap.map);
  check_nodes(roadmap);
  check_routes(roadmap);
  if (roadmap.contents.graph) {
    check_rows(roadmap.graph, monitor);
    if (!roadmap.graph.is_directed) check_symmetry(roadmap.graph, monitor);
    require(roadmap.edge_count == roadmap.graph.edge_count(), "its edge count is not /graph's");
  }
  check_closed_lanes(roadmap);
  if (roadmap.given) check_given_graph_rows(roadmap);
}

void check_rows(const Graph& graph, const Monitor& monitor) {
  require(graph.indptr.front() == 0 && graph.indptr.back() == std::ssize(graph.indices) &&
              std::ranges::is_sorted(graph.indptr),
          "/graph/indptr does not divide /graph/indices into rows");
  for (std::int32_t node = 0; node < graph.node_count(); ++node) {
    monitor.check();
    for (std::int32_t previous = -1; const std::int32_t other : graph.neighbours(node)) {
      require(other > previous && other < graph.node_count() && other != node,
              "/graph/indices holds an index out of range or out of order");
      previous = other;
    }
  }
  const auto is_length = [](float length_m) { return length_m >= 0 && std::isfinite(length_m); };
  require(std::ranges::all_of(graph.lengths_m, is_length),
          "/graph/data holds an impossible length");
  require(std::ranges::all_of(graph.speed_limits, is_speed_limit) &&
              std::ranges::all_of(graph.penalties, is_penalty),
          "/graph holds an impossible speed limit or penalty");
}

CollisionMatrixCheck::CollisionMatrixCheck(std::int32_t nodes)
    : weights_(nodes), row_sums_(nodes), column_sums_(nodes) {
  // Odd, so that a single wrong entry always shows.
  std::minstd_rand random(nodes);
  for (std::uint16_t& weight : weights_) weight = static_cast<std::uint16_t>(random() | 1);
}

void CollisionMatrixCheck::add(const RowBlock& block) {
  const std::int32_t columns = block.columns;
  const std::uint16_t* __restrict weights = weights_.data();
  std::uint16_t* __restrict column_sums = column_sums_.data();
  for (std::int32_t row = 0; row < block.rows; ++row) {
    const std::int32_t node = block.first_row + row;
    const std::uint8_t* __restrict values = block.collisions + std::int64_t{row} * columns;
    const std::uint16_t own_weight = weights[node];
    std::uint16_t sum = 0;
    std::uint32_t ones = 0;
    std::uint8_t bits = 0;
    for (std::int32_t column = 0; column < columns; ++column) {
      sum += values[column] * weights[column];
      column_sums[column] += values[column] * own_weight;
      ones += values[column];
      bits |= values[column];
    }
    require(bits <= 1 && values[node] == 0, "/N is not 0 or 1 with a zero diagonal");
    row_sums_[node] = sum;
    collisions_ += ones;
  }
}

std::int64_t CollisionMatrixCheck::finish(bool is_symmetric) const {
  require(!is_symmetric || row_sums_ == column_sums_, "/N is not symmetric");
  const std::int64_t nodes = std::ssize(weights_);
  return (nodes * (nodes - 1) - collisions_) / (is_symmetric ? 2 : 1);
}

}  // namespace prm
