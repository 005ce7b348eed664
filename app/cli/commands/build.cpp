#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "io/files/endings.hpp"
#include "io/render/render.hpp"
#include "io/roadmap/roadmap_writer.hpp"

namespace prm {
namespace {

Outcome run_build(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const fs::path& map_file = arguments.operands()[0];
  const fs::path output = arguments.required_path("output", "-o roadmap.h5");
  check_output(output, arguments);
  check_ending(output, ".h5");
  const std::optional<fs::path> plot = checked_plot(arguments);

  Context context(arguments.settings().runtime);
  Profile profile;
  LoadedMap loaded;
  {
    StageTimer timer(&profile, "read", 0, "cells");
    loaded = load_map(map_file, arguments, context.threads(), console);
    timer.set_size(loaded.map.extent().cells());
  }
  BuildJob job = make_job(std::move(loaded.map), loaded.provenance, map_file, output, arguments,
                          context.threads(), console.monitor());
  RoadmapWriter writer(output, console.monitor(), context.settings().memory_limit);
  BuildFacts facts{map_file, output,
                   build_roadmap(context, std::move(job), writer, console.monitor())};
  if (plot)
    render_roadmap(facts.result.roadmap.data(), {}, *plot, {}, context.threads(),
                   console.monitor());

  for (const Stage& stage : facts.result.profile.stages()) profile.add(stage);
  facts.result.profile = profile;
  facts.seconds = watch.seconds();
  facts.with_profile = arguments.flag("profile") || arguments.flag("verify");
  summarise(facts, arguments, console);
  if (!arguments.flag("json")) {
    if (arguments.flag("profile")) console.print('\n' + profile_table(profile));
    if (facts.result.verification) console.print('\n' + comparison_table(facts.result));
  }
  return Outcome::kDone;
}

}  // namespace

Command build_command() {
  return {"build",
          "Build a roadmap of a map",
          {"MAP", "HDF5, MATLAB, ROS, OctoMap, MovingAI, NumPy or an image"},
          with_build_options({{"output", "FILE", "The roadmap to write, as HDF5"}, kPlotOption}),
          R"(
  prm build city.mat -o roadmap.h5
  prm build map.yaml -o roadmap.h5 --robot-radius 0.3 --waypoints stops.csv --plot tour.png
  prm build city.h5 -o roadmap.h5 --nodes 1000000 --connect knn:16 --profile)",
          run_build};
}

}  // namespace prm
