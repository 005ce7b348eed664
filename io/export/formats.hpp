#pragma once

#include "io/export/export.hpp"
#include "io/export/source.hpp"
#include "io/files/output_file.hpp"

/// One function per format, each in a file of its own and a line of the table in export.cpp.
/// They fill the output and leave committing it to the caller.
namespace prm {

ExportReport export_csv(const ExportSource& source, const ExportOptions& options, OutputFile& out);
ExportReport export_geojson(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out);
ExportReport export_graphml(const ExportSource& source, const ExportOptions& options,
                            OutputFile& out);
ExportReport export_kml(const ExportSource& source, const ExportOptions& options, OutputFile& out);
ExportReport export_mat(const ExportSource& source, const ExportOptions& options, OutputFile& out);
ExportReport export_plan(const ExportSource& source, const ExportOptions& options, OutputFile& out);
ExportReport export_ply(const ExportSource& source, const ExportOptions& options, OutputFile& out);
ExportReport export_waypoints(const ExportSource& source, const ExportOptions& options,
                              OutputFile& out);

}  // namespace prm
