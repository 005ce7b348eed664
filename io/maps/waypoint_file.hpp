#pragma once

#include <filesystem>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// `--waypoints`: a file of points, a MATLAB file's `WP`, or another map's own waypoints. Throws
/// kInput or kLimit naming the file. May call HDF5.
std::vector<Waypoint> read_waypoint_file(const std::filesystem::path& path, const Map& map,
                                         const Monitor& monitor = {});

/// For a build on given nodes, whose D and N are to have exactly those rows.
void leave_out_own_waypoints(Map& map, const Monitor& monitor);

}  // namespace prm
