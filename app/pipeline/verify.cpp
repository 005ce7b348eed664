#include "app/pipeline/verify.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/pipeline/node_checker.hpp"
#include "app/pipeline/vehicles.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/backend/comparison.hpp"
#include "kernels/base/host_resources.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/free_space.hpp"
#include "kernels/corners/free_boxes.hpp"
#include "kernels/model/speed_zones.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/roadmap/given_edges.hpp"
#include "kernels/vehicle/path_check.hpp"

namespace prm {
namespace {

double spare_bytes() {
  return static_cast<double>(available_memory()) / 2;
}

/// Whether a route should exist. What it takes to tell is made when first needed.
class Connections {
 public:
  Connections(const RoadmapData& roadmap, CollisionWorld& world, ThreadPool& threads,
              const Monitor& monitor)
      : roadmap_(roadmap), world_(world), threads_(threads), monitor_(monitor) {}

  bool join(Point start, Point goal) {
    if (!robot_) robot_ = make_robot(roadmap_.map, roadmap_.robot, world_, threads_, monitor_);
    if (!robot_->is_valid(start) || !robot_->is_valid(goal)) return false;
    if (!grid_) {
      grid_ = robot_->grid(threads_, monitor_);
      regions_.emplace(grid_->checker()->blocked().view(), monitor_);
    }
    const std::optional<Cell> a = grid_->anchor(start);
    const std::optional<Cell> b = grid_->anchor(goal);
    return a && b && regions_->connected(*a, *b);
  }

