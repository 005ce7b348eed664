#include "io/zones/zones.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/files/about_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/text/text_file.hpp"
#include "io/zones/degrees.hpp"
#include "io/zones/parse_zones.hpp"
#include "kernels/mission/patch_outlines.hpp"
#include "kernels/model/zone.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPolygons = "polygons";
/// mark_zone keeps 24 bytes wherever a side of one polygon crosses the middle of a row of cells.
constexpr double kMostCrossings = 16'000'000;

std::string describe(const Map& mask) {
  const auto [nx, ny, nz] = mask.extent();
  return fmt::format("a mask of {} x {} x {} cells", nx, ny, nz);
}

std::vector<Zone> read_polygons(const fs::path& file, const Map& map, const Monitor& monitor) {
  return about_file(file, [&] { return parse_zones(read_text(file, monitor), map, monitor); });
}

/// A file may list the zones of a whole country, and an autopilot holds few.
void keep_for_fence(std::span<const Zone> zones, Map& map) {
  constexpr double kNearM = 1000;
  std::ranges::copy_if(zones, std::back_inserter(map.zones), [&](const Zone& zone) {
    return zone.keep_in || is_near(zone, map, kNearM);
  });
}

void check_crossings(const Zone& zone, const Map& map) {
  const auto rows_below = [&](Point at) {
    return std::round(std::clamp<double>(map.geometry.to_cells(at).y, 0, map.extent().ny));
  };
  double crossings = 0;
  for (const std::vector<Point>& ring : zone.rings) {
    for (Point from = ring.back(); const Point to : ring) {
      crossings += std::abs(rows_below(to) - rows_below(from));
      from = to;
    }
  }
  if (crossings <= kMostCrossings) return;
  throw Error(
      Failure::kLimit,
      fmt::format("a polygon's sides cross the map's rows {:.0f} times, past the limit of {:.0f}; "
                  "simplify it, or split it into several",
                  crossings, kMostCrossings));
}

void mark_polygons(const fs::path& file, Map& map, const Monitor& monitor) {
  const std::vector<Zone> zones = read_polygons(file, map, monitor);
  const std::size_t missed = std::ranges::count_if(zones, [&](const Zone& zone) {
    monitor.check();
    about_file(file, [&] { check_crossings(zone, map); });
    return !mark_zone(zone, map.geometry, *map.keep_out) && !zone.keep_in;
  });
  if (map.georeference) keep_for_fence(zones, map);
  if (zones.empty()) monitor.warn("it holds no polygon, so it keeps the robot out of nothing");
  if (missed == 0) return;
  monitor.warn(
      fmt::format("{} of its {} polygons cover no cell; compare their corners and heights with "
                  "the map's frame, which `prm info` shows",
                  missed, zones.size()));
}

std::string mark_mask_file(const fs::path& file, Map& map, ThreadPool& threads,
                           const Monitor& monitor, std::uint64_t memory_limit) {
  if (has_image_ending(file)) {
    throw Error(Failure::kInput,
                file.string() +
                    ": an image does not say where it lies; give --keep-out the ROS YAML that "
                    "names it, or what `prm convert --resolution R --origin X,Y` makes of it");
  }
  const Map mask = read_map(file, {}, threads, monitor, memory_limit).map;
  require_same_frame(map, mask, file.string());
  if (map.georeference) keep_for_fence(patch_outlines(mask, monitor), map);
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
  if (!map.keep_out) map.keep_out.emplace(map.extent());
  std::vector<std::string> kinds;
  for (const std::string& file : files) {
    const auto named = [&](std::string_view text) {
      return text.starts_with(file) ? std::string(text) : fmt::format("{}: {}", file, text);
    };
    const Monitor of_file{.cancel = monitor.cancel,
                          .on_note = [&](std::string_view text) { monitor.note(named(text)); },
                          .on_warning = [&](std::string_view text) { monitor.warn(named(text)); }};
    if (looks_like_map(file)) {
      kinds.push_back(mark_mask_file(file, map, threads, of_file, memory_limit));
    } else {
      mark_polygons(file, map, of_file);
      kinds.emplace_back(kPolygons);
    }
  }
  if (map.keep_out->count() == 0) map.keep_out.reset();
  std::ranges::sort(kinds);
  return fmt::format("{}", fmt::join(kinds, ", "));
}

}  // namespace prm
