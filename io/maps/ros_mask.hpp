#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// A ROS map as Nav2's costmap filters get it.
struct RosMask {
  Geometry geometry;
  Extent extent;
  /// From 0 to 100, or -1 for unknown; x varies fastest. To the keep-out filter 100 is forbidden
  /// and the rest a cost, and to the speed filter each is a limit.
  std::vector<std::int8_t> values;
};

/// None for a file that is no ROS map's YAML. Throws as `read_map` does.
std::optional<RosMask> read_ros_mask(const std::filesystem::path& path, ThreadPool& pool,
                                     const Monitor& monitor, std::uint64_t memory_limit);

}  // namespace prm
