#include "app/cli/job.hpp"

#include <fmt/core.h>

#include "app/cli/table.hpp"
#include "app/pipeline/graph_files.hpp"
#include "app/pipeline/new_map.hpp"
#include "io/files/output_file.hpp"
#include "io/maps/read_nodes.hpp"
#include "io/maps/waypoint_file.hpp"
#include "io/zones/zones.hpp"

namespace prm {
namespace {

/// A config file may serve several jobs, so only flags are worth a warning when they are ignored.
bool is_flag(const Arguments& arguments, std::string_view key) {
  const OptionValue* value = arguments.find(key);
  return value != nullptr && value->origin.empty();
}

LoadedMap read_and_log(const fs::path& file, const Settings& settings, ThreadPool& threads,
                       Console& console) {
  const Stopwatch watch;
  LoadedMap loaded =
      read_map(file, settings.map, threads, console.monitor(), settings.runtime.memory_limit);
  console.detail(fmt::format("read {} in {}: {}; {}", file.string(),
                             format_seconds(watch.seconds()), loaded.format, loaded.values));
  return loaded;
}

}  // namespace

std::vector<Option> with_build_options(std::vector<Option> own) {
  own.insert(own.end(), {kWaypointsOption,
                         {"nodes-from", "FILE",
                          "CSV of x, y[, z], or a .mat with `node`, in place of sampling"},
                         {"profile", "", "Show each stage's time, size and throughput"},
                         {"verify", "", "Also run the other back end, and compare every value"}});
  return with_settings(std::move(own),
                       {kMapGroup, kRobotGroup, kRoadmapGroup, "clearance", kMachineGroup});
}

void warn_of_map_flags(const Arguments& arguments, Console& console) {
  for (const Option& option : with_settings({kWaypointsOption}, {kMapGroup, kRobotGroup})) {
    if (!is_flag(arguments, option.key)) continue;
    console.monitor().warn(
        fmt::format("--{} is ignored: a roadmap keeps what it was built with", option.key));
  }
}

LoadedMap load_map(const fs::path& file, const Arguments& arguments, ThreadPool& threads,
                   Console& console) {
  LoadedMap loaded = read_and_log(file, arguments.settings(), threads, console);
  replace_waypoints(loaded.map, arguments, console.monitor());
  return loaded;
}

LoadedMap load_map_like(const SettingsRecord& roadmap, const fs::path& file,
                        const Arguments& arguments, ThreadPool& threads, Console& console) {
  Settings settings = arguments.settings();
  for (const OptionValue& option :
       inherited_options(roadmap, map_kind_of(file), settings.map, console.monitor())) {
    console.monitor().note(fmt::format("{} is read with --{} {}, as the roadmap's map was",
                                       file.string(), option.key, option.text));
    apply_option(settings, option);
  }
  return read_and_log(file, settings, threads, console);
}

void replace_waypoints(Map& map, const Arguments& arguments, const Monitor& monitor) {
  map.has_poses = static_cast<bool>(arguments.settings().build.robot.vehicle);
  if (const std::optional<fs::path> file = arguments.path("waypoints")) {
    map.waypoints = read_waypoint_file(*file, map, monitor);
  } else if (arguments.find("nodes-from") != nullptr) {
    leave_out_own_waypoints(map, monitor);
  }
}

BuildJob make_job(Map map, Provenance provenance, const fs::path& map_file, const fs::path& output,
                  const Arguments& arguments, ThreadPool& threads, const Monitor& monitor) {
  const Settings& settings = arguments.settings();
  std::string zones =
      add_zones(map, settings.keep_out, threads, monitor, settings.runtime.memory_limit);
  for (const fs::path& file : arguments.data_files()) provenance.add_source(file);
  BuildJob job{.map = std::move(map),
               .settings = settings.build,
               .verify = arguments.flag("verify"),
               .disk_bytes = free_space_for(output),
               .map_name = map_file.string(),
               .provenance = std::move(provenance),
               .zones = std::move(zones)};
  add_graph_files(job, settings, threads, monitor);
  const char* given = job.graph ? "graph" : "nodes-from";
  for (const char* key : {"nodes", "sampler", "seed", "min-spacing"}) {
    if (arguments.find(given) == nullptr || !is_flag(arguments, key)) continue;
    monitor.warn(fmt::format("--{} is ignored: --{} replaces sampling", key, given));
  }
  if (const std::optional<fs::path> file = arguments.path("nodes-from")) {
    job.nodes = read_nodes(*file, job.map, monitor);
  }
  for (const char* key : {"nodes", "sampler", "seed"}) {
    if (job.settings.connect.kind != Connect::Kind::kLanes || !is_flag(arguments, key)) continue;
    monitor.warn(fmt::format("--{} is ignored: --min-spacing sets the density of lanes", key));
  }
  return job;
}

}  // namespace prm
