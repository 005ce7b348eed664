#include "app/cli/job.hpp"

#include <fmt/core.h>

#include "app/cli/table.hpp"
#include "io/files/output_file.hpp"
#include "io/maps/read_nodes.hpp"
#include "io/render/render.hpp"
#include "io/text/points.hpp"

namespace prm {

namespace fs = std::filesystem;

std::vector<Option> with_build_options(std::vector<Option> own) {
  own.insert(own.end(), {kWaypointsOption,
                         {"nodes-from", "FILE",
                          "CSV of x, y[, z], or a .mat with `node`, in place of sampling"},
                         {"profile", "", "Show each stage's time, size and throughput"},
                         {"verify", "", "Also run the other back end, and compare every value"}});
  return with_settings(std::move(own), {kMapGroup, kRobotGroup, kRoadmapGroup, kMachineGroup});
}

void check_output(const fs::path& output, const Arguments& arguments) {
  std::vector<fs::path> inputs = arguments.inputs();
  for (const fs::path& input : arguments.inputs()) {
    // Looking into a pipe would take its bytes away.
    if (std::error_code ignored;
        !fs::exists(output, ignored) || !fs::is_regular_file(input, ignored)) {
      continue;
    }
    if (std::optional<fs::path> image = ros_image_of(input)) inputs.push_back(*std::move(image));
  }
  check_output(output, inputs);
}

std::optional<fs::path> checked_plot(const Arguments& arguments) {
  std::optional<fs::path> plot = arguments.path("plot");
  if (!plot) return std::nullopt;
  check_picture(*plot, {});
  check_output(*plot, arguments);
  const std::optional<fs::path> output = arguments.path("output");
  if (output &&
      fs::weakly_canonical(fs::absolute(*output)) == fs::weakly_canonical(fs::absolute(*plot))) {
    throw Error(Failure::kUsage,
                fmt::format("--plot and --output are both {}; give each a file of its own",
                            plot->string()));
  }
  return plot;
}

void warn_of_map_flags(const Arguments& arguments, Console& console) {
  for (const Option& option : with_settings({kWaypointsOption}, {kMapGroup, kRobotGroup})) {
    const OptionValue* value = arguments.find(option.key);
    if (value == nullptr || !value->origin.empty()) continue;  // A config file may serve both.
    console.monitor().warn(
        fmt::format("--{} is ignored: a roadmap keeps what it was built with", option.key));
  }
}

LoadedMap load_map(const fs::path& file, const Arguments& arguments, ThreadPool& threads,
                   Console& console) {
  const Stopwatch watch;
  LoadedMap loaded = read_map(file, arguments.settings().map, threads, console.monitor());
  console.detail(fmt::format("read {} in {}: {}; {}", file.string(),
                             format_seconds(watch.seconds()), loaded.format, loaded.values));
  replace_waypoints(loaded.map, arguments, console.monitor());
  return loaded;
}

void replace_waypoints(Map& map, const Arguments& arguments, const Monitor& monitor) {
  if (const std::optional<fs::path> file = arguments.path("waypoints")) {
    map.waypoints = read_waypoints(*file, map, monitor);
  } else if (arguments.find("nodes-from") != nullptr) {
    map.waypoints.clear();  // D and N are to have exactly the given rows.
  }
}

BuildJob make_job(Map map, const fs::path& map_file, const fs::path& output,
                  const Arguments& arguments, const Monitor& monitor) {
  BuildJob job{.map = std::move(map),
               .settings = arguments.settings().build,
               .verify = arguments.flag("verify"),
               .disk_bytes = free_space_for(output),
               .map_name = map_file.string()};
  if (const std::optional<fs::path> file = arguments.path("nodes-from")) {
    NodeList nodes = read_nodes(*file, job.map, monitor);
    job.nodes = GivenNodes{std::move(nodes.points), std::move(nodes.describe)};
  }
  return job;
}

}  // namespace prm
