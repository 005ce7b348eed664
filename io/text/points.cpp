#include "io/text/points.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/files/about_file.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "io/text/yaml.hpp"
#include "kernels/base/limits.hpp"

namespace prm {

std::optional<Point> GivenPoint::on(const Map& map) const {
  if (z) return Point{x, y, *z};
  if (map.extent().nz > 1) return std::nullopt;
  return Point{x, y, map.geometry.centre({}).z};
}

GivenPoint parse_point(std::string_view text, std::string_view option) {
  const auto fields = split_fields(text, ',').value_or(std::vector<std::string>());
  std::vector<double> values;
  for (const std::string& field : fields) {
    const std::optional<double> value = parse_number(field);
    if (value && std::isfinite(*value)) values.push_back(*value);
  }
  if (values.size() != fields.size() || values.size() < 2 || values.size() > 3) {
    throw Error(Failure::kUsage,
                fmt::format("{} is {}; it must be X,Y or X,Y,Z in finite numbers, such as 1.5,-2",
                            option, excerpt(text)));
  }
  GivenPoint point{values[0], values[1]};
  if (values.size() == 3) point.z = values[2];
  return point;
}

Point parse_point(std::string_view text, std::string_view option, const Map& map,
                  const Monitor& monitor) {
  const std::optional<Point> point = parse_point(text, option).on(map);
  if (!point) {
    throw Error(Failure::kUsage,
                fmt::format("{} is {}, but the map is 3D; give X,Y,Z", option, excerpt(text)));
  }
  if (leaves_layer(point->z, map)) {
    monitor.warn(
        fmt::format("{} is {}: the third number is z, not a heading, and lies outside this 2D map; "
                    "give X,Y alone",
                    option, excerpt(text)));
  }
  return *point;
}

void parse_points(const std::filesystem::path& path, std::string_view text, const Map& map,
                  const Monitor& monitor, const RowVisitor& on_row) {
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".yaml" || ending == ".yml" || ending == ".json") {
    // To YAML, a table is one long word.
    if (const YAML::Node root = parse_yaml(text); !root.IsScalar()) {
      return visit_yaml_points(root, map, monitor, on_row);
    }
  }
  parse_table(text, TableKind::kPoints, map, monitor, on_row);
}

namespace {

/// Any error names the file, also one of `on_row`.
void visit_points(const std::filesystem::path& path, const Map& map, const Monitor& monitor,
                  const RowVisitor& on_row) {
  const std::string text = read_text(path, monitor);
  about_file(path, [&] { parse_points(path, text, map, monitor, on_row); });
}

}  // namespace

std::vector<Waypoint> read_waypoints(const std::filesystem::path& path, const Map& map,
                                     const Monitor& monitor) {
  std::vector<Waypoint> waypoints;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    check_waypoint_count(waypoints.size() + 1);
    waypoints.push_back({row.points[0], row.name});
  });
  return waypoints;
}

PathTable read_path(const std::filesystem::path& path, const Map& map, const Monitor& monitor) {
  PathTable table;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    table.points.push_back(row.points[0]);
    table.lines.push_back(row.line);
  });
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

}  // namespace prm
