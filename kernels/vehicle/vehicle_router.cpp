#include "kernels/vehicle/vehicle_router.hpp"

#include <fmt/core.h>

#include <limits>

#include "kernels/vehicle/explorer.hpp"
#include "kernels/vehicle/improve.hpp"
#include "kernels/vehicle/sliding_test.hpp"

namespace prm {
namespace {

/// Where the graph has no path, the two trees take turns of kMovesPerTurn moves. After
/// kTurnsBeforeProof turns, a SlidingTest joins in with kRowsPerTurn rows, to prove that there is
/// no route. After kTurnsForTightWays, the search goes on only if a route with kRoomToSpare may
/// exist. After kMostTurns it gives up, and sooner for a vehicle that cannot reverse, which is
/// promised no route.
constexpr std::int64_t kRowsPerTurn = 2048;
constexpr std::int64_t kAllRows = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kMovesPerTurn = 512;
constexpr int kTurnsBeforeProof = 2;
constexpr int kTurnsForTightWays = 48;
constexpr int kMostTurns = 4096;
constexpr int kMostTurnsForwards = 256;
/// The spare room, in cells, with which a route must be found: a little less than the manual
/// states.
constexpr double kRoomToSpare = 1.45;
/// A direct path is taken without a search if it costs no more than this times the straight line.
constexpr double kAsGoodAsStraight = 1.01;

Route route_of(Drive drive) {
  return {.drive = std::make_shared<const Drive>(std::move(drive))};
}

Route traced(Route route, const Query& ends, const VehicleSpace& space) {
  if (route.drive) trace_drive(*route.drive, ends, space, {}, route);
  return route;
}

/// The poses in which a route may end. For a goal without a yaw, they include the two that lie
/// along the straight line from the start.
std::vector<Pose> goal_poses(const Pose& start, Point goal, const VehicleSpace& space) {
  std::vector<Pose> poses = space.poses_at(goal);
  if (!std::isnan(goal.z)) return poses;
  const Pose at = poses.front();
  const double ahead =
      start.distance_to(at) < Bend::kNothing ? start.yaw : angle_of(at.x - start.x, at.y - start.y);
  for (const double yaw : {ahead, ahead + kPi}) {
    if (const Pose pose = Pose::at(at.x, at.y, yaw); space.is_free(pose)) poses.push_back(pose);
  }
  return poses;
}

/// Both ends' trees, and the graph between them.
struct Ends {
  Ends(const Query& query, const VehicleSpace& space, const PoseGraph& its_graph,
       const GraphSearch& its_search)
      : start(space.pose_of(query.start)),
        goals(goal_poses(start, query.goal, space)),
        from_start(Explorer::End::kStart, {&start, 1}, goals, space, its_graph, its_search),
        from_goal(Explorer::End::kGoal, goals, {&start, 1}, space, its_graph, its_search),
        graph(its_graph),
        search(its_search) {}

  Way way_between(std::span<const Edge> entries, std::span<const Edge> exits,
                  const VehicleSpace& space, const Monitor& monitor) const {
    return search.find({{space.cell_of(start)}, true, entries},
                       {{space.cell_of(goals.front())}, true, exits}, monitor);
  }
  Drive drive_along(const Way& way, const Monitor& monitor) const {
    Drive drive = from_start.drive_to(way.front(), monitor);
    drive.append(graph.drive_along(way));
    drive.append(from_goal.drive_to(way.back(), monitor).reversed());
    return drive;
  }
  /// Grows both trees until they meet.
  Route grow_trees(bool takes_any_yaw, const VehicleSpace& space, const Monitor& monitor) {
    const bool forward_only = space.vehicle().forward_only;
    const auto test_with = [&](double spare) {
      return std::make_unique<SlidingTest>(start, goals.front(), takes_any_yaw, spare, space,
                                           graph.memory());
    };
    std::unique_ptr<SlidingTest> proof;
    const auto is_disconnected = [&](std::int64_t rows) {
      if (!proof) proof = test_with(0);
      return proof->is_shut_off(rows, monitor);
    };
    for (int turn = 0; turn < (forward_only ? kMostTurnsForwards : kMostTurns); ++turn) {
      const std::int64_t moves = turn > 0 ? kMovesPerTurn : 0;
      if (const auto drive = from_start.grow_towards(from_goal, moves, monitor))
        return route_of(*drive);
      if (const auto back = from_goal.grow_towards(from_start, moves, monitor))
        return route_of(back->reversed());
      const int exhausted = int{from_start.is_exhausted()} + int{from_goal.is_exhausted()};
      if (exhausted >= (forward_only ? 1 : 2) ||
          (turn >= kTurnsBeforeProof && is_disconnected(kRowsPerTurn)) ||
          (turn == kTurnsForTightWays && test_with(kRoomToSpare)->is_shut_off(kAllRows, monitor)))
        break;
    }
    return {is_disconnected(kAllRows) ? RouteStatus::kDisconnected : RouteStatus::kNotFound};
  }

