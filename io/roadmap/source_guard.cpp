#include "io/roadmap/source_guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "io/maps/read_map.hpp"
#include "io/maps/read_nodes.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/text/points.hpp"
#include "io/zones/zones.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

/// These hold a roadmap's nodes or waypoints too, so only their first bytes tell them from sources.
constexpr std::string_view kOutputOpenings[] = {"MATLAB 5.0 MAT-file, Created by: prm",
                                                "MATLAB 7.3 MAT-file, Created by: prm",
                                                "from,to,length,from_x,",
                                                "from,from_name,to,to_name,length,",
                                                "waypoint,name,distance,x,y,z\n",
                                                "waypoint,name,distance,x,y,z,lat,lon,alt\n",
                                                "query,status,length,x,y,z\n",
                                                "query,status,length,x,y,z,",
                                                "{\n  \"groundStation\": \"prm\",",
                                                "<!DOCTYPE html>",
                                                "<?xml",
                                                "ply\n"};

bool is_earlier_output(const fs::path& file) {
  std::string head(64, '\0');
  std::ifstream(file).read(head.data(), std::ssize(head));
  const auto opens_with = [&](std::string_view opening) { return head.starts_with(opening); };
  return std::ranges::any_of(kOutputOpenings, opens_with) || is_roadmap(file);
}

std::string text_setting(const RoadmapData& roadmap, const std::string& key) {
  const auto found = roadmap.settings.find(key);
  const auto* text =
      found == roadmap.settings.end() ? nullptr : std::get_if<std::string>(&found->second);
  return text != nullptr ? *text : "";
}

/// The size alone survives every way to read a map, and edits to it. Pictures have a border.
bool may_hold_map(const fs::path& file, const RoadmapData& roadmap, const Monitor& monitor) try {
  constexpr std::string_view kFlag = "--dataset ";
  MapOverrides overrides{.resolution = {1}};
  if (const std::string flags = text_setting(roadmap, "map_options"); flags.starts_with(kFlag)) {
    overrides.dataset = flags.substr(0, flags.find(" --")).substr(kFlag.size());
  }
  ThreadPool alone(1);
  const auto sides = [](Extent extent) { return std::multiset{extent.nx, extent.ny, extent.nz}; };
  return sides(read_map(file, overrides, alone, monitor).map.extent()) ==
         sides(roadmap.map.extent());
} catch (const Error&) {
  monitor.check();
  return has_map_format(file);  // Other options might read it.
}

/// Half are enough, since the table may have been edited. A heading may have been read as z.
template <class Ours, class Theirs>
bool share_places(const Ours& ours, Theirs read_theirs, const Monitor& monitor) try {
  std::set<std::pair<double, double>> places;
  for (const auto& at : read_theirs()) places.emplace(at.x, at.y);
  const std::size_t fewer = std::min(places.size(), ours.size());
  const std::size_t shared =
      std::ranges::count_if(ours, [&](const auto& at) { return places.contains({at.x, at.y}); });
  return shared > 0 && 2 * shared >= fewer;
} catch (const Error&) {
  monitor.check();
  return false;  // No option changes how a table is read, so this is none.
}

bool holds_waypoints(const fs::path& file, const Map& map, const Monitor& monitor) {
  const auto read = [&] {
    return column_of(read_waypoints(file, map, monitor), &Waypoint::position);
  };
  return !map.waypoints.empty() &&
         share_places(column_of(map.waypoints, &Waypoint::position), read, monitor);
}

bool holds_nodes(const fs::path& file, const RoadmapData& roadmap, const Monitor& monitor) {
  const auto read = [&] {
    std::vector<Cell> cells;
    for (const Point point : read_nodes(file, roadmap.map, monitor).points) {
      if (const std::optional<Cell> cell = roadmap.map.locate(point)) cells.push_back(*cell);
    }
    return cells;
  };
  return text_setting(roadmap, "sampler") == "given" && share_places(roadmap.nodes, read, monitor);
}

}  // namespace

void refuse_to_replace_source(const RoadmapData& roadmap, const fs::path& output,
                              const Monitor& monitor) {
  if (std::error_code ignored; !fs::is_regular_file(output, ignored)) return;
  if (is_earlier_output(output)) return;
  const auto refuse = [&](std::string_view source) {
    throw Error(Failure::kUsage,
                fmt::format("{} holds the {} that this roadmap was built from, as far as prm can "
                            "tell; give the output another name, or remove the file first",
                            output.string(), source));
  };
  const Monitor silent{monitor.cancel};
  if (may_hold_map(output, roadmap, silent)) refuse("map");
  if (may_hold_zones(output, roadmap.map, text_setting(roadmap, "keep_out"), silent))
    refuse("keep-out zones");
  if (holds_waypoints(output, roadmap.map, silent)) refuse("waypoints");
  if (holds_nodes(output, roadmap, silent)) refuse("nodes");
}

}  // namespace prm
