#include "app/pipeline/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/model/blocker.hpp"
#include "kernels/search/snap.hpp"

namespace prm {
namespace {

std::vector<Cell> locate_given_nodes(const NodeList& given, const Map& map, const RobotModel& robot,
                                     const BitGrid& blocked) {
  if (given.points.empty())
    throw Error(Failure::kInput, "the list of nodes is empty; give at least one");
  const auto name = [&](std::size_t row) {
    return given.describe ? given.describe(row) : fmt::format("node {}", row);
  };
  std::vector<Cell> cells;
  BitGrid taken(map.extent());
  for (const Point point : given.points) {
    const auto refuse = [&](const std::string& cause) {
      return Error(Failure::kInput, fmt::format("{}: ({}, {}, {}) {}", name(cells.size()), point.x,
                                                point.y, point.z, cause));
    };
    const std::optional<Cell> cell = map.locate(point);
    if (!cell) throw refuse("is outside the map; give world coordinates in metres");
    switch (blocked.test(*cell) ? blocker_at(map.geometry.centre(*cell), map, robot)
                                : Blocker::kNone) {
      case Blocker::kObstacle:
        throw refuse("is blocked by an obstacle; move or remove it");
      case Blocker::kUnknown:
        throw refuse("is blocked, in unknown space; move it, or use --unknown free");
      case Blocker::kMargin:
        throw refuse(
            fmt::format("is blocked by the robot's margin; move it, {}or lower --robot-radius",
                        robot.continuous ? "" : "use --continuous, "));
      case Blocker::kZone:
        throw refuse("is blocked by a keep-out zone; move or remove it");
      case Blocker::kAltitude:
        throw refuse("is blocked, in a cell whose centre is outside --altitude; move or remove it");
      case Blocker::kNone:
        break;
    }
    if (taken.test(*cell)) {
      const std::size_t twin = std::ranges::find(cells, *cell) - cells.begin();
      throw refuse(fmt::format("repeats the cell of {}; remove one of them", name(twin)));
    }
    taken.set(*cell);
    cells.push_back(*cell);
  }
  return cells;
}

bool is_blocked(Point point, Cell cell, const CollisionWorld& world) {
  if (!world.altitude().allows(point.z)) return true;
  const Lattice* centres = world.centres();
  if (centres == nullptr) return world.blocked().test(cell);
  return !centres->space().is_legal(centres->space().from_world(point));
}

/// For a legal point whose own cell's centre is not: one in sight, or else the nearest node.
Cell stand_in(Point point, const Map& map, const Lattice& centres, const std::vector<Cell>& nodes) {
  if (const std::optional<Cell> seen = centres.anchor(centres.space().from_world(point)))
    return *seen;
  return std::ranges::min(nodes, {},
                          [&](Cell node) { return distance(point, map.geometry.centre(node)); });
}

std::vector<std::int32_t> append_waypoints(const Map& map, const CollisionWorld& world,
                                           std::vector<Cell>& nodes) {
  std::vector<std::int32_t> result;
  for (const Waypoint& waypoint : map.waypoints) {
    std::optional<Cell> cell = map.locate(waypoint.position);
    if (!cell || is_blocked(waypoint.position, *cell, world)) {
      result.push_back(-1);
      continue;
    }
    if (world.blocked().test(*cell))
      cell = stand_in(waypoint.position, map, *world.centres(), nodes);
    result.push_back(static_cast<std::int32_t>(std::ranges::find(nodes, *cell) - nodes.begin()));
    if (result.back() == std::ssize(nodes)) nodes.push_back(*cell);
  }
  return result;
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

void snap_waypoints(Map& map, const CollisionWorld& world, double snap_m, const Monitor& monitor) {
  for (std::size_t i = 0; i < map.waypoints.size() && snap_m > 0; ++i) {
    Point& at = map.waypoints[i].position;
    if (const std::optional<Cell> cell = map.locate(at); !cell || !is_blocked(at, *cell, world))
      continue;
    const std::optional<Cell> free = snap_to_free_cell(map, world.blocked(), at, snap_m, monitor);
    if (!free) continue;
    const Point from = std::exchange(at, map.geometry.centre(*free));
    monitor.note(
        fmt::format("waypoint {} at ({:.12g}, {:.12g}, {:.12g}) is blocked, and moves by {:.3g} m",
                    i + 1, from.x, from.y, from.z, distance(from, at)));
  }
}

Nodes choose_nodes(const BuildJob& job, const Map& map, const CollisionWorld& world, Scene& scene,
                   const Monitor& monitor) {
  const BitGrid& blocked = world.blocked();
  Nodes nodes{job.nodes ? locate_given_nodes(*job.nodes, map, job.settings.robot, blocked)
                        : sample(job.settings.sampling, blocked, scene, monitor)};
  nodes.of_waypoints = append_waypoints(map, world, nodes.cells);
  return nodes;
}

}  // namespace prm
