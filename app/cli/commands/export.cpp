#include "io/export/export.hpp"

#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"

namespace prm {
namespace {

Outcome run_export(const Arguments& arguments, Console& console) {
  const std::filesystem::path output = arguments.required_path("output", "-o roadmap.mat");
  check_output(output, arguments);

  const ExportReport report = export_roadmap(arguments.operands()[0], output,
                                             arguments.settings().exporting, console.monitor());
  summarise(ExportFacts{output, report}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command export_command() {
  return {
      "export",
      "Write a roadmap for MATLAB, Nav2, NetworkX or a 3D viewer, or its tour as a mission",
      {"ROADMAP", "A file that `prm build` wrote"},
      with_settings({{"output", "FILE",
                      "By its ending: .mat .geojson .graphml .csv .ply .plan .waypoints .kml"},
                     {"speed", "M/S", "Of a mission (default: the autopilot's own)", kExportGroup}},
                    {kExportGroup}),
      R"(
  prm export roadmap.h5 -o roadmap.mat
  prm export roadmap.h5 -o graph.geojson
  prm export roadmap.h5 -o tour.csv --table tour
  prm export roadmap.h5 -o mission.plan --speed 5)",
      run_export};
}

}  // namespace prm
