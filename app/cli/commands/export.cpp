#include "io/export/export.hpp"

#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"

namespace prm {
namespace {

Outcome run_export(const Arguments& arguments, Console& console) {
  const std::filesystem::path output = arguments.required_path("output", "-o roadmap.mat");
  ExportOptions options;
  if (const OptionValue* table = arguments.find("table")) {
    options.table = static_cast<CsvTable>(table->choice({"edges", "routes", "tour"}));
  }
  if (const OptionValue* frame = arguments.find("frame")) options.frame = frame->text;
  check_output(output, arguments);

  const ExportReport report =
      export_roadmap(arguments.operands()[0], output, options, console.monitor());
  summarise(ExportFacts{output, report}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a roadmap for MATLAB, Nav2, NetworkX, a spreadsheet or a 3D viewer",
          {"ROADMAP", "A file that `prm build` wrote"},
          {{"output", "FILE", "Its ending is the format: .mat .geojson .graphml .csv .ply"},
           {"table", "edges|routes|tour", "What a .csv holds (default edges)"},
           {"frame", "NAME", "The frame of a .geojson's nodes (default map)"}},
          R"(
  prm export roadmap.h5 -o roadmap.mat
  prm export roadmap.h5 -o graph.geojson
  prm export roadmap.h5 -o tour.csv --table tour)",
          run_export};
}

}  // namespace prm
