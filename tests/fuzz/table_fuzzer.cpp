// Any bytes, taken as a table by PRM_TRY, must give finite points or a one-line Error.

#include <cmath>

#include "io/text/boxes.hpp"
#include "io/text/fields.hpp"
#include "io/text/footprint.hpp"
#include "io/text/headings.hpp"
#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "io/text/table.hpp"
#include "io/text/text_file.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void require_finite(Point point) {
  require(std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z));
}

[[maybe_unused]] void try_points(const std::string& bytes, const Map& map) {
  tolerate_errors([&] { require_finite(parse_point(bytes, "--from", map)); });
  tolerate_errors([&] {
    parse_table(decode_text(bytes), TableKind::kPoints, map, {},
                [](const TableRow& row) { require_finite(row.points[0]); });
  });
}

[[maybe_unused]] void try_yaml(const std::string& bytes, const Map& map) {
  tolerate_errors([&] {
    parse_points("points.yaml", decode_text(bytes), map, {},
                 [](const TableRow& row) { require_finite(row.points[0]); });
  });
}

/// GeoJSON, KML, GPX and missions, with their headings.
[[maybe_unused]] void try_stops(const std::string& bytes, const Map& map) {
  tolerate_errors([&] {
    std::vector<TableRow> rows;
    parse_points("stops", decode_text(bytes), map, {}, [&](const TableRow& row) {
      require_finite(row.points[0]);
      rows.push_back(row);
    });
    std::vector<Waypoint> waypoints(rows.size());
    set_headings(waypoints, rows, map, {});
    set_holds(waypoints, rows);
    for (const Waypoint& stop : waypoints) {
      require_finite(
          {stop.heading_deg.value_or(0), stop.yaw_rad.value_or(0), stop.hold_s.value_or(0)});
    }
  });
}

[[maybe_unused]] void try_queries(const std::string& bytes, const Map& map) {
  const std::string line = bytes.substr(0, bytes.find('\n'));
  tolerate_errors([&] {
    if (!parse_change(trim(line), map)) require_finite(parse_query(line, map).goal);
  });
  tolerate_errors([&] {
    for (const auto& [start, goal] : parse_queries(decode_text(bytes), map).queries) {
      require_finite(start);
      require_finite(goal);
    }
  });
}

/// A footprint, and a vehicle's points and queries, whose yaw may be NaN for any.
[[maybe_unused]] void try_vehicle(const std::string& bytes, Map map) {
  if (const auto corners = parse_footprint(bytes))
    require(parse_footprint(footprint_text(*corners)) == corners);
  map.occupied = map.unknown = BitGrid({4, 4, 1});
  map.has_poses = true;
  const auto require_pose = [](Point place) {
    require_finite({place.x, place.y, std::isnan(place.z) ? 0 : place.z});
  };
  tolerate_errors([&] {
    parse_points("poses", decode_text(bytes), map, {},
                 [&](const TableRow& row) { require_pose(row.points[0]); });
  });
  tolerate_errors([&] {
    for (const auto& [start, goal] : parse_queries(decode_text(bytes), map).queries) {
      require_finite(start);
      require_pose(goal);
    }
  });
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The size picks the map: 2D or 3D, and unplaced, at an anchor or in a UTM zone.
  const prm::Extent extent{4, 4, size % 2 == 0 ? 1 : 4};
  prm::Map map{prm::BitGrid(extent), prm::BitGrid(extent)};
  if (size % 3 == 1) map.georeference.anchor = prm::Place{47.4, 8.5, 400};
  if (size % 3 == 2) {
    map.geometry = prm::Geometry({1, 1, 1}, {462200, 5249700, 400});
    map.georeference.crs = 32632;
  }
  prm::PRM_TRY({data, data + size}, map);
  return 0;
}
