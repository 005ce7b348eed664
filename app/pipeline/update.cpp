#include "app/pipeline/update.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/pipeline/resources.hpp"
#include "io/earth/georeference.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/roadmap/assembly.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/trajectory/route_shaper.hpp"
#include "kernels/update/map_change.hpp"
#include "kernels/update/retest.hpp"

namespace prm {
namespace {

Retest::Collides segment_test(const Roadmap& roadmap, const Monitor& monitor) {
  CollisionWorld& world = roadmap.world(monitor);
  if (world.centres() != nullptr && roadmap->robot.has_margin()) {
    return [&space = world.centres()->space()](Cell a, Cell b) { return !space.joins(a, b); };
  }
  return [checker = world.checker(roadmap.context().threads(), monitor)](Cell a, Cell b) {
    return checker->collides(a, b);
  };
}

EdgeChanges retest_graph(const RoadmapData& before, const Retest& retest, bool may_open,
                         const CpuExecutor& executor) {
  if (before.rules.connect.is_drawn() || !may_open)
    return retest.of(before.graph, before.closed_lanes);
  const Connect rule = before.rules.connect.for_nodes(std::ssize(before.nodes));
  if (rule.kind == Connect::Kind::kAll) return retest.of_all_pairs(before.graph);
  return retest.of(before.graph, tried_pairs(before.nodes, before.map, rule, executor));
}

void change_graph(const RoadmapData& before, const EdgeChanges& changes, RoadmapData& after,
                  ThreadPool& threads) {
  after.graph = changed_graph(before.graph, changes);
  measure_edges(after.graph, after.nodes, Metric::of(after.map.geometry.resolution()), threads);
  const Connectivity connectivity = connectivity_of(after.graph, threads);
  after.edge_count = connectivity.edges;
  after.component_count = connectivity.components;
  if (!before.rules.connect.is_drawn()) return;
  std::vector<NodePair> still_closed;
  std::ranges::set_difference(before.closed_lanes, changes.opened, std::back_inserter(still_closed),
                              in_row_order);
  std::ranges::merge(still_closed, changes.closed, std::back_inserter(after.closed_lanes),
                     in_row_order);
}

void change_matrix(const RoadmapData& before, const EdgeChanges& changes, CollisionBits& collisions,
                   RoadmapData& after) {
  for (const auto* list : {&changes.closed, &changes.opened}) {
    for (const auto [a, b] : *list) collisions.flip(a, b);
  }
  after.edge_count = before.edge_count + std::ssize(changes.opened) - std::ssize(changes.closed);
  after.component_count = collisions.count_components();
}

/// The cell of the node that stands for a waypoint, if the robot can be there.
std::optional<Cell> cell_for(std::size_t waypoint, const RoadmapData& before, const Roadmap& after,
                             const Monitor& monitor) {
  const Point at = after->map.waypoints[waypoint].position;
  if (!after.planner(monitor).place(at, 0)) return std::nullopt;
  const CollisionWorld& world = after.world(monitor);
  const std::int32_t node = before.routes.nodes[waypoint];
  const Cell cell = node >= 0 ? before.nodes[node] : *after->map.locate(at);
  if (!world.blocked().test(cell)) return cell;
  return world.centres()->anchor(world.centres()->space().from_world(at));
}

/// With a node for each waypoint that the change has freed. It is disabled and has no edge yet, so
/// it opens like any other. Lanes get none, which would change the ids of all their edges.
Roadmap::Parts with_freed_waypoints(Roadmap::Parts parts, const Roadmap& after,
                                    const Monitor& monitor) {
  if (parts.data->rules.connect.is_drawn()) return parts;
  std::shared_ptr<RoadmapData> more;
  for (std::size_t i = 0; i < after->map.waypoints.size(); ++i) {
    const std::optional<Cell> cell = cell_for(i, *parts.data, after, monitor);
    if (!cell || std::ranges::count(parts.data->nodes, *cell) > 0) continue;
    if (!more) parts.data = more = std::make_shared<RoadmapData>(*parts.data);
    more->disabled.resize(more->nodes.size());
    more->disabled.push_back(1);
    more->nodes.push_back(*cell);
    if (more->contents.graph) more->graph.indptr.push_back(more->graph.indptr.back());
  }
  if (more && parts.collisions) {
    parts.collisions =
        std::make_shared<CollisionBits>(parts.collisions->grown_to(std::ssize(more->nodes)));
  }
  return parts;
}

WaypointRoutes route_again(const RoadmapData& before, const Roadmap& after,
                           const Monitor& monitor) {
  std::vector<std::int32_t> nodes;
  for (std::size_t i = 0; i < after->map.waypoints.size(); ++i) {
    const std::optional<Cell> cell = cell_for(i, before, after, monitor);
    nodes.push_back(cell ? std::ranges::find(after->nodes, *cell) - after->nodes.begin() : -1);
  }
  const Context& context = after.context();
  const GraphBudget room{memory_budget(context.settings(), *context.cpu()).bytes};
  WaypointRoutes routes = after.route_waypoints(nodes, before.routes.tour_rule(), room, monitor);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i] < std::ssize(after->nodes)) continue;
    routes.nodes[i] = -1;
    monitor.warn(fmt::format(
        "waypoint {} has routes but no lane, as an update adds none; build again to give it one",
        i + 1));
  }
  return routes;
}

