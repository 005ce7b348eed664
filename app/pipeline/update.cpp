#include "app/pipeline/update.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "app/pipeline/node_checker.hpp"
#include "app/pipeline/nodes.hpp"
#include "app/pipeline/planners.hpp"
#include "app/pipeline/resources.hpp"
#include "app/pipeline/vehicles.hpp"
#include "io/earth/georeference.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/collision/repair.hpp"
#include "kernels/planning/route_shaper.hpp"
#include "kernels/roadmap/assembly.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/roadmap/given_edges.hpp"
#include "kernels/update/map_change.hpp"
#include "kernels/update/retest.hpp"

namespace prm {
namespace {

EdgeChanges retest_graph(const RoadmapData& before, const Retest& retest,
                         const CpuExecutor& executor) {
  if (before.rules.connect.is_drawn() || !retest.may_open())
    return retest.of(before.graph, before.closed_lanes);
  const Connect rule = before.rules.connect.for_nodes(std::ssize(before.nodes));
  if (rule.kind == Connect::Kind::kAll) return retest.of_all_pairs(before.graph);
  return retest.of(before.graph, tried_pairs(before, rule, executor));
}

std::vector<NodePair> without(std::span<const NodePair> pairs, std::span<const NodePair> others) {
  std::vector<NodePair> rest;
  std::ranges::set_difference(pairs, others, std::back_inserter(rest), in_row_order);
  return rest;
}

void change_graph(const RoadmapData& before, const EdgeChanges& changes, RoadmapData& after,
                  ThreadPool& threads) {
  after.graph = changed_graph(before.graph, changes);
  measure_edges(after.graph, after, threads, &before.graph);
  if (!before.rules.connect.is_drawn()) return;
  std::ranges::merge(without(before.closed_lanes, changes.opened), changes.closed,
                     std::back_inserter(after.closed_lanes), in_row_order);
}

/// A given graph is small, so all of it is tested again.
EdgeChanges change_given_graph(const RoadmapData& before, const NodeChecker& checker,
                               RoadmapData& after) {
  after.closed_lanes = checker.closed_among(joined_pairs(*after.given));
  after.graph = graph_of_open_edges(after);
  return {without(after.closed_lanes, before.closed_lanes),
          without(before.closed_lanes, after.closed_lanes)};
}

void change_matrix(const RoadmapData& before, const EdgeChanges& changes, CollisionBits& collisions,
                   RoadmapData& after) {
  for (const auto* list : {&changes.closed, &changes.opened}) {
    for (const auto [a, b] : *list) collisions.flip(a, b);
  }
  after.edge_count = before.edge_count + std::ssize(changes.opened) - std::ssize(changes.closed);
  after.component_count = collisions.count_components();
}

/// Which node stands for each waypoint after a change.
struct WaypointNodes {
  /// -1 where the robot cannot be. The numbers past the roadmap's nodes are those of `added`.
  std::vector<std::int32_t> nodes;
  std::vector<Cell> added;
};

WaypointNodes waypoint_nodes(const RoadmapData& before, const Roadmap& after,
                             const Monitor& monitor) {
  WaypointNodes result;
  if (before.map.waypoints.empty()) return result;
  CollisionWorld& world = after.world(monitor);
  const NodeChecker checker(before, world, after.context().threads(), monitor);
  const auto admits = [&](std::int32_t node) { return checker.admits(node); };
  const auto count = static_cast<std::int32_t>(before.nodes.size());
  const auto node_for = [&](Point at, std::int32_t earlier) -> std::ptrdiff_t {
    if (!after.robot(monitor).is_valid(at)) return -1;
    if (earlier >= 0 && admits(earlier)) return earlier;
    const auto in = [&](Cell cell) {
      return node_in_cell(cell, at, before.nodes, before.positions, admits);
    };
    std::optional<Cell> cell = after->map.locate(at);
    if (in(*cell) == count && world.blocked().test(*cell))
      cell = world.centres()->anchor(world.centres()->space().from_world(at));
    if (!cell) return -1;
    if (const std::int32_t node = in(*cell); node < count) return node;
    if (std::ranges::count(result.added, *cell) == 0) result.added.push_back(*cell);
    return count + (std::ranges::find(result.added, *cell) - result.added.begin());
  };
  for (std::size_t i = 0; i < before.map.waypoints.size(); ++i)
    result.nodes.push_back(node_for(before.map.waypoints[i].position, before.routes.nodes[i]));
  return result;
}

/// With more nodes, which are disabled and have no edge yet. Drawn edges get none, which would
/// change the ids of all lanes.
Roadmap::Parts with_nodes(Roadmap::Parts parts, std::span<const Cell> added) {
  if (added.empty() || parts.data->rules.connect.is_drawn()) return parts;
  const auto more = std::make_shared<RoadmapData>(*parts.data);
  more->disabled.resize(more->nodes.size());
  for (const Cell cell : added) {
    more->disabled.push_back(1);
    more->nodes.push_back(cell);
    if (!more->positions.empty()) more->positions.push_back(more->map.geometry.centre(cell));
    if (more->contents.graph) more->graph.indptr.push_back(more->graph.indptr.back());
  }
  if (parts.collisions) {
    parts.collisions =
        std::make_shared<CollisionBits>(parts.collisions->grown_to(std::ssize(more->nodes)));
  }
  parts.data = more;
  return parts;
}

WaypointRoutes route_again(const RoadmapData& before, const std::vector<std::int32_t>& nodes,
                           const Roadmap& after, const Monitor& monitor) {
  const Context& context = after.context();
  // Asking the system for its free memory can take as long as all the rest of an update.
  const GraphBudget room{nodes.empty() ? 0
                                       : memory_budget(context.settings(), *context.cpu()).bytes};
  WaypointRoutes routes = after.planning_on(after->rules.on)
                              .route_waypoints(nodes, before.routes.tour_rule(), room, monitor);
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

void list_changed_nodes(const RoadmapData& before, const RoadmapData& after, Update& update) {
  for (std::int32_t node = 0; node < std::ssize(after.nodes); ++node) {
    if (after.is_disabled(node) == before.is_disabled(node)) continue;
    (after.is_disabled(node) ? update.closed_nodes : update.opened_nodes).push_back(node);
  }
}

}  // namespace

Update Roadmap::update_poses(const std::shared_ptr<RoadmapData>& data, KeepNodes keep,
                             const Monitor& monitor) const {
  const auto space = std::make_shared<const VehicleSpace>(data->map, data->robot,
                                                          CpuExecutor(context_.threads(), monitor));
  data->nodes = data_->nodes;
  data->positions = data_->positions;
  data->yaws_rad = data_->yaws_rad;
  data->disabled = disabled_poses(*data, *space);
  if (keep == KeepNodes::kNo) {
    data->map.waypoints.clear();
    return {Roadmap(context_, {.data = data, .vehicle = space}).planning_on(On::kMap)};
  }
  data->contents = data_->contents;
  const auto count = static_cast<std::int32_t>(data->nodes.size());
  const auto collisions = make_collision_bits(context_, count);
  const BlockLayout layout = BlockLayout::fitting(count, false, false, 16 << 20);
  context_.run(
      [&](const std::shared_ptr<Backend>& backend) {
        connect_poses(
            *data, *rows_of_poses(*data, *space, *backend, layout, monitor), *collisions,
            [](const RowBlock& /*block*/) {}, context_.threads(), monitor);
      },
      monitor);

  Update result{Roadmap(context_, {.data = data, .collisions = collisions, .vehicle = space})
                    .planning_on(on_)};
  list_changed_nodes(*data_, *data, result);
  const auto list_lost = [](std::int32_t from, const CollisionBits& had, const CollisionBits& has,
                            std::vector<NodePair>& list) {
    had.for_each_free(from, [&](std::int32_t to) {
      if (has.collides(from, to)) list.push_back({from, to});
    });
  };
  for (std::int32_t from = 0; from < count; ++from) {
    list_lost(from, *collisions_, *collisions, result.closed_edges);
    list_lost(from, *collisions, *collisions_, result.opened_edges);
  }
  data->routes = route_again(*data_, poses_of_waypoints(*data), result.roadmap, monitor);
  result.cut_off_waypoints = left_out(data_->routes.tour, data->routes.tour);
  return result;
}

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
  data->built = data_->built;
  if (!data->built)
    data->built = std::make_shared<BuiltCells>(BuiltCells{data_->map.occupied, data_->map.unknown});
  const CpuExecutor executor(context_.threads(), monitor);
  // Otherwise the first cell to be written would copy the grid, on one thread.
  data->map.occupied = copy_of(data_->map.occupied, executor);
  const std::vector<CellBox> touched = change.apply_to(data->map, *data->built, monitor);
  data->map.freeze();
  if (data->robot.vehicle) return update_poses(data, keep, monitor);
  const Differences differences(data_->map, data->map, data->robot, touched);

