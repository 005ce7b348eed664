#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

struct PictureOptions {
  /// Pixels along the map's longer side.
  int size = 1600;
  /// Shows this layer of cells alone, from 0. By default obstacles are shaded by their height.
  std::optional<std::int32_t> layer;
};

/// Throws kUsage unless the output ends in `.png` and the size is in range. Call before long work.
void check_picture(const std::filesystem::path& output, const PictureOptions& options);

/// Draws the map from above, with y up, the robot's margin and the map's waypoints.
void render_map(const Map& map, const RobotModel& robot, const std::filesystem::path& output,
                const PictureOptions& options, ThreadPool& threads, const Monitor& monitor = {});

/// Adds the nodes, a readable subset of the edges, and the `planned` routes or, without any, the
/// tour of the waypoints. Needs no matrices, so it takes a build's result as it is.
void render_roadmap(const RoadmapData& roadmap, std::span<const Route> planned,
                    const std::filesystem::path& output, const PictureOptions& options,
                    ThreadPool& threads, const Monitor& monitor = {});

}  // namespace prm
