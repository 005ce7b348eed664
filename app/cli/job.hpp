#pragma once

#include <filesystem>
#include <vector>

#include "app/cli/command.hpp"
#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"

/// The steps from arguments to work that several commands share.
namespace prm {

inline constexpr Option kWaypointsOption{
    "waypoints", "FILE", "CSV of x, y[, z] and names, in place of the map's own waypoints"};
inline constexpr Option kPlotOption{"plot", "FILE", "Also draw the result: .png, or .html in 3D"};

/// A command's own options, followed by those that describe a build.
std::vector<Option> with_build_options(std::vector<Option> own);

/// For a command that takes a map or a roadmap, and was given a roadmap.
void warn_of_map_flags(const Arguments& arguments, Console& console);

/// Reads a map with the overrides, and gives it the waypoints of --waypoints.
LoadedMap load_map(const fs::path& file, const Arguments& arguments, ThreadPool& threads,
                   Console& console);
/// Reads a map as the roadmap's own was read, but for the overrides that are given.
LoadedMap load_map_like(const SettingsRecord& roadmap, const fs::path& file,
                        const Arguments& arguments, ThreadPool& threads, Console& console);
void replace_waypoints(Map& map, const Arguments& arguments, const Monitor& monitor);

/// Adds the settings, the zones and the nodes of --nodes-from to a map that has its final
/// waypoints.
BuildJob make_job(Map map, Provenance provenance, const fs::path& map_file, const fs::path& output,
                  const Arguments& arguments, ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