std::vector<std::int32_t> left_out(std::vector<std::int32_t> stops,
                                   const std::vector<std::int32_t>& tour) {
  std::erase_if(stops, [&](std::int32_t stop) { return std::ranges::count(tour, stop) > 0; });
  std::ranges::sort(stops);
  return stops;
}

}  // namespace

Update Roadmap::update(const MapChange& change, const Monitor& monitor, KeepNodes keep) const {
  monitor.check();
  const bool keeps_nodes = keep == KeepNodes::kYes;
  if (keeps_nodes && data_->contents.matrices && !collisions_) {
    throw Error(Failure::kUsage, "the roadmap does not keep its matrices, so it cannot be updated");
  }
  const auto data = std::make_shared<RoadmapData>(
      RoadmapData{data_->map, data_->robot, data_->settings, {.matrices = false}, data_->rules});
  for (const auto& [key, value] : change.settings) data->settings[key] = value;
  if (change.map) require_same_frame(data_->map, *change.map, change.map_name);
  const std::vector<CellBox> touched = change.apply_to(data->map, monitor);
  const Differences differences(data_->map, data->map, data->robot, touched);

  const auto repaired = std::make_shared<CollisionWorld>(world(monitor), data->map, data->robot,
                                                         differences.all, monitor);
  Update result{Roadmap(context_, {.data = data, .world = repaired})};
  Roadmap& after = result.roadmap;
  after.take_over_planner(*this, differences, monitor);
  if (!keeps_nodes) {
    data->map.waypoints.clear();
    return result;
  }

  const Parts earlier = with_freed_waypoints({data_, collisions_}, after, monitor);
  const RoadmapData& before = *earlier.data;
  data->contents = before.contents;
  data->nodes = before.nodes;
  const BitGrid& blocked = after.world(monitor).blocked();
  for (std::int32_t node = 0; node < std::ssize(data->nodes); ++node) {
    const bool disabled = blocked.test(data->nodes[node]);
    data->disabled.push_back(disabled ? 1 : 0);
    if (disabled == before.is_disabled(node)) continue;
    (disabled ? result.closed_nodes : result.opened_nodes).push_back(node);
  }

  const CpuExecutor executor(context_.threads(), monitor);
  const Retest retest(data->nodes, differences, segment_test(after, monitor), executor);
  EdgeChanges edges;
  if (before.contents.matrices) {
    edges = retest.of(*earlier.collisions);
    const auto collisions = std::make_shared<CollisionBits>(*earlier.collisions);
    change_matrix(before, edges, *collisions, *data);
    after.collisions_ = collisions;
  }
  if (before.contents.graph) {
    edges = retest_graph(before, retest, !differences.opening.empty(), executor);
    change_graph(before, edges, *data, context_.threads());
  }
  result.closed_edges = std::move(edges.closed);
  result.opened_edges = std::move(edges.opened);

  data->routes = route_again(before, after, monitor);
  result.cut_off_waypoints = left_out(before.routes.tour, data->routes.tour);
  monitor.check();
  return result;
}

bool is_still_free(std::span<const Point> route, const Roadmap& roadmap, const Monitor& monitor) {
  const Map& map = roadmap->map;
  const auto by_distance = [&] {
    return roadmap.shaper(monitor).space().check(route, monitor).fault == PathCheck::Fault::kNone;
  };
  if (route.empty()) return false;
  if (roadmap->robot.continuous) return by_distance();

  // A plain route is judged by the rule that it was planned by, which needs nothing to be built.
  const Planner& planner = roadmap.planner(monitor);
  const auto checker = roadmap.world(monitor).checker(roadmap.context().threads(), monitor);
  const auto is_centre = [&](Point point) {
    const std::optional<Cell> cell = map.locate(point);
    return cell &&
           distance(point, map.geometry.centre(*cell)) <= 1e-6 * map.geometry.resolution().x;
  };
  bool is_free = true;
  for (std::size_t i = 0; i < route.size(); ++i) {
    const Point from = route[i > 0 ? i - 1 : 0];
    const std::optional<Cell> a = map.locate(from);
    const std::optional<Cell> b = map.locate(route[i]);
    if (!a || !b) return false;
    if (a != b && !(is_centre(from) && is_centre(route[i]))) return by_distance();
    is_free = is_free && planner.place(route[i], 0) && !checker->collides(*a, *b);
  }
  return is_free;
}

}  // namespace prm
