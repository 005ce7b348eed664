#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/fleet_member.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

struct PictureOptions {
  /// Pixels along the map's longer side, in a PNG.
  int size = 1600;
  /// A layer of cells, from 0. A PNG shows it alone, and a scene opens cut off above it.
  std::optional<std::int32_t> layer;
};

/// Throws kUsage unless the output ends in `.png` or `.html` and the size suits it. Call before
/// long work.
void check_picture(const std::filesystem::path& output, const PictureOptions& options);

/// Draws the map, the robot's margin and the map's waypoints: from above in a `.png`, and as a 3D
/// scene in an `.html` page.
void render_map(const Map& map, const RobotModel& robot, const std::filesystem::path& output,
                const PictureOptions& options, ThreadPool& threads, const Monitor& monitor = {});

/// Adds the nodes, a readable subset of the edges, the tour of the waypoints and the `planned`
/// routes. Needs no matrices, so it takes a build's result as it is.
void render_roadmap(const RoadmapData& roadmap, std::span<const Route> planned,
                    const std::filesystem::path& output, const PictureOptions& options,
                    ThreadPool& threads, const Monitor& monitor = {});

/// The same for the routes of a fleet, which a scene plays. Without robots it is `render_roadmap`.
void render_fleet(const RoadmapData& roadmap, std::span<const FleetMember> robots,
                  std::span<const Route> routes, const std::filesystem::path& output,
                  const PictureOptions& options, ThreadPool& threads, const Monitor& monitor = {});

}  // namespace prm
