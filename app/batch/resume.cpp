#include "app/batch/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/pipeline/nodes.hpp"
#include "io/earth/georeference.hpp"
#include "io/files/checksum.hpp"
#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/packed_zones.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

std::uint64_t fingerprint(const Map& map, const SettingsRecord& settings) {
  std::string text = fmt::format("{} {} {}\n", map_checksum(map), fmt::join(map.layout.axes, " "),
                                 fmt::join(map.layout.reversed, " "));
  text += as_flag(map.georeference);
  for (const Waypoint& waypoint : map.waypoints) {
    Point given = waypoint.position;
    given.z = waypoint.ground_z.value_or(given.z);
    if (settings.contains("snap")) given = {};  // The settings say where they were given.
    text += fmt::format("{} {} {} {} {} {} {} {}\n", given.x, given.y, given.z,
                        waypoint.heading_deg.value_or(NAN), waypoint.hold_s.value_or(NAN),
                        waypoint.yaw_rad.value_or(NAN), waypoint.name.size(), waypoint.name);
  }
  for (const auto& [key, setting] : settings) {
    // The same map in another file is the same job.
    if (key == "sources" || key == "map_kind") continue;
    text +=
        key + std::visit([](const auto& value) { return fmt::format("={}\n", value); }, setting);
  }
  Checksum checksum;
  if (map.keep_out) checksum.add(map.keep_out->words());
  const PackedZones zones = pack(map.zones);
  checksum.add(std::span(zones.rings)).add(std::span(zones.corners)).add(std::span(zones.agl));
  return checksum.add(std::span(text)).value();
}

}  // namespace

StoredRoadmap inspect_roadmap(const std::filesystem::path& file) {
  const RoadmapReader reader(file);
  RoadmapData roadmap = reader.read();
  if (roadmap.contents.matrices) {
    reader.stream({true, true, roadmap.contents.steps}, [](const RowBlock&) {});
  }
  return {fingerprint(roadmap.map, roadmap.settings), positions_of(roadmap), roadmap.edge_count,
          roadmap.component_count};
}

bool is_result_of(const StoredRoadmap& stored, const BuildJob& job) {
  if (stored.fingerprint != fingerprint(job.map, job.record())) return false;
  if (!job.nodes) return true;
  const auto holds = [&](Point given, Point node) { return as_node(given, job.map) == node; };
  return std::ranges::mismatch(job.nodes->points, stored.nodes, holds).in1 ==
         job.nodes->points.end();
}

}  // namespace prm
