#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/maps/overrides.hpp"
#include "io/maps/provenance.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/element_type.hpp"
#include "kernels/model/map.hpp"

namespace prm {

struct LoadedMap {
  Map map;
  std::string format;   ///< For people, such as "MATLAB v7.3, drone layout".
  std::string dataset;  ///< The array, or a ROS map's image; empty where the format has no choice.
  std::string values;   ///< How they were read, such as "1 is free, anything else blocked".
  Provenance provenance;
};

/// Reads a map of any format in docs/formats.md, recognised by its content. What was assumed goes
/// to the monitor as notes, and what looks wrong as warnings. Throws kInput or kLimit naming the
/// file, and kUsage for overrides that no map could take. A map that needs more than
/// `memory_limit` bytes (0: what is free) to be read is refused from its header. May call HDF5.
LoadedMap read_map(const std::filesystem::path& path, const MapOverrides& overrides,
                   ThreadPool& pool, const Monitor& monitor = {}, std::uint64_t memory_limit = 0);

/// The kind that its Provenance would have; empty for a file that is no map. May call HDF5.
std::string map_kind_of(const std::filesystem::path& path);

/// Whether a file found in a folder is meant as a map, going by its ending and its first bytes, so
/// a damaged map still is. Roadmaps and images count too. Never throws or calls HDF5.
bool looks_like_map(const std::filesystem::path& path);
/// The same by its first bytes alone.
bool has_map_format(const std::filesystem::path& path);
bool has_image_ending(const std::filesystem::path& path);

/// The image that a ROS map's YAML names, or none if the file is anything else. Never throws.
std::optional<std::filesystem::path> ros_image_of(const std::filesystem::path& path);

/// A map from `extent.cells()` values in memory, x varying fastest and z slowest: 0 is free, above
/// 0 blocked, below 0 or NaN unknown. Take the extent from limits::checked_extent.
Map map_from_array(const void* values, ElementType type, Extent extent, const Geometry& geometry,
                   ThreadPool& pool);

}  // namespace prm
