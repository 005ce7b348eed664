#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "io/export/length_matrix.hpp"
#include "io/maps/provenance.hpp"
#include "io/text/points.hpp"

namespace prm {
namespace {

Outcome run_matrix(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const Monitor& monitor = console.monitor();
  const fs::path points_file = arguments.required_path("points", "--points stops.csv");
  const fs::path output = arguments.required_path("output", "-o lengths.npy");
  check_output(output, arguments);
  check_matrix_ending(output);

  const Context context(arguments.settings().runtime, Context::StartGpu::kWhenNeeded);
  const Roadmap roadmap = Roadmap::load_to_plan(context, RoadmapReader(arguments.operands()[0]),
                                                arguments.settings().build.on, monitor);
  refuse_to_replace_source(roadmap.data(), output);
  const std::vector<Point> points = read_points(points_file, roadmap->map, monitor);
  const std::optional<fs::path> targets_file = arguments.path("targets");
  const std::vector<Point> targets =
      targets_file ? read_points(*targets_file, roadmap->map, monitor) : points;

  std::int64_t without_route = 0;
  const auto lengths = [&](bool transposed, const MatrixRows& write) {
    const auto count_and_write = [&](std::int64_t /*first*/, std::span<float> rows) {
      without_route += std::ranges::count_if(rows, [](float m) { return std::isinf(m); });
      write(rows);
    };
    roadmap.measure(transposed ? targets : points, transposed ? points : targets,
                    arguments.settings().build.snap_m, {count_and_write}, monitor);
  };
  write_length_matrix(output,
                      {points.size(), targets.size(), lengths, context.settings().memory_limit},
                      context.threads(), monitor);

  const double seconds = watch.seconds();
  const std::string text = fmt::format(
      "Wrote {}: {} x {} route lengths, {} of them infinite, in {}\n", printable(output.string()),
      format_count(std::ssize(points)), format_count(std::ssize(targets)),
      format_count(without_route), format_seconds(seconds));
  const Json json{{"status", "ok"},
                  {"output", output.string()},
                  {"points", points.size()},
                  {"targets", targets.size()},
                  {"without_route", without_route},
                  {"seconds", seconds}};
  summarise(Summary{text, json}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command matrix_command() {
  return {"matrix",
          "Write the route lengths between many points",
          {"ROADMAP", "A file that `prm build` wrote"},
          with_settings({{"points", "FILE", "CSV of x, y[, z]: a row of the matrix each"},
                         {"targets", "FILE", "The same for its columns (default: the points)"},
                         {"output", "FILE", "The lengths in metres: .npy, .csv, .mat or .h5"}},
                        {"on", "snap", "backend", "threads", "memory-limit"}),
          R"(
  prm matrix roadmap.h5 --points stops.csv -o lengths.npy
  prm matrix roadmap.h5 --points robots.csv --targets picks.csv --snap 0.5 -o lengths.csv)",
          run_matrix};
}

}  // namespace prm