 private:
  const RoadmapData& roadmap_;
  CollisionWorld& world_;
  ThreadPool& threads_;
  const Monitor& monitor_;
  std::shared_ptr<const RoundRobot> robot_;
  std::shared_ptr<const RobotGrid> grid_;
  std::optional<FreeBoxes> regions_;
};

/// A robot of whole cells may start or stop on an obstacle's side, so that segment is passed over.
bool keeps_clear(std::span<const Point> route, const FreeSpace& space, const RobotModel& robot) {
  const auto touches = [&](Point end) {
    return !robot.continuous && !space.is_legal(space.from_world(end));
  };
  if (touches(route.front())) route = route.subspan(1);
  if (touches(route.back())) route = route.first(route.size() - 1);
  return route.empty() || space.check(route).fault == PathCheck::Fault::kNone;
}

}  // namespace

RoadmapVerifier::RoadmapVerifier(ThreadPool& threads, Monitor monitor)
    : threads_(threads), monitor_(std::move(monitor)), plain_(make_plain_backend(threads)) {}

RoadmapVerifier::~RoadmapVerifier() = default;

void RoadmapVerifier::begin(const RoadmapData& roadmap) {
  comparison_ = std::make_unique<Comparison>(plain_->name());
  if (roadmap.robot.vehicle) return begin_poses(roadmap);
  world_ = std::make_unique<CollisionWorld>(roadmap.map, roadmap.robot, plain_, threads_, monitor_);
  if (!roadmap.positions.empty() || roadmap.given)
    checker_ = std::make_unique<NodeChecker>(roadmap, *world_, threads_, monitor_);
  for (std::int32_t node = 0; node < std::ssize(roadmap.nodes); ++node) {
    const bool disabled = roadmap.is_disabled(node);
    const bool is_blocked =
        checker_ ? !checker_->admits(node) : world_->blocked().test(roadmap.nodes[node]);
    if (is_blocked != disabled) {
      comparison_->fail(fmt::format(
          "node {} {}", node, disabled ? "is disabled in a free cell" : "lies in a blocked cell"));
    }
  }
  if (roadmap.contents.matrices)
    comparison_->expect_rows(true_rows(roadmap, true, roadmap.contents.steps));
}

std::unique_ptr<RowSource> RoadmapVerifier::true_rows(const RoadmapData& roadmap, bool distances,
                                                      bool steps) {
  const auto count = static_cast<std::int32_t>(roadmap.nodes.size());
  return rows_of_nodes(roadmap, *world_, world_->scene(plain_, monitor_),
                       BlockLayout::fitting(count, distances, steps, spare_bytes()), threads_,
                       monitor_);
}

void RoadmapVerifier::rows(const RowBlock& block) {
  comparison_->check(block);
  count_free_entries(block);
}

void RoadmapVerifier::finish(const RoadmapData& roadmap) {
  if (vehicle_) return check_drives(roadmap);
  if (roadmap.contents.graph) check_graph(roadmap);
  check_routes(roadmap);
}

void RoadmapVerifier::begin_poses(const RoadmapData& roadmap) {
  vehicle_ =
      std::make_unique<VehicleSpace>(roadmap.map, roadmap.robot, CpuExecutor(threads_, monitor_));
  comparison_->check<std::uint8_t>("/disabled", roadmap.disabled,
                                   disabled_poses(roadmap, *vehicle_));
  const auto layout = BlockLayout::fitting(std::ssize(roadmap.nodes), true, false, spare_bytes());
  comparison_->expect_rows(rows_of_poses(roadmap, *vehicle_, *plain_, layout, monitor_));
}

void RoadmapVerifier::check_drives(const RoadmapData& roadmap) {
  const std::vector<Waypoint>& stops = roadmap.map.waypoints;
  for (std::int32_t from = 0; from < std::ssize(stops); ++from) {
    for (std::int32_t to = 0; to < std::ssize(stops); ++to) {
      const Route route = roadmap.routes.whole_route(from, to);
      if (route.points.empty()) continue;
      segments_ += std::ssize(route.points) - 1;
      const PathCheck check =
          check_poses(places_along(route.points, route.headings_rad), *vehicle_, monitor_);
      const bool has_ends =
          route.points.front() == stops[from].position && route.points.back() == stops[to].position;
      if (has_ends && check.fault == PathCheck::Fault::kNone) continue;
      comparison_->fail(fmt::format("the route from waypoint {} to {} fails its check: {}",
                                    from + 1, to + 1, has_ends ? check.status() : "a wrong end"));
    }
  }
}

std::int64_t RoadmapVerifier::values_compared() const {
  return segments_ + (comparison_ ? comparison_->values_compared() : 0);
}

void RoadmapVerifier::check_graph(const RoadmapData& roadmap) {
  const Graph& graph = roadmap.graph;
  if (roadmap.given) check_given_edges(roadmap);
  const NodePlaces places(roadmap);
  std::vector<NodePair> of_centres;
  std::vector<NodePair> others;
  for (std::int32_t node = 0; node < graph.node_count(); ++node) {
    monitor_.check();
    for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry) {
      const std::int32_t other = graph.indices[entry];
      const auto fail = [&](const char* fault) {
        comparison_->fail(fmt::format("the edge from node {} to {} has {}", node, other, fault));
      };
      const bool has_way_back = graph.find(other, node) >= 0;
      if (graph.lengths_m[entry] != places.length_m(node, other)) fail("a wrong length");
      if (!roadmap.given && !graph.is_mirrored(node, entry)) fail("no way back");
      if (other < node && has_way_back) continue;
      (places.are_centred(node, other) ? of_centres : others).push_back({node, other});
      if (roadmap.given) continue;
      const float limit =
          speed_limit_along(roadmap.map, roadmap.position(node), roadmap.position(other));
      if (graph.speed_limit(entry) != limit || graph.penalty(entry) != 0) fail("a wrong cost");
    }
  }
  require_free("an edge", roadmap.nodes, of_centres);
  if (!others.empty()) {
    segments_ += std::ssize(others);
    for (const auto [a, b] : checker_->closed_among(others))
      comparison_->fail(fmt::format("the edge from node {} to {} collides", a, b));
  }

  if (roadmap.rules.connect.kind == Connect::Kind::kAll &&
      graph.edge_count() != count_free_pairs(roadmap)) {
    comparison_->fail("the graph of all pairs lacks a free edge");
  }
}

void RoadmapVerifier::check_given_edges(const RoadmapData& roadmap) const {
  comparison_->check<NodePair>("the closed edge", roadmap.closed_lanes,
                               checker_->closed_among(joined_pairs(*roadmap.given)));
  if (roadmap.graph != graph_of_open_edges(roadmap))
    comparison_->fail("the graph does not hold the open edges of the given one, at their costs");
}

