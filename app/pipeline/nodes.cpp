#include "app/pipeline/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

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
    if (map.occupied.test(*cell)) throw refuse("is blocked by an obstacle; move or remove it");
    if (map.unknown.test(*cell) && !robot.unknown_is_free) {
      throw refuse("is blocked, in unknown space; move it, or use --unknown free");
    }
    if (blocked.test(*cell)) {
      throw refuse("is blocked by the robot's margin; move it, or lower --robot-radius");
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

std::vector<std::int32_t> append_waypoints(const Map& map, const BitGrid& blocked,
                                           std::vector<Cell>& nodes) {
  std::vector<std::int32_t> result;
  for (const Waypoint& waypoint : map.waypoints) {
    const std::optional<Cell> cell = map.locate(waypoint.position);
    if (!cell || blocked.test(*cell)) {
      result.push_back(-1);
      continue;
    }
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

void snap_waypoints(Map& map, const BitGrid& blocked, double snap_m, const Monitor& monitor) {
  for (std::size_t i = 0; i < map.waypoints.size() && snap_m > 0; ++i) {
    Point& at = map.waypoints[i].position;
    if (const std::optional<Cell> cell = map.locate(at); !cell || !blocked.test(*cell)) continue;
    const std::optional<Cell> free = snap_to_free_cell(map, blocked, at, snap_m, monitor);
    if (!free) continue;
    const Point from = std::exchange(at, map.geometry.centre(*free));
    monitor.note(
        fmt::format("waypoint {} at ({:.12g}, {:.12g}, {:.12g}) is blocked, and moves by {:.3g} m",
                    i + 1, from.x, from.y, from.z, distance(from, at)));
  }
}

Nodes choose_nodes(const BuildJob& job, const Map& map, const BitGrid& blocked, Scene& scene,
                   const Monitor& monitor) {
  Nodes nodes{job.nodes ? locate_given_nodes(*job.nodes, map, job.settings.robot, blocked)
                        : sample(job.settings.sampling, blocked, scene, monitor)};
  nodes.of_waypoints = append_waypoints(map, blocked, nodes.cells);
  return nodes;
}

}  // namespace prm
