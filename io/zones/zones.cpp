#include "io/zones/zones.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/files/about_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/maps/ros_mask.hpp"
#include "io/text/text_file.hpp"
#include "io/zones/heights.hpp"
#include "kernels/mission/patch_outlines.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPolygons = "polygons";

std::string describe(const Map& mask) {
  const auto [nx, ny, nz] = mask.extent();
  return fmt::format("a mask of {} x {} x {} cells", nx, ny, nz);
}

/// An autopilot holds few shapes. One with the map in its hole may still serve, to keep in.
bool belongs_in_fence(const Zone& zone, const Map& map) {
  const Zone outline{.rings = {zone.rings[0]}, .radius_m = zone.radius_m};
  return map.georeference && (zone.keep_in || comes_within(kNearMapM, outline, map));
}

/// A zone that follows the ground is only kept here. It is marked once all others are.
void mark_areas(std::string_view text, Map& map, const Monitor& monitor) {
  const std::vector<Area> areas = parse_areas(text, map, monitor);
  std::size_t missed = 0;
  for (const Area& area : areas) {
    monitor.check();
    check_crossings(area.zone, map);
    const Zone zone = with_heights(area, map);
    bool covers = zone.keep_in;
    visit_zone(zone, map, all_of(map.extent()), [&](Cell first, std::int32_t end_x) {
      covers = true;
      if (!zone.follows_ground()) map.keep_out->set_run(first, end_x);
    });
    missed += !covers;
    if (belongs_in_fence(zone, map) || (zone.follows_ground() && comes_within(0, zone, map)))
      map.zones.push_back(zone);
  }
  if (map.georeference && map.keep_out->count() == map.extent().cells()) {
    throw Error(
        Failure::kInput,
        R"(with its zones no cell of the map is left; if it is GeoJSON in metres, add "crs": "map")");
  }
  if (missed == 0) return;
  monitor.warn(
      fmt::format("{} of its {} polygons cover no cell; compare their corners and heights with "
                  "the map's frame, which `prm info` shows",
                  missed, areas.size()));
}

/// To Nav2's keep-out filter only 100 is forbidden, and lighter greys are a cost.
Map forbidden_cells(const RosMask& mask, const Monitor& monitor) {
  Map map{BitGrid(mask.extent), BitGrid(mask.extent), mask.geometry};
  std::int64_t costly = 0;
  for (std::int64_t i = 0; i < mask.extent.cells(); ++i) {
    if (mask.values[i] == 100) map.occupied.set(mask.extent.cell(i));
    costly += mask.values[i] > 0 && mask.values[i] < 100;
  }
  if (costly > 0) {
    monitor.warn(
        fmt::format("{} of its cells are grey, which to Nav2 is only a cost, so routes may "
                    "cross them; lower occupied_thresh to forbid them",
                    costly));
  }
  return map;
}

std::string mark_mask_file(const fs::path& file, Map& map, ThreadPool& threads,
                           const Monitor& monitor, std::uint64_t memory_limit) {
  if (has_image_ending(file)) {
    throw Error(Failure::kInput,
                file.string() +
                    ": an image does not say where it lies; give --keep-out the ROS YAML that "
                    "names it, or what `prm convert --resolution R --origin X,Y` makes of it");
  }
  const std::optional<RosMask> of_nav2 = read_ros_mask(file, threads, monitor, memory_limit);
  const Map mask = of_nav2 ? forbidden_cells(*of_nav2, monitor)
                           : read_map(file, {}, threads, monitor, memory_limit).map;
  require_same_frame(map, mask, file.string());
  if (map.georeference) {
    std::ranges::copy_if(patch_outlines(mask, monitor), std::back_inserter(map.zones),
                         [&](const Zone& patch) { return belongs_in_fence(patch, map); });
  }
  if (!mark_mask(mask, map.geometry, *map.keep_out, monitor)) {
    monitor.warn("its blocked cells cover no cell of the map; compare the two with `prm info`");
  } else if (mask.geometry == Geometry() && map.geometry != Geometry()) {
    monitor.warn(
        "it is taken to have cells of 1 m from 0, 0, unlike the map; if that is wrong, "
        "give it a --resolution and an --origin with `prm convert`");
  }
  return describe(mask);
}

}  // namespace

std::string add_zones(Map& map, std::span<const std::string> files, ThreadPool& threads,
                      const Monitor& monitor, std::uint64_t memory_limit) {
  if (files.empty()) return "";
  if (map.fixed_keep_out) map.keep_out = map.fixed_keep_out;
  if (!map.keep_out) map.keep_out.emplace(map.extent());
  std::vector<std::string> kinds;
  for (const std::string& file : files) {
    const Monitor of_file = monitor_of_file(file, monitor);
    check_not_binary_shapes(file);
    if (looks_like_map(file)) {
      kinds.push_back(mark_mask_file(file, map, threads, of_file, memory_limit));
    } else {
      about_file(file, [&] { mark_areas(read_text(file, of_file, kShapesLimit), map, of_file); });
      kinds.emplace_back(kPolygons);
    }
  }
  if (std::ranges::any_of(map.zones, &Zone::follows_ground)) {
    map.fixed_keep_out = map.keep_out;
    follow_ground(map, all_of(map.extent()));
  } else if (map.keep_out->count() == 0) {
    map.keep_out.reset();
  }
  std::ranges::sort(kinds);
  return fmt::format("{}", fmt::join(kinds, ", "));
}

}  // namespace prm
