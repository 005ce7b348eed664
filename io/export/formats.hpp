#pragma once

#include "io/export/export.hpp"
#include "io/export/source.hpp"
#include "io/files/output_file.hpp"

/// One function per format, each in a file of its own and a line of the table in export.cpp.
/// They fill the output and leave committing it to the caller.
namespace prm {

ExportReport export_csv(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_geojson(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_graphml(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_kml(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_lif(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_mat(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_plan(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_ply(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_rmf(const ExportSource&, const ExportOptions&, OutputFile&);
ExportReport export_waypoints(const ExportSource&, const ExportOptions&, OutputFile&);

}  // namespace prm