  Pose start;
  std::vector<Pose> goals;
  Explorer from_start;
  Explorer from_goal;
  const PoseGraph& graph;
  const GraphSearch& search;
};

}  // namespace

VehicleRouter::VehicleRouter(const RoadmapEdges& roadmap, std::shared_ptr<const VehicleSpace> space,
                             OnMap on_map, std::shared_ptr<SearchMemory> memory,
                             ThreadPool& threads, const Monitor& monitor)
    : space_(std::move(space)),
      on_map_(std::move(on_map)),
      memory_(std::move(memory)),
      threads_(threads),
      regions_(on_map_ ? nullptr : std::make_unique<CoreRegions>(*space_, monitor)),
      graph_(PoseGraph::make(roadmap, *space_, on_map_ ? On::kRoadmap : On::kMap, *memory_,
                             CpuExecutor(threads, monitor))),
      search_(*graph_, 0, threads) {}

Route VehicleRouter::on_map(const Query& query, const Monitor& monitor) const {
  const VehicleSpace& space = *space_;
  Ends ends(query, space, *graph_, search_);
  const bool takes_any_yaw = std::isnan(query.goal.z);
  // The core of a goal without a yaw could lie anywhere around it.
  const bool has_core_there = !takes_any_yaw || distance({}, space.body().core()) < 1e-6;
  if (has_core_there && regions_->separate(ends.start, ends.goals.front()))
    return {RouteStatus::kDisconnected};

  Route direct;
  double least = HUGE_VAL;
  for (const Pose& goal : ends.goals) {
    if (const auto link = space.link(ends.start, goal, least)) {
      direct = route_of({ends.start, {{link->motion, goal}}});
      least = link->cost;
    }
  }
  if (least <= kAsGoodAsStraight * ends.start.distance_to(ends.goals.front()) + Bend::kNothing)
    return direct;
  const std::vector<Edge> entries = ends.from_start.first_edges(monitor);
  const Way way = ends.way_between(entries, ends.from_goal.first_edges(monitor), space, monitor);
  if (way.empty() && direct.drive) return direct;

  Route found = way.empty() ? ends.grow_trees(takes_any_yaw, space, monitor)
                            : route_of(ends.drive_along(way, monitor));
  if (!found.drive) return found;
  Drive drive = *found.drive;
  drive.may_end_at_any_yaw = takes_any_yaw;
  improve_drive(drive, space, 0, monitor);
  return drive.cost(space) < least ? route_of(std::move(drive)) : direct;
}

Route VehicleRouter::on_roadmap(const Query& query, const Monitor& monitor) const {
  const VehicleSpace& space = *space_;
  Ends ends(query, space, *graph_, search_);
  const std::vector<Edge> entries = ends.from_start.edges_as_a_node();
  Way way = ends.way_between(entries, ends.from_goal.edges_as_a_node(), space, monitor);
  std::optional<Drive> best;
  if (!way.empty()) best = ends.drive_along(way, monitor);
  for (const Pose& goal : ends.goals) {
    for (const bool is_forwards : {true, false}) {
      const Motion path =
          is_forwards ? space.forwards(ends.start, goal) : space.forwards(goal, ends.start);
      const Drive direct{ends.start, {{is_forwards ? path : path.reversed(), goal}}};
      // Where the ends are nodes, the path through those nodes equals the direct one, and is kept.
      const bool is_cheaper = !best || direct.cost(space) < best->cost(space) - Bend::kNothing;
      if (is_cheaper && (is_forwards || !space.vehicle().forward_only) &&
          space.is_free(is_forwards ? ends.start : goal, path)) {
        best = direct;
        way.clear();
      }
    }
  }
  if (!best) {
    const RouteStatus status = on_map_(monitor).find(query, monitor).status;
    return {status == RouteStatus::kOk ? RouteStatus::kNoRoadmapRoute : status};
  }
  const double cost = best->cost(space) * space.cell_m();
  Route route = route_of(*std::move(best));
  route.cost = cost;
  route.nodes = std::move(way);
  return route;
}

Route VehicleRouter::untraced(const Query& query, const Monitor& monitor) const {
  if (std::isnan(query.start.z))
    throw Error(Failure::kUsage,
                fmt::format("a vehicle's start needs a yaw, and ({}, {}) has none; give X,Y,YAW",
                            query.start.x, query.start.y));
  return on_map_ ? on_roadmap(query, monitor) : on_map(query, monitor);
}

Route VehicleRouter::find(const Query& query, const Monitor& monitor) const {
  search_.index().expect_one();
  return traced(untraced(query, monitor), query, *space_);
}

FoundRoutes VehicleRouter::find_all(std::span<const PlacedQuery> queries, const Gpu& /*gpu*/,
                                    const Monitor& monitor) const {
  search_.index().expect(static_cast<double>(queries.size()), threads_, monitor);
  const auto routes = std::make_shared<std::vector<Route>>(queries.size());
  threads_.for_each(std::ssize(queries), [&](std::int64_t i, int worker) {
    if (worker == 0)
      monitor.progress("routes", static_cast<double>(i) / static_cast<double>(queries.size()));
    if (queries[i].status == RouteStatus::kOk)
      (*routes)[i] = untraced(queries[i].ends(), {monitor.cancel});
  });
  return {[routes, space = space_](std::int64_t i, const Query& ends) {
            return traced((*routes)[i], ends, *space);
          },
          true};
}

void VehicleRouter::measure(Places sources, Places targets, const LengthSink& sink,
                            const Gpu& /*gpu*/, const Monitor& monitor) const {
  search_.index().expect(static_cast<double>(sources.size() * targets.size()), threads_, monitor);
  std::vector<float> row(targets.size());
  for (std::size_t source = 0; source < sources.size(); ++source) {
    monitor.progress("lengths", static_cast<double>(source) / static_cast<double>(sources.size()));
    threads_.for_each(std::ssize(targets), [&](std::int64_t t, int /*worker*/) {
      row[t] = std::numeric_limits<float>::infinity();
      if (!sources[source] || !targets[t]) return;
      const Query query{*sources[source], *targets[t]};
      const Route route = traced(untraced(query, {monitor.cancel}), query, *space_);
      if (route.status == RouteStatus::kOk)
        row[t] = static_cast<float>(route.cost.value_or(route.length_m));
    });
    sink.take(static_cast<std::int64_t>(source), row);
  }
}

void shape_drive(Route& route, const VehicleSpace& space, const RouteStyle& style,
                 const Monitor& monitor) {
  Drive drive = *route.drive;
  // No place has more room than the map is long.
  const DistanceView& map = space.field().view();
  const double clearance =
      std::min<double>(style.clearance_m.value_or(0) / space.cell_m(), std::max(map.nx, map.ny));
  if (clearance > 0) improve_drive(drive, space, clearance, monitor);
  const Point start = route.points.front();
  const Point goal = route.points.back();
  const double goal_yaw = drive.may_end_at_any_yaw ? NAN : route.headings_rad.back();
  trace_drive(drive, {{start.x, start.y, route.headings_rad.front()}, {goal.x, goal.y, goal_yaw}},
              space, style, route);
}

}  // namespace prm
