#include "io/export/export.hpp"

#include <fmt/core.h>

#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/cli/table.hpp"

namespace prm {
namespace {

Summary summary_of(const ExportReport& report, const std::string& output) {
  Table table("ll");
  table.add({"wrote", fmt::format("{} ({})", output, report.format)});
  if (report.nodes > 0) table.add({"nodes", format_count(report.nodes)});
  if (report.edges > 0) table.add({"edges", format_count(report.edges)});
  if (report.routes > 0) table.add({"routes", format_count(report.routes)});
  if (report.items > 0) table.add({"items", format_count(report.items)});
  if (report.fence_shapes > 0) table.add({"fence", format_count(report.fence_shapes, "shape")});
  if (report.stretch) table.add({"stretch", fmt::format("at most {:.3f}", *report.stretch)});
  Json json{{"status", "ok"},        {"output", output},      {"format", report.format},
            {"nodes", report.nodes}, {"edges", report.edges}, {"routes", report.routes}};
  if (report.items > 0) {
    json["items"] = report.items;
    json["fence_shapes"] = report.fence_shapes;
  }
  if (report.stretch) json["stretch"] = *report.stretch;
  return {table.text(), json};
}

Outcome run_export(const Arguments& arguments, Console& console) {
  const fs::path output = arguments.required_path("output", "-o roadmap.mat");
  check_output(output, arguments);

  const ExportReport report = export_roadmap(arguments.operands()[0], output,
                                             arguments.settings().exporting, console.monitor());
  summarise(summary_of(report, output), arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a roadmap for MATLAB, Nav2, a fleet manager or a viewer, or its tour as a mission",
          {"ROADMAP", "A file that `prm build` wrote"},
          with_settings(
              {{"output", "FILE",
                "Ends in .mat .geojson .lif .yaml .graphml .csv .ply .plan .waypoints .kml"},
               {"speed", "M/S", "Of a mission (default: the autopilot's), or a layout's full speed",
                kExportGroup}},
              {kExportGroup}),
          R"(
  prm export roadmap.h5 -o roadmap.mat
  prm export roadmap.h5 -o graph.geojson
  prm export lanes.h5 -o layout.lif --speed 1.5
  prm export roadmap.h5 -o tour.csv --table tour
  prm export roadmap.h5 -o mission.plan --speed 5)",
          run_export};
}

}  // namespace prm
