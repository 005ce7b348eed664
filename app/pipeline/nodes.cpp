#include "app/pipeline/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/pipeline/attach.hpp"
#include "io/text/listing.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/mission/takeoff.hpp"
#include "kernels/model/blocker.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/planning/snap.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

/// In cells. Decimal digits cannot give most centres to the last bit.
constexpr double kCentreRounding = 1e-6;

Nodes nodes_at(std::vector<Point> positions, const Map& map) {
  Nodes nodes;
  for (const Point at : positions) nodes.cells.push_back(nearest_cell(at, map));
  const auto centre = [&](Cell cell) { return map.geometry.centre(cell); };
  if (!std::ranges::equal(positions, nodes.cells, {}, {}, centre))
    nodes.positions = std::move(positions);
  return nodes;
}

Nodes locate_given_nodes(const NodeList& given, const Map& map, const RobotModel& robot,
                         CollisionWorld& world, ThreadPool& threads, const Monitor& monitor) {
  std::vector<Point> positions;
  std::shared_ptr<const Robot> off_centre;
  const auto admits = [&](Point at, Cell cell) {
    if (at == map.geometry.centre(cell)) return !world.blocked().test(cell);
    if (!off_centre) off_centre = make_robot(map, robot, world, threads, monitor);
    return off_centre->is_valid(at);
  };
  for (const Point point : given.points) {
    const auto refuse = [&](const std::string& cause) {
      return Error(Failure::kInput,
                   fmt::format("{}: ({}, {}, {}) {}", given.name_of(positions.size()), point.x,
                               point.y, point.z, cause));
    };
    const Point at = as_node(point, map);
    const std::optional<Cell> cell = map.locate(at);
    if (!cell) throw refuse("is outside the map; give world coordinates in metres");
    switch (admits(at, *cell) ? Blocker::kNone : blocker_at(at, map, robot)) {
      case Blocker::kObstacle:
        throw refuse("is blocked by an obstacle; move or remove it");
      case Blocker::kUnknown:
        throw refuse("is blocked, in unknown space; move it, or use --unknown free");
      case Blocker::kMargin:
        throw refuse(
            fmt::format("is blocked by the robot's margin; move it, {}{}or lower --robot-radius",
                        robot.continuous ? "" : "leave out --continuous=false, ",
                        robot.open_border ? "" : "use --border open if it is at the map's side, "));
      case Blocker::kZone:
        throw refuse("is blocked by a keep-out zone; move or remove it");
      case Blocker::kAltitude:
        throw refuse("is blocked, outside --altitude; move or remove it");
      case Blocker::kAboveGround:
        throw refuse("is blocked, outside --above-ground; move or remove it");
      case Blocker::kFootprint:  // A vehicle's nodes do not come here.
      case Blocker::kNone:
        break;
    }
    positions.push_back(at);
  }
  return nodes_at(std::move(positions), map);
}

bool is_blocked(Point point, Cell cell, const CollisionWorld& world) {
  if (!world.altitude().allows(point.z)) return true;
  const Lattice* centres = world.centres();
  if (centres == nullptr) return world.blocked().test(cell);
  return !centres->space().is_legal(centres->space().from_world(point));
}

/// For a point that is not blocked: its own cell or, if that centre is not legal, one in sight.
std::optional<Cell> cell_for(Point point, const Map& map, const CollisionWorld& world) {
  if (const Cell own = *map.locate(point); !world.blocked().test(own)) return own;
  return world.centres()->anchor(world.centres()->space().from_world(point));
}

bool is_usable(Point point, const Map& map, const CollisionWorld& world) {
  const std::optional<Cell> cell = map.locate(point);
  return cell && !is_blocked(point, *cell, world);
}

void append_waypoints(const Map& map, const CollisionWorld& world, Nodes& nodes) {
  const auto any = [](std::int32_t /*node*/) { return true; };
  const auto node_for = [&](Point at) -> std::ptrdiff_t {
    const auto in = [&](Cell cell) {
      return node_in_cell(cell, at, nodes.cells, nodes.positions, any);
    };
    const std::ptrdiff_t count = std::ssize(nodes.cells);
    if (const std::int32_t own = in(*map.locate(at)); own < count) return own;
    const std::optional<Cell> cell = cell_for(at, map, world);
    const auto away_m = [&](Cell node) { return distance(at, map.geometry.centre(node)); };
    if (!cell) return std::ranges::min_element(nodes.cells, {}, away_m) - nodes.cells.begin();
    if (const std::int32_t near = in(*cell); near < count) return near;
    nodes.cells.push_back(*cell);
    if (!nodes.positions.empty()) nodes.positions.push_back(map.geometry.centre(*cell));
    return count;
  };
  for (const Waypoint& waypoint : map.waypoints) {
    const Point at = waypoint.position;
    nodes.of_waypoints.push_back(is_usable(at, map, world) ? node_for(at) : -1);
  }
}