  const auto repaired = std::make_shared<CollisionWorld>(world(monitor), data->map, data->robot,
                                                         differences.all, monitor);
  Update result{Roadmap(context_, {.data = data, .world = repaired})};
  Roadmap& after = result.roadmap;
  after.on_ = keeps_nodes ? on_ : On::kMap;
  try {
    after.planners_->take_over(*planners_, differences, monitor);
  } catch (const OverBudget& excess) {
    refuse(excess, memory_budget(context_.settings(), *context_.cpu()));
  }
  if (!keeps_nodes) {
    data->map.waypoints.clear();
    return result;
  }

  const WaypointNodes stops = waypoint_nodes(*data_, after, monitor);
  const Parts earlier = with_nodes({data_, collisions_}, stops.added);
  const RoadmapData& before = *earlier.data;
  data->contents = before.contents;
  data->nodes = before.nodes;
  data->positions = before.positions;
  data->given = before.given;
  const NodeChecker checker(*data, after.world(monitor), context_.threads(), monitor);
  data->disabled = checker.disabled();
  list_changed_nodes(before, *data, result);

  const Retest retest(*data, std::ssize(data_->nodes), differences,
                      std::bind_front(&NodeChecker::joined, &checker), executor);
  EdgeChanges edges;
  if (before.contents.matrices) {
    edges = retest.of(*earlier.collisions);
    const auto collisions = std::make_shared<CollisionBits>(*earlier.collisions);
    change_matrix(before, edges, *collisions, *data);
    after.collisions_ = collisions;
  }
  if (before.given) {
    edges = change_given_graph(before, checker, *data);
  } else if (before.contents.graph) {
    edges = retest_graph(before, retest, executor);
    change_graph(before, edges, *data, context_.threads());
  }
  if (before.contents.graph) {
    const Connectivity connectivity = connectivity_of(data->graph, context_.threads());
    data->edge_count = connectivity.edges;
    data->component_count = connectivity.components;
  }
  result.closed_edges = std::move(edges.closed);
  result.opened_edges = std::move(edges.opened);

