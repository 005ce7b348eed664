#include "app/pipeline/vehicles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/model/limits.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/roadmap/node_places.hpp"
#include "kernels/vehicle/pose_graph.hpp"
#include "kernels/vehicle/pose_sampler.hpp"

namespace prm {
namespace {

std::vector<Point> given_poses(const NodeList& given, const Map& map, const VehicleSpace& space) {
  for (std::size_t row = 0; row < given.points.size(); ++row) {
    const Point place = given.points[row];
    const char* fault = !(std::abs(place.z) <= limits::kYawRad)
                            ? "has no yaw within a full turn; give x, y and a yaw in radians"
                        : !map.locate(map.position_of(place))
                            ? "is outside the map; give world coordinates in metres"
                        : !space.is_valid(place)
                            ? "has no room for the footprint; move, turn or remove it"
                            : nullptr;
    if (fault == nullptr) continue;
    throw Error(Failure::kInput,
                fmt::format("{}: ({}, {}) {}", given.name_of(row), place.x, place.y, fault));
  }
  return given.points;
}

std::vector<Point> sampled_poses(const BuildJob& job, const VehicleSpace& space,
                                 const CpuExecutor& executor, const Monitor& monitor) {
  const Sampling& sampling = job.settings.sampling;
  const StageTimer timer(monitor.profile, "sample", sampling.nodes, "nodes");
  std::vector<Point> places = sample_poses(space, sampling, executor);
  if (places.empty()) {
    for (const Pose& pose : passage_poses(space, executor)) {
      if (std::ssize(places) < sampling.nodes)
        places.push_back(
            {space.position_of(pose).x, space.position_of(pose).y, space.heading_of(pose)});
    }
    std::erase_if(places, [&](Point place) { return !space.is_valid(place); });
  }
  if (places.empty()) {
    throw Error(Failure::kInput,
                fmt::format("no pose was found on {} that has room for the vehicle; check that "
                            "--footprint is in metres, and the map's cells with prm info",
                            job.map_name));
  }
  if (std::ssize(places) < sampling.nodes)
    monitor.warn(fmt::format("sampled only {} of {} nodes: few poses have room for the footprint",
                             places.size(), sampling.nodes));
  return places;
}

/// Room counts most, and then facing from the waypoint before towards the one after.
void turn_waypoints(Map& map, const VehicleSpace& space, const Monitor& monitor) {
  std::vector<Waypoint>& stops = map.waypoints;
  const double reach = space.body().reach();
  for (std::size_t k = 0; k < stops.size(); ++k) {
    stops[k].position = map.position_of(stops[k].position);
    if (stops[k].yaw_rad) continue;
    const Point before = stops[k > 0 ? k - 1 : k].position;
    const Point after = stops[std::min(k + 1, stops.size() - 1)].position;
    const Pose onwards = space.pose_of({0, 0, angle_of(after.x - before.x, after.y - before.y)});
    const auto merit = [&](const Pose& pose) {
      const auto is_free = [&](double ahead) {
        return int{space.is_free(pose, {{Bend{ahead, 0}}})};
      };
      return 2 * (is_free(reach) + is_free(-reach) + space.room(pose, reach) / reach) +
             (pose.cos * onwards.cos + pose.sin * onwards.sin) / 2;
    };
    const std::vector<Pose> free = space.poses_at(map.place_of(stops[k]));
    stops[k].yaw_rad = free.empty() ? 0 : space.heading_of(std::ranges::max(free, {}, merit));
    if (!free.empty())
      monitor.warn(
          fmt::format("waypoint {} has no yaw, and gets {:.4g}; give it one in the column yaw",
                      k + 1, *stops[k].yaw_rad));
  }
}

}  // namespace

void choose_poses(const BuildJob& job, RoadmapData& roadmap, const VehicleSpace& space,
                  const CpuExecutor& executor, const Monitor& monitor) {
  Map& map = roadmap.map;
  std::vector<Point> places = job.nodes ? given_poses(*job.nodes, map, space)
                                        : sampled_poses(job, space, executor, monitor);
  turn_waypoints(map, space, monitor);
  // A blocked waypoint is a node too, since an update may free it.
  for (const Waypoint& waypoint : map.waypoints) {
    if (map.locate(waypoint.position) && std::ranges::count(places, map.place_of(waypoint)) == 0)
      places.push_back(map.place_of(waypoint));
  }
  roadmap.nodes.resize(places.size());
  roadmap.positions.resize(places.size());
  roadmap.yaws_rad.resize(places.size());
  for (std::size_t node = 0; node < places.size(); ++node) {
    roadmap.positions[node] = map.position_of(places[node]);
    roadmap.nodes[node] = nearest_cell(roadmap.positions[node], map);
    roadmap.yaws_rad[node] = places[node].z;
  }
  roadmap.disabled = disabled_poses(roadmap, space);
}

std::vector<std::uint8_t> disabled_poses(const RoadmapData& roadmap, const VehicleSpace& space) {
  std::vector<std::uint8_t> flags(roadmap.nodes.size());
  std::ranges::transform(places_of_nodes(roadmap), flags.begin(),
                         [&](Point place) { return space.is_valid(place) ? 0 : 1; });
  return flags;
}

std::vector<Pose> poses_of_nodes(const RoadmapData& roadmap, const VehicleSpace& space) {
  std::vector<Pose> poses(roadmap.nodes.size());
  std::ranges::transform(places_of_nodes(roadmap), poses.begin(),
                         [&](Point place) { return space.pose_of(place); });
  return poses;
}

std::vector<std::int32_t> poses_of_waypoints(const RoadmapData& roadmap) {
  const std::vector<Point> places = places_of_nodes(roadmap);
  std::vector<std::int32_t> nodes;
  for (const Waypoint& waypoint : roadmap.map.waypoints) {
    const auto node = static_cast<std::int32_t>(
        std::ranges::find(places, roadmap.map.place_of(waypoint)) - places.begin());
    nodes.push_back(node == std::ssize(places) || roadmap.is_disabled(node) ? -1 : node);
  }
  return nodes;
}

std::unique_ptr<RowSource> rows_of_poses(const RoadmapData& roadmap, const VehicleSpace& space,
                                         Backend& backend, const BlockLayout& layout,
                                         const Monitor& monitor) {
  const std::vector<Pose> poses = poses_of_nodes(roadmap, space);
  return backend.all_poses({space.paths_between(poses), space.swept(), roadmap.disabled}, layout,
                           monitor);
}

void connect_poses(RoadmapData& roadmap, RowSource& rows, CollisionBits& collisions,
                   const RowConsumer& on_rows, ThreadPool& threads, const Monitor& monitor) {
  const auto count = static_cast<std::int32_t>(roadmap.nodes.size());
  while (const std::optional<RowBlock> block = rows.next()) {
    collisions.store(*block, threads);
    on_rows(*block);
    monitor.progress("edges", static_cast<double>(block->first_row + block->rows) / count);
  }
  Components components(count);
  roadmap.edge_count = -count;
  roadmap.component_count = count;
  for (std::int32_t from = 0; from < count; ++from) {
    monitor.check();
    collisions.for_each_free(from, [&](std::int32_t to) {
      ++roadmap.edge_count;
      if (roadmap.component_count > 1 && components.join(from, to)) --roadmap.component_count;
    });
  }
}

}  // namespace prm
