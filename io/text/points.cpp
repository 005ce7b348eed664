#include "io/text/points.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/files/about_file.hpp"
#include "io/shapes/stops.hpp"
#include "io/text/fields.hpp"
#include "io/text/headings.hpp"
#include "io/text/text_file.hpp"
#include "io/text/titles.hpp"
#include "io/text/yaml.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr TextLimit kYamlLimit{limits::kYamlPointBytes,
                               "points in YAML or JSON; give them as a .csv"};

/// The most that a file of points with this ending can be, which is known before it is read.
TextLimit limit_by_ending(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  if (among({".yaml", ".yml"}, ending)) return kYamlLimit;
  if (among({".json", ".geojson", ".kml", ".gpx", ".plan"}, ending)) return kShapesLimit;
  return {};
}

}  // namespace

GivenPoint parse_point(std::string_view text, std::string_view option) {
  const auto fields = split_fields(text, ',').value_or(std::vector<std::string>());
  if (const std::optional<GivenPoint> point = parse_given_point(fields)) return *point;
  throw Error(Failure::kUsage, fmt::format("{} is {}; it must be X,Y or X,Y,Z (X,Y,YAW in radians "
                                           "for a vehicle) in finite numbers, such as 1.5,-2, or "
                                           "degrees, such as 47.39N,8.54E,450",
                                           option, excerpt(text)));
}

Point parse_point(std::string_view text, std::string_view option, const Map& map,
                  const Monitor& monitor) {
  const GivenPoint given = parse_point(text, option);
  const std::optional<Point> point = about_file(option, [&] {
    return read_as(given, reading_of({&given, 1}, map, kSettleInText)).place_on(map);
  });
  if (!point) {
    throw Error(Failure::kUsage,
                fmt::format("{} is {}, but the map is 3D; give X,Y,Z", option, excerpt(text)));
  }
  if (!map.has_poses && leaves_layer(point->z, map)) {
    monitor.warn(
        fmt::format("{} is {}: the third number is z, not a heading, and lies outside this 2D map; "
                    "give X,Y alone",
                    option, excerpt(text)));
  }
  return *point;
}

void parse_points(const std::filesystem::path& path, std::string_view text, const Map& map,
                  const Monitor& monitor, const RowVisitor& on_row) {
  if (const std::optional<ShapeFile> shapes = parse_shapes(text, Wanted::kStops, monitor))
    return visit_stops(*shapes, map, monitor, on_row);
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".yaml" || ending == ".yml" || ending == ".json") {
    kYamlLimit.check(text.size());
    // To YAML, a table is one long word.
    if (const YAML::Node root = parse_yaml(text); !root.IsScalar()) {
      return visit_yaml_points(root, map, monitor, on_row);
    }
  }
  parse_table(text, TableKind::kPoints, map, monitor, on_row);
}

void visit_points(const std::filesystem::path& path, const Map& map, const Monitor& monitor,
                  const RowVisitor& on_row) {
  check_not_binary_shapes(path);
  const std::string text = read_text(path, monitor, limit_by_ending(path));
  about_file(path, [&] { parse_points(path, text, map, monitor, on_row); });
}

std::vector<Waypoint> read_waypoints(const std::filesystem::path& path, const Map& map,
                                     const Monitor& monitor) {
  constexpr double kSmallestTourM = 0.01;
  std::vector<TableRow> rows;
  std::vector<Point> bare;
  std::vector<Waypoint> waypoints;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    check_waypoint_count(rows.size() + 1);
    rows.push_back(row);
    if (row.unit == Unit::kUnstated) bare.push_back(map.position_of(row.points[0]));
    waypoints.push_back(map.waypoint_at(row.points[0], row.name));
  });
  about_file(path, [&] {
    check_metres_are_meant(bare, kSmallestTourM, map,
                           R"(title the columns x (m) and y (m), or give GeoJSON "crs": "map")");
    if (!map.has_poses) set_headings(waypoints, rows, map, monitor);
    set_holds(waypoints, rows);
  });
  return waypoints;
}

PathTable read_path(const std::filesystem::path& path, const Map& map, const Monitor& monitor) {
  PathTable table;
  std::optional<std::string> route;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    check_path_length(table.points.size() + 1);
    if (std::exchange(route, row.route) != row.route) table.starts.push_back(table.points.size());
    table.points.push_back(row.points[0]);
    table.lines.push_back(row.line);
    table.in_degrees |= row.unit == Unit::kDegrees;
  });
  table.starts.push_back(table.points.size());
  return table;
}

std::vector<Point> read_points(const std::filesystem::path& path, const Map& map,
                               const Monitor& monitor) {
  std::vector<Point> points;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    if (std::ssize(points) == limits::kMatrixPoints) {
      throw Error(Failure::kLimit, fmt::format("it has more points than the limit of {}; split it",
                                               limits::kMatrixPoints));
    }
    points.push_back(row.points[0]);
  });
  return points;
}

void check_waypoint_count(std::uint64_t count) {
  if (count <= limits::kWaypoints) return;
  throw Error(Failure::kLimit,
              fmt::format("it has more waypoints than the limit of {}; keep fewer, or plan the "
                          "rest with --queries",
                          limits::kWaypoints));
}

void check_path_length(std::uint64_t points) {
  if (points <= limits::kCurvePoints) return;
  throw Error(Failure::kLimit,
              fmt::format("the path has more points than the limit of {}; check it in parts",
                          limits::kCurvePoints));
}

}  // namespace prm