Nodes nodes_of_graph(const BuildJob& job, const Map& map, CollisionWorld& world,
                     ThreadPool& threads, const Monitor& monitor) {
  if (job.nodes) throw Error(Failure::kUsage, "--graph has its own nodes; leave --nodes-from out");
  const auto graph = std::make_shared<GivenGraph>(*job.graph);
  const auto robot = make_robot(map, job.settings.robot, world, threads, monitor);
  std::vector<std::int32_t> of_waypoints = attach_waypoints(*graph, map, *robot, monitor);
  std::vector<Point> positions;
  for (const GivenGraph::Node& node : graph->nodes) positions.push_back(node.position);
  Nodes nodes = nodes_at(std::move(positions), map);
  nodes.of_waypoints = std::move(of_waypoints);
  nodes.given = graph;
  return nodes;
}

/// Along the map's axes. A geometry turns it, since its sine and cosine are the same everywhere.
std::optional<Vec> facing_of(const Waypoint& waypoint, const Map& map) {
  if (!waypoint.yaw_rad) return std::nullopt;
  const Point way =
      Geometry({1, 1, 1}, {}, map.geometry.yaw() - *waypoint.yaw_rad).to_cells({1, 0, 0});
  return Vec{way.x, way.y};
}

/// `numbers` has the waypoint of each stop, counted from 1.
void tell_of_docks(const Lanes& lanes, std::span<const std::size_t> numbers,
                   const Monitor& monitor) {
  const auto listed = [&](std::span<const std::size_t> stops) {
    Listing listing;
    for (const std::size_t stop : stops) listing.add("{}", numbers[stop]);
    return listing.text();
  };
  if (!lanes.docks.empty()) {
    monitor.note(
        fmt::format("{} of the waypoints lie near an obstacle, and are docks", lanes.docks.size()));
  }
  if (!lanes.cramped.empty()) {
    monitor.note(
        "no lane has room to keep a robot's width from these waypoints, so a robot that stays at "
        "one is in the way of others: " +
        listed(lanes.cramped));
  }
  if (!lanes.askew.empty()) {
    monitor.warn("there is no room for a spur along the yaw of these waypoints: " +
                 listed(lanes.askew));
  }
}

/// A given graph keeps each direction and its id through updates and exports, so one-way lanes are
/// held as one.
std::shared_ptr<const GivenGraph> as_given(const Lanes& lanes, const Map& map) {
  const auto graph = std::make_shared<GivenGraph>();
  for (const Cell cell : lanes.nodes)
    graph->nodes.push_back({std::ssize(graph->nodes), map.geometry.centre(cell)});
  for (std::int32_t from = 0; from < lanes.graph.node_count(); ++from) {
    for (const std::int32_t to : lanes.graph.neighbours(from))
      graph->edges.push_back({std::ssize(graph->nodes) + std::ssize(graph->edges), {from, to}});
  }
  return graph;
}

Nodes choose_lanes(const BuildJob& job, const Map& map, CollisionWorld& world, MemoryBudget memory,
                   ThreadPool& threads, const Monitor& monitor) {
  if (job.nodes) {
    throw Error(Failure::kUsage,
                "lanes choose their own nodes; give the places that they must "
                "reach with --waypoints, in place of --nodes-from");
  }
  if (map.extent().nz > 1) {
    throw Error(
        Failure::kInput,
        fmt::format("lanes are 2D, and {} has {} layers; use --preset shortest, or a 2D map",
                    job.map_name, map.extent().nz));
  }
  std::vector<LaneStop> stops;
  std::vector<std::size_t> numbers;
  for (std::size_t k = 0; k < map.waypoints.size(); ++k) {
    const Waypoint& waypoint = map.waypoints[k];
    if (!is_usable(waypoint.position, map, world)) continue;
    if (const auto cell = cell_for(waypoint.position, map, world)) {
      stops.push_back({*cell, facing_of(waypoint, map)});
      numbers.push_back(k + 1);
    }
  }
  const FreeSpace* space = world.centres() != nullptr ? &world.centres()->space() : nullptr;
  const auto checker = space != nullptr ? nullptr : world.checker(threads, monitor);
  const auto is_free = [&](Cell a, Cell b) {
    return checker ? !checker->collides(a, b) : space->is_legal(space->centre(a), space->centre(b));
  };
  const auto reserve = [&](double bytes) {
    require_room_for_lanes({map, job.settings, job.verify}, bytes, memory);
  };

  const StageTimer timer(monitor.profile, "lanes", map.extent().cells(), "cells");
  Lanes lanes =
      draw_lanes({world.blocked(), is_free, map.geometry.resolution(),
                  job.settings.robot.robot_radius_m, reserve},
                 stops, {job.settings.sampling.min_spacing_m, job.settings.one_way}, monitor);
  monitor.note(fmt::format("the lanes have a --min-spacing of {:.3g} m; small pockets left out: {}",
                           lanes.spacing_m, lanes.pockets));
  tell_of_docks(lanes, numbers, monitor);
  if (job.settings.one_way) return {.cells = lanes.nodes, .given = as_given(lanes, map)};
  return {.cells = std::move(lanes.nodes), .lanes = std::move(lanes.graph)};
}

