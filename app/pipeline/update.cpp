#include "app/pipeline/update.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/pipeline/resources.hpp"
#include "config/settings/options.hpp"
#include "io/earth/georeference.hpp"
#include "io/roadmap/lanes.hpp"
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
    return [&space = world.centres()->space()](Cell a, Cell b) {
      return !space.is_legal(space.centre(a), space.centre(b));
    };
  }
  return [checker = world.checker(roadmap.context().threads(), monitor)](Cell a, Cell b) {
    return checker->collides(a, b);
  };
}

Connect rule_of(const RoadmapData& roadmap) {
  const auto stored = roadmap.settings.find("connect");
  if (stored == roadmap.settings.end() || !std::holds_alternative<std::string>(stored->second)) {
    throw Error(Failure::kInput, "the roadmap does not say how its graph was made; build it again");
  }
  Settings settings;
  apply_option(settings, {"connect", std::get<std::string>(stored->second)});
  return settings.build.connect.for_nodes(std::ssize(roadmap.nodes));
}

EdgeChanges retest_graph(const RoadmapData& before, const Retest& retest, bool may_open,
                         const CpuExecutor& executor) {
  if (has_lanes(before) || !may_open) return retest.of(before.graph, before.closed_lanes);
  const Connect rule = rule_of(before);
  if (rule.kind == Connect::Kind::kAll) return retest.of_all_pairs(before.graph);
  return retest.of(before.graph,
                   tried_in_vain(before.graph, before.nodes, before.map, rule, executor));
}

void change_graph(const RoadmapData& before, const EdgeChanges& changes, RoadmapData& after,
                  ThreadPool& threads) {
  after.graph = changed_graph(before.graph, changes);
  measure_edges(after.graph, after.nodes, Metric::of(after.map.geometry.resolution()), threads);
  const Connectivity connectivity = connectivity_of(after.graph);
  after.edge_count = connectivity.edges;
  after.component_count = connectivity.components;
  if (!has_lanes(before)) return;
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

/// A node that stands for a usable waypoint, or -1.
std::int32_t node_for(std::size_t waypoint, const RoadmapData& before, const Roadmap& after,
                      const Monitor& monitor) {
  const std::int32_t earlier = before.routes.nodes[waypoint];
  if (earlier >= 0 && !after->is_disabled(earlier)) return earlier;
  const Point at = after->map.waypoints[waypoint].position;
  std::optional<Cell> cell = after->map.locate(at);
  if (const CollisionWorld& world = after.world(monitor); world.blocked().test(*cell)) {
    cell = world.centres()->anchor(world.centres()->space().from_world(at));
  }
  const auto node = std::ranges::find(after->nodes, cell);
  if (node != after->nodes.end()) return static_cast<std::int32_t>(node - after->nodes.begin());
  monitor.warn(fmt::format(
      "waypoint {} has routes but no node, as an update adds none; build again to give it one",
      waypoint + 1));
  return -1;
}

WaypointRoutes route_again(const RoadmapData& before, const Roadmap& after,
                           const Monitor& monitor) {
  // Of a waypoint's node, the planner asks only whether it is -1.
  std::vector<std::int32_t> usable;
  for (const Waypoint& waypoint : after->map.waypoints) {
    usable.push_back(after.planner(monitor).place(waypoint.position, 0) ? 0 : -1);
  }
  const Context& context = after.context();
  const GraphBudget room{memory_budget(context.settings(), *context.cpu()).bytes};
  WaypointRoutes routes = after.route_waypoints(usable, before.routes.closed_tour, room, monitor);
  for (std::size_t i = 0; i < usable.size(); ++i) {
    if (usable[i] == 0) routes.nodes[i] = node_for(i, before, after, monitor);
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
  const RoadmapData& before = *data_;
  const bool keeps_nodes = keep == KeepNodes::kYes;
  if (keeps_nodes && before.contents.matrices && !collisions_) {
    throw Error(Failure::kUsage, "the roadmap does not keep its matrices, so it cannot be updated");
  }
  const auto data = std::make_shared<RoadmapData>(
      RoadmapData{before.map, before.robot, before.settings, {.matrices = false}});
  if (change.map) require_same_frame(before.map, *change.map, change.map_name);
  const std::vector<CellBox> touched = change.apply_to(data->map, monitor);
  const Differences differences(before.map, data->map, before.robot, touched);

  Parts parts{data};
  if (!before.robot.continuous) {
    parts.world = std::make_shared<CollisionWorld>(world(monitor), data->map, before.robot,
                                                   differences.all, monitor);
  }
  Update result{Roadmap(context_, parts)};
  Roadmap& after = result.roadmap;
  after.take_over_planner(*this, differences.all, monitor);
  if (!keeps_nodes) {
    data->map.waypoints.clear();
    return result;
  }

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
    edges = retest.of(*collisions_);
    const auto collisions = std::make_shared<CollisionBits>(*collisions_);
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
