#include "io/maps/waypoint_file.hpp"

#include <fmt/core.h>

#include "io/earth/georeference.hpp"
#include "io/files/about_file.hpp"
#include "io/maps/arrays/array_map.hpp"
#include "io/maps/matlab/variables.hpp"
#include "io/text/points.hpp"

namespace prm {
namespace {

std::vector<Waypoint> waypoints_in_matlab(const MapRequest& request, const Map& map) {
  const Workspace workspace = open_workspace(request);
  const auto is_wp = [](const Variable& variable) {
    return ('.' + variable.name).ends_with(".WP");
  };
  if (std::ranges::count_if(workspace.variables, is_wp) != 1) {
    throw Error(Failure::kInput,
                "it must hold one matrix 'WP', with a row of x, y, z per waypoint");
  }
  return read_waypoint_array(*std::ranges::find_if(workspace.variables, is_wp), map);
}

}  // namespace

std::vector<Waypoint> read_waypoint_file(const std::filesystem::path& path, const Map& map,
                                         const Monitor& monitor) {
  // A table may come through a pipe, which can be read only once.
  if (std::error_code ignored;
      !std::filesystem::is_regular_file(path, ignored) || !has_map_format(path)) {
    return read_waypoints(path, map, monitor);
  }
  return about_file(path, [&] {
    const InputFile file(path);
    ThreadPool alone(1);
    const MapOverrides none;
    const Monitor silent{monitor.cancel};
    const MapRequest request{{none, alone, silent}, file};
    const std::string head = file.bytes(0, kHeadBytes);
    if (is_matlab(head)) return waypoints_in_matlab(request, map);
    const Map other = is_hdf5(head) ? read_hdf5(request).map : Map{};
    if (other.waypoints.empty()) {
      throw Error(Failure::kInput, "it is a map without waypoints; give a table of x, y[, z]");
    }
    require_same_frame(map, other, "it");
    return other.waypoints;
  });
}

void leave_out_own_waypoints(Map& map, const Monitor& monitor) {
  if (map.waypoints.empty()) return;
  monitor.note(
      fmt::format("the map's own waypoints ({}) are left out, so that D and N have only the given "
                  "nodes; to add them, give --waypoints the map's file",
                  map.waypoints.size()));
  map.waypoints.clear();
}

}  // namespace prm
