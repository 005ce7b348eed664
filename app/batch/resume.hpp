#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "app/pipeline/build.hpp"

namespace prm {

/// What --resume needs to know of an earlier output.
struct StoredRoadmap {
  std::uint64_t fingerprint = 0;  ///< Of its map, zones, array layout, waypoints and settings.
  std::vector<Point> nodes;
  std::int64_t edge_count = 0;
  std::int64_t component_count = 0;
};

/// Reads every dataset, so it throws unless the file is intact.
StoredRoadmap inspect_roadmap(const std::filesystem::path& file);

/// Whether the job would only make that roadmap again.
bool is_result_of(const StoredRoadmap& stored, const BuildJob& job);

}  // namespace prm
