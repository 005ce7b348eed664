#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/text/given_point.hpp"
#include "io/text/table.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// "X,Y[,Z]" or "47.39N,8.54E[,ALT]" from a command line. Throws kUsage, naming `option`, for
/// anything else.
GivenPoint parse_point(std::string_view text, std::string_view option);
/// The same, placed on the map. Throws kUsage too if a 3D map's point lacks z, and kInput if it
/// could be degrees or metres. Warns of a z that a 2D map does not have.
Point parse_point(std::string_view text, std::string_view option, const Map& map,
                  const Monitor& monitor = {});

/// The points of a file's text: a file of shapes, YAML or JSON if its ending says so, or a table.
void parse_points(const std::filesystem::path& path, std::string_view text, const Map& map,
                  const Monitor& monitor, const RowVisitor& on_row);
/// The same for a file or a pipe. Any error names the file, also one of `on_row`.
void visit_points(const std::filesystem::path& path, const Map& map, const Monitor& monitor,
                  const RowVisitor& on_row);

/// ArduPilot keeps a hold in 16 bits.
inline constexpr double kLongestHoldS = 65'535;

/// A file of points with optional names, headings and holds. Throws
/// kInput or kLimit naming the file and the line.
std::vector<Waypoint> read_waypoints(const std::filesystem::path& path, const Map& map,
                                     const Monitor& monitor = {});

struct PathTable {
  std::vector<Point> points;
  std::vector<std::int64_t> lines;  ///< Of the file, per point.
  /// The index of each route's first point, and then the number of points.
  std::vector<std::size_t> starts;
  bool in_degrees = false;
};

/// The same table, as the points of one route, or of several as `plan` and `fleet` write them.
PathTable read_path(const std::filesystem::path& path, const Map& map, const Monitor& monitor = {});

/// The same without names, for the rows or columns of a matrix.
std::vector<Point> read_points(const std::filesystem::path& path, const Map& map,
                               const Monitor& monitor = {});

/// Throws kLimit for more waypoints than limits::kWaypoints.
void check_waypoint_count(std::uint64_t count);
/// Throws kLimit for a path of more points than a smooth route may have.
void check_path_length(std::uint64_t points);

}  // namespace prm
