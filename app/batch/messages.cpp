#include "app/batch/messages.hpp"

namespace prm {

// Not in an unnamed namespace, where the templates of Channel would not find them.

static void carry(Channel& channel, BitGrid& grid) {
  Extent extent = grid.extent();
  carry(channel, extent);
  if (!channel.is_sending()) grid = BitGrid(extent);
  channel.carry_bytes(std::as_writable_bytes(grid.words()));
}

static void carry(Channel& channel, Waypoint& waypoint) {
  channel.carry_all(waypoint.position, waypoint.name, waypoint.heading_deg, waypoint.hold_s,
                    waypoint.yaw_rad);
}

static void carry(Channel& channel, std::optional<Surface>& surface) {
  bool is_there = surface.has_value();
  carry(channel, is_there);
  if (is_there && !channel.is_sending()) surface.emplace();
  if (surface) channel.carry_all(surface->ground_z, surface->top_z);
}

void carry(Channel& channel, Request& request) {
  auto& [dataset, axes, resolution, origin, threshold, free_value, georeference, flatten] =
      request.overrides;
  channel.carry_all(request.task, request.file, request.threads, request.memory_limit, dataset,
                    axes, resolution, origin, threshold, free_value, georeference, flatten);
}

void carry(Channel& channel, Verdict& verdict) {
  channel.carry_all(verdict.failure, verdict.message);
}

void carry(Channel& channel, Survey& survey) {
  channel.carry_all(survey.looks_like_map, survey.is_roadmap, survey.ros_image);
}

void carry(Channel& channel, DecodedMap& decoded) {
  // Zones come later, from files of their own.
  auto& [occupied, unknown, geometry, layout, waypoints, keep_out, georeference, zones, surface,
         fixed_keep_out, speed_zones, has_poses] = decoded.map;
  channel.carry_all(occupied, unknown, geometry, layout, waypoints, georeference, surface,
                    decoded.notes, decoded.warnings, decoded.peak_bytes);
  auto& [map_kind, map_options, sources] = decoded.provenance;
  channel.carry_all(map_kind, map_options, sources);
}

void carry(Channel& channel, StoredRoadmap& stored) {
  channel.carry_all(stored.fingerprint, stored.nodes, stored.edge_count, stored.component_count);
}

}  // namespace prm
