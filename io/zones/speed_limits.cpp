#include "io/zones/speed_limits.hpp"

#include <fmt/core.h>

#include "io/files/about_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/maps/ros_mask.hpp"
#include "io/text/text_file.hpp"
#include "io/zones/areas.hpp"
#include "kernels/model/given_graph.hpp"
#include "kernels/model/speed_zones.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

/// Of one file. Merging them takes about 50 bytes each.
constexpr std::size_t kMostSpeedRuns = 4'000'000;

void add_speed_runs(const Zone& zone, float limit, const Map& map, std::vector<SpeedRun>& runs) {
  visit_zone(zone, map, all_of(map.extent()), [&](Cell first, std::int32_t end_x) {
    if (first.z > 0) return;
    if (runs.size() == kMostSpeedRuns) {
      throw Error(Failure::kLimit,
                  fmt::format("its zones cover more than {} stretches of the map's rows; draw "
                              "fewer and plainer ones",
                              kMostSpeedRuns));
    }
    runs.push_back({first.y, first.x, end_x, limit});
  });
}

/// Nav2's own launch files give the speed filter a base of 100 and a multiplier of -1. So darker
/// is slower, but black comes to 0, which is no limit, as are white and unknown.
std::vector<SpeedRun> speed_runs_of_mask(const RosMask& mask, const Map& map,
                                         const Monitor& monitor) {
  std::vector<SpeedRun> runs;
  for (std::int32_t y = 0; y < mask.extent.ny; ++y) {
    monitor.check();
    const std::int8_t* row = &mask.values[mask.extent.index({0, y})];
    const auto corner = [&](double x, double up) { return mask.geometry.to_world({x, y + up}); };
    for (std::int32_t first = 0, end = 0; first < mask.extent.nx; first = end) {
      while (end < mask.extent.nx && row[end] == row[first]) ++end;
      if (row[first] <= 0 || row[first] >= 100) continue;
      add_speed_runs({{{corner(first, 0), corner(end, 0), corner(end, 1), corner(first, 1)}}},
                     static_cast<float>(100 - row[first]), map, runs);
    }
  }
  if (runs.empty()) {
    monitor.warn(
        "it limits no cell of the map; a speed mask has `mode: scale`, and greys between its two "
        "thresholds");
  }
  return runs;
}

std::vector<SpeedRun> speed_runs_of_areas(std::string_view text, const Map& map,
                                          const Monitor& monitor) {
  const std::vector<Area> areas = parse_areas(text, map, monitor);
  std::vector<SpeedRun> runs;
  std::size_t missed = 0;
  for (const auto& [zone, facts] : areas) {
    monitor.check();
    const double limit = facts.number_of("speed_limit").value_or(-1);
    if (!is_speed_limit(limit))
      facts.refuse("needs the property speed_limit, from 0.01 to 100 percent, or 0 for none");
    if (limit == 0) continue;
    check_crossings(zone, map);
    const std::size_t before = runs.size();
    add_speed_runs(zone, static_cast<float>(limit), map, runs);
    if (runs.size() == before) ++missed;
  }
  if (missed > 0) {
    monitor.warn(
        fmt::format("{} of its {} zones cover no cell; compare their corners with the "
                    "map's frame, which `prm info` shows",
                    missed, areas.size()));
  }
  return runs;
}

std::vector<SpeedRun> read_speed_runs(const std::string& file, const Map& map, ThreadPool& threads,
                                      const Monitor& monitor, std::uint64_t memory_limit) {
  check_not_binary_shapes(file);
  if (!looks_like_map(file))
    return speed_runs_of_areas(read_text(file, monitor, kShapesLimit), map, monitor);
  if (const std::optional<RosMask> mask = read_ros_mask(file, threads, monitor, memory_limit))
    return speed_runs_of_mask(*mask, map, monitor);
  throw Error(Failure::kInput,
              "it states no speeds; give --speed-zones the ROS YAML of a speed mask, or GeoJSON "
              "polygons with a speed_limit");
}

}  // namespace

void add_speed_zones(Map& map, std::span<const std::string> files, ThreadPool& threads,
                     const Monitor& monitor, std::uint64_t memory_limit) {
  for (const std::string& file : files) {
    std::vector<SpeedRun> runs = about_file(file, [&] {
      return read_speed_runs(file, map, threads, monitor_of_file(file, monitor), memory_limit);
    });
    runs.insert(runs.end(), map.speed_zones.begin(), map.speed_zones.end());
    map.speed_zones = merge_speed_runs(std::move(runs));
  }
}

}  // namespace prm