std::int64_t RoadmapVerifier::count_free_pairs(const RoadmapData& roadmap) {
  const auto count = static_cast<std::int32_t>(roadmap.nodes.size());
  if (!roadmap.contents.matrices) {
    const auto rows = true_rows(roadmap, false, false);
    while (const std::optional<RowBlock> block = rows->next()) count_free_entries(*block);
  }
  return (free_entries_ - count) / 2;
}

void RoadmapVerifier::count_free_entries(const RowBlock& block) {
  free_entries_ += std::count(block.collisions, block.collisions + block.entries(), 0);
  monitor_.progress("verify", static_cast<double>(block.first_row + block.rows) / block.columns);
}

void RoadmapVerifier::check_routes(const RoadmapData& roadmap) {
  const WaypointRoutes& routes = roadmap.routes;
  const auto count = static_cast<std::int32_t>(routes.nodes.size());
  std::vector<Cell> cells;
  std::vector<NodePair> legs;
  Connections connections(roadmap, *world_, threads_, monitor_);
  // Every route is measured. The legs between centres of a plain one on whole cells are walked too.
  std::optional<FreeSpace> space;
  if (count > 1) space.emplace(roadmap.map, roadmap.robot, monitor_);
  const bool is_walked = !roadmap.robot.continuous && roadmap.rules.clearance_m == 0;
  const auto is_centre = [&](Point point, Cell cell) {
    return GridPoint::of(point, cell, roadmap.map.geometry).is_centre();
  };
  for (std::int32_t from = 0; from < count; ++from) {
    for (std::int32_t to = roadmap.graph.is_directed ? 0 : from; to < count; ++to) {
      if (to == from) continue;
      const std::vector<Point> points = routes.route(from, to);
      const auto fail = [&](const char* fault) {
        comparison_->fail(
            fmt::format("the route from waypoint {} to {} {}", from + 1, to + 1, fault));
      };
      const Point start = roadmap.map.waypoints[from].position;
      const Point goal = roadmap.map.waypoints[to].position;
      if (points.empty() && roadmap.rules.on == On::kMap && connections.join(start, goal))
        fail("is missing");
      if (!points.empty() && (points.front() != start || points.back() != goal))
        fail("has a wrong end");
      double length = 0;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const std::optional<Cell> cell = roadmap.map.locate(points[i]);
        if (!cell) fail("leaves the map");
        if (!world_->altitude().allows(points[i].z)) fail("leaves the altitude");
        const auto number = static_cast<std::int32_t>(cells.size());
        cells.push_back(*cell);
        if (i == 0) continue;
        if (is_walked && is_centre(points[i - 1], cells[number - 1]) && is_centre(points[i], *cell))
          legs.push_back({number - 1, number});
        length += distance(points[i - 1], points[i]);
      }
      if (points.size() > 1) {
        segments_ += std::ssize(points) - 1;
        if (!keeps_clear(points, *space, roadmap.robot))
          fail("comes too close to an obstacle, or leaves --above-ground");
      }
      const double stored = routes.lengths_m[std::int64_t{from} * count + to];
      if (points.empty() ? !std::isinf(stored) : !(std::abs(stored - length) <= 1e-6 * length)) {
        fail("has a wrong length");
      }
    }
  }
  require_free("a route", cells, legs);
}

void RoadmapVerifier::require_free(const char* what, std::span<const Cell> cells,
                                   std::span<const NodePair> pairs) {
  const std::vector<std::uint8_t> hits =
      world_->scene(plain_, monitor_).listed_pairs(cells, pairs, monitor_);
  segments_ += std::ssize(hits);
  const auto hit = std::ranges::find(hits, 1);
  if (hit == hits.end()) return;
  const Cell a = cells[pairs[hit - hits.begin()].a];
  const Cell b = cells[pairs[hit - hits.begin()].b];
  comparison_->fail(fmt::format("{} collides between cells ({}, {}, {}) and ({}, {}, {})", what,
                                a.x, a.y, a.z, b.x, b.y, b.z));
}

}  // namespace prm