std::vector<Cell> sample(const Sampling& sampling, const BitGrid& blocked, Scene& scene,
                         const Monitor& monitor) {
  std::vector<Cell> nodes = scene.sample(sampling, monitor);
  if (const std::int64_t found = std::ssize(nodes);
      !sampling.auto_nodes && found < sampling.nodes) {
    const std::string cause = found + blocked.count() == blocked.extent().cells()
                                  ? "the map has no more free cells"
                              : sampling.min_spacing_m > 0
                                  ? "no more were found that keep --min-spacing"
                                  : fmt::format("the {} sampler found no more", sampling.sampler);
    monitor.warn(fmt::format("sampled only {} of {} nodes: {}", found, sampling.nodes, cause));
  }
  // A roadmap needs a node, though a map without obstacles has no corner or passage to offer.
  return nodes.empty() ? scene.sample({"uniform", 1, sampling.seed}, monitor) : nodes;
}

}  // namespace

Point as_node(Point given, const Map& map) {
  const std::optional<Cell> cell = map.locate(given);
  if (!cell) return given;
  const Point centre = map.geometry.centre(*cell);
  if (map.extent().nz == 1) given.z = centre.z;
  const double cells_off = distance(map.geometry.to_cells(given), map.geometry.to_cells(centre));
  return cells_off <= kCentreRounding ? centre : given;
}

std::int32_t node_in_cell(Cell cell, Point near, std::span<const Cell> cells,
                          std::span<const Point> positions,
                          const std::function<bool(std::int32_t)>& may_serve) {
  const auto none = static_cast<std::int32_t>(cells.size());
  std::int32_t best = none;
  for (std::int32_t node = 0; node < none; ++node) {
    if (cells[node] != cell || !may_serve(node)) continue;
    if (positions.empty()) return node;
    if (best == none || distance(positions[node], near) < distance(positions[best], near))
      best = node;
  }
  return best;
}

void lift_home(Map& map, const RobotModel& robot, const CollisionWorld& world,
               const Monitor& monitor) {
  if (!has_flights(map, robot) || map.waypoints.empty()) return;
  Waypoint& home = map.waypoints.front();
  const std::optional<Pad> pad = Pad::at(home.position, map, robot);
  const auto can_be_at = [&](Point point) { return is_usable(point, map, world); };
  if (home.ground_z || !pad) return;
  if (!pad->is_on_ground() && (!pad->is_near_ground() || can_be_at(home.position))) return;
  const std::optional<Point> top = pad->top_of_climb(can_be_at);
  if (!top) {
    monitor.warn(
        "waypoint 1 lies on the ground, but an obstacle, unknown space or a zone is within "
        "the robot's radius of the way up; move it into the open for a mission to take off");
    return;
  }
  home.ground_z = std::exchange(home.position, *top).z;
  monitor.note(fmt::format("waypoint 1 lies on the ground, so its routes begin {:.3g} m above it",
                           top->z - *home.ground_z));
}

void snap_waypoints(Map& map, const CollisionWorld& world, double snap_m, const Monitor& monitor) {
  for (std::size_t i = 0; i < map.waypoints.size() && snap_m > 0; ++i) {
    Point& at = map.waypoints[i].position;
    if (const std::optional<Cell> cell = map.locate(at); !cell || !is_blocked(at, *cell, world))
      continue;
    // A vehicle takes off where it was set down, so its home must stay there.
    const std::optional<Pad> pad = i == 0 && map.georeference ? Pad::at(at, map, {}) : std::nullopt;
    if (pad && pad->is_on_ground()) continue;
    const std::optional<Cell> free = snap_to_free_cell(map, world.blocked(), at, snap_m, monitor);
    if (!free) continue;
    const Point from = std::exchange(at, map.geometry.centre(*free));
    monitor.note(
        fmt::format("waypoint {} at ({:.12g}, {:.12g}, {:.12g}) is blocked, and moves by {:.3g} m",
                    i + 1, from.x, from.y, from.z, distance(from, at)));
  }
}

Nodes choose_nodes(const BuildJob& job, const Map& map, CollisionWorld& world, Scene& scene,
                   MemoryBudget memory, ThreadPool& threads, const Monitor& monitor) {
  if (job.graph) return nodes_of_graph(job, map, world, threads, monitor);
  Nodes nodes;
  if (job.settings.connect.kind == Connect::Kind::kLanes) {
    nodes = choose_lanes(job, map, world, memory, threads, monitor);
  } else if (job.nodes) {
    nodes = locate_given_nodes(*job.nodes, map, job.settings.robot, world, threads, monitor);
  } else {
    nodes.cells = sample(job.settings.sampling, world.blocked(), scene, monitor);
  }
  append_waypoints(map, world, nodes);
  return nodes;
}

}  // namespace prm
