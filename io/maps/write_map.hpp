#pragma once

#include <filesystem>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// The root attribute that lists the checksums of a written map's sources. It also keeps that map
/// from having the very bytes of its source, and so from counting as one.
inline constexpr const char* kMadeFromAttribute = "prm_sources";

/// Writes the map and its waypoints in our HDF5 layout, as int8: 0 free, 1 blocked, -1 unknown.
/// `path` is the temporary path of an atomic output file, so errors do not name it: wrap the call
/// in about_file() with the final one.
void write_map(const std::filesystem::path& path, const Map& map, const Monitor& monitor = {},
               std::string_view sources = {});

}  // namespace prm