  data->routes = route_again(before, stops.nodes, after, monitor);
  result.cut_off_waypoints = left_out(before.routes.tour, data->routes.tour);
  monitor.check();
  return result;
}

bool is_still_free(std::span<const Point> route, const Roadmap& roadmap, const Monitor& monitor) {
  const Map& map = roadmap->map;
  if (route.empty()) return false;
  const auto is_centre = [&](Point point) {
    const std::optional<Cell> cell = map.locate(point);
    return cell && GridPoint::of(point, *cell, map.geometry).is_centre();
  };
  const auto turns = route | std::views::take(route.size() - 1) | std::views::drop(1);
  if (map.has_poses || roadmap->robot.continuous || !std::ranges::all_of(turns, is_centre))
    return roadmap.check_path(route, monitor).fault == PathCheck::Fault::kNone;

  // A plain route is judged by the rule that it was planned by, which needs nothing to be built.
  const Robot& robot = roadmap.robot(monitor);
  const auto is_blocked = [&](Point from, Point to) {
    return map.locate(from) != map.locate(to) && !robot.is_valid(from, to);
  };
  return std::ranges::all_of(route, [&](Point point) { return robot.is_valid(point); }) &&
         std::ranges::adjacent_find(route, is_blocked) == route.end();
}

}  // namespace prm
