#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/route.hpp"

namespace prm {

class OutputFile;

enum class CsvTable { kEdges, kRoutes, kTour };
enum class Autopilot { kPx4, kArduPilot };

struct ExportOptions {
  /// What a `.csv` holds: the edges by default. A usage error with any other ending.
  std::optional<CsvTable> table;
  /// The frame of a `.geojson`'s nodes.
  std::string frame = "map";
  /// Of a mission; without it, the autopilot's own.
  std::optional<double> speed_m_s;
  /// They differ in how a mission must state a heading.
  Autopilot autopilot = Autopilot::kPx4;
  /// A `.mat` with a variable larger than this is written as v7.3.
  std::uint64_t largest_v7_variable = (std::uint64_t{1} << 31) - 1024;
};

struct ExportReport {
  std::string format;  ///< For people, such as "MATLAB v7.3".
  std::int64_t nodes = 0;
  std::int64_t edges = 0;  ///< Those written; both directions count as one.
  std::int64_t routes = 0;
  std::int64_t items = 0;  ///< Of a mission, without its home.
  std::int64_t fence_shapes = 0;
  /// For `.geojson`: no way between two nodes is longer than the roadmap's by more than this
  /// factor.
  std::optional<double> stretch;
};

/// Writes a roadmap file in the format that the output's ending names: `.mat`, `.geojson`,
/// `.graphml`, `.csv`, `.ply`, `.plan`, `.waypoints` or `.kml`. Throws kUsage for any other, before
/// reading anything, and for an output that would replace what the roadmap was made from.
ExportReport export_roadmap(const std::filesystem::path& roadmap_file,
                            const std::filesystem::path& output, const ExportOptions& options = {},
                            const Monitor& monitor = {});

/// A CSV with a row per point of each route, and one without a point for a query that has no route.
/// The style decides whether there are columns of headings and times, and the georeference those of
/// degrees. A vehicle's routes have columns of yaws and directions in place of headings.
class RoutesCsv {
 public:
  RoutesCsv(const std::filesystem::path& output, const RouteStyle& style,
            const Georeference& georeference, bool is_of_vehicle = false);
  ~RoutesCsv();
  RoutesCsv(const RoutesCsv&) = delete;
  RoutesCsv& operator=(const RoutesCsv&) = delete;

  /// The answer to the next query.
  void add(const Route& route);
  /// Without this, no file appears.
  void commit(const Monitor& monitor = {});

 private:
  std::unique_ptr<OutputFile> out_;
  RouteStyle style_;
  Georeference georeference_;
  bool is_of_vehicle_;
  std::int64_t queries_ = 0;
};

}  // namespace prm
