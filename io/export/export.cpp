#include "io/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/export/formats.hpp"
#include "io/maps/provenance.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

struct Format {
  std::string_view ending;
  ExportReport (*write)(const ExportSource&, const ExportOptions&, OutputFile&);
};

constexpr std::array kFormats{
    Format{".mat", export_mat},
    Format{".geojson", export_geojson},
    Format{".graphml", export_graphml},
    Format{".csv", export_csv},
    Format{".ply", export_ply},
    Format{".plan", export_plan},
    Format{".waypoints", export_waypoints},
    Format{".kml", export_kml},
};

const Format& format_of(const std::filesystem::path& output) {
  const auto* found =
      std::ranges::find(kFormats, lower_case(output.extension().string()), &Format::ending);
  if (found != kFormats.end()) return *found;
  std::string endings;
  for (const Format& format : kFormats) endings += fmt::format(" {}", format.ending);
  throw Error(Failure::kUsage, fmt::format("{}: its ending names no export format; use one of{}",
                                           output.string(), endings));
}

}  // namespace

ExportReport export_roadmap(const std::filesystem::path& roadmap_file,
                            const std::filesystem::path& output, const ExportOptions& options,
                            const Monitor& monitor) {
  const Format& format = format_of(output);
  if (options.table && format.write != export_csv) {
    throw Error(Failure::kUsage,
                fmt::format("{}: only a .csv holds one table; leave the choice of table out",
                            output.string()));
  }
  check_output(output, {&roadmap_file, 1});
  const ExportSource source(roadmap_file, monitor);
  refuse_to_replace_source(source.roadmap(), output);
  const bool is_of_vehicle = source.roadmap().map.has_poses;
  if (is_of_vehicle && format.write != export_mat &&
      options.table.value_or(CsvTable::kEdges) == CsvTable::kEdges) {
    source.refuse(Failure::kUsage,
                  "a vehicle's edges are curves between poses, so only a .mat holds them; for a "
                  ".csv, give --table routes or --table tour");
  }
  // Whoever takes D and N to MATLAB wants those of these very nodes, however well they are joined.
  const bool is_of_matrices = format.write == export_mat && source.roadmap().contents.matrices;
  OutputFile out(output);
  ExportReport report = format.write(source, options, out);
  if ((report.nodes > 0 || report.edges > 0) && !source.roadmap().given && !is_of_matrices)
    warn_of_unjoined_space(source);
  out.commit(monitor);
  return report;
}

}  // namespace prm
