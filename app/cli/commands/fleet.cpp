#include "kernels/fleet/fleet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "io/export/export.hpp"
#include "io/files/about_file.hpp"
#include "io/files/endings.hpp"
#include "io/maps/provenance.hpp"
#include "io/render/render.hpp"
#include "io/text/queries.hpp"

namespace prm {
namespace {

double seconds_waited(const Route& route) {
  double seconds = 0;
  for (std::size_t k = 1; k < route.points.size(); ++k) {
    if (route.points[k] == route.points[k - 1]) seconds += route.times_s[k] - route.times_s[k - 1];
  }
  return seconds;
}

std::string schedule_table(std::span<const FleetMember> robots, std::span<const Route> routes) {
  Table table("llrrr");
  table.add({"robot", "status", "length", "waits", "arrives"});
  for (std::size_t k = 0; k < robots.size(); ++k) {
    const Route& route = routes[k];
    std::vector row{fmt::format("{} {}", k, printable(robots[k].name)),
                    std::string(name_of(route.status))};
    if (route.status == RouteStatus::kOk) {
      row.insert(row.end(), {fmt::format("{:.2f} m", route.length_m),
                             fmt::format("{:.2f} s", seconds_waited(route)),
                             fmt::format("{:.2f} s", route.times_s.back())});
    }
    table.add(std::move(row));
  }
  return table.text();
}

void tell_outcome(std::span<const Route> routes, double seconds, const Monitor& monitor) {
  const auto routed = std::ranges::count(routes, RouteStatus::kOk, &Route::status);
  double last_s = 0;
  for (const Route& route : routes) {
    if (!route.times_s.empty()) last_s = std::max(last_s, route.times_s.back());
  }
  monitor.note(fmt::format("scheduled {} of {} in {}; the last arrives after {:.2f} s",
                           format_count(routed), format_count(std::ssize(routes), "robot"),
                           format_seconds(seconds), last_s));
  if (routed == std::ssize(routes)) return;
  // A robot that has no route even alone stays in the way of others, so it is the one named.
  const auto named = std::ranges::min_element(routes, {}, [](const Route& route) {
    return route.status == RouteStatus::kOk ? 2 : route.status == RouteStatus::kNoSchedule ? 1 : 0;
  });
  monitor.warn(fmt::format("no route for {}; for robot {}, {}",
                           format_count(std::ssize(routes) - routed, "robot"),
                           named - routes.begin(), explain(*named, false)));
}

Outcome run_fleet(const Arguments& arguments, Console& console) {
  const Monitor& monitor = console.monitor();
  const Settings& settings = arguments.settings();
  const fs::path tasks_file = arguments.required_path("tasks", "--tasks tasks.csv");
  const std::optional<fs::path> output = arguments.path("output");
  if (output) {
    check_output(*output, arguments);
    check_ending(*output, ".csv");
  }
  const std::optional<fs::path> plot = checked_plot(arguments);

  const Context context(settings.runtime, Context::StartGpu::kWhenNeeded);
  const Roadmap roadmap =
      Roadmap::load_to_plan(context, RoadmapReader(arguments.operands()[0]), On::kRoadmap, monitor);
  if (output) refuse_to_replace_source(roadmap.data(), *output);
  if (plot) refuse_to_replace_source(roadmap.data(), *plot);
  about_file(arguments.operands()[0], [&] { require_round_robots(roadmap->robot); });
  const QueryList tasks = read_queries(tasks_file, roadmap->map, monitor);

  const Stopwatch watch;
  std::vector<Route> routes;
  try {
    routes = roadmap.fleet(tasks.queries, settings.route.speed_m_s, settings.build.snap_m, monitor);
  } catch (const Error& error) {
    if (error.failure() != Failure::kInput) throw;
    throw Error(Failure::kInput, fmt::format("{} on {}: {}", tasks_file.string(),
                                             arguments.operands()[0].string(), error.what()));
  }
  UnknownSpace(roadmap).blame(routes, tasks.queries, settings.build.snap_m, monitor);
  tell_outcome(routes, watch.seconds(), monitor);

  std::vector<FleetMember> robots;
  robots.reserve(routes.size());
  for (std::size_t k = 0; k < routes.size(); ++k)
    robots.push_back({k < tasks.names.size() ? tasks.names[k] : "", tasks.queries[k].start});
  if (output) write_schedule(*output, robots, routes, roadmap->map.georeference, monitor);
  if (plot) render_fleet(roadmap.data(), robots, routes, *plot, {}, context.threads(), monitor);
  if (arguments.flag("json")) {
    for (std::size_t k = 0; k < routes.size(); ++k)
      console.print(as_json(Answer{routes[k], roadmap->map.georeference, &robots[k]}));
  } else if (!arguments.flag("quiet") || !(output || plot)) {
    console.print(schedule_table(robots, routes));
  }
  return Outcome::kDone;
}

}  // namespace

Command fleet_command() {
  return {"fleet",
          "Schedule many robots on a roadmap, without collisions or deadlocks",
          {"ROADMAP", "A file that `prm build` wrote, with a --robot-radius"},
          with_settings({{"tasks", "FILE", "CSV of a start, a goal and a name for each robot"},
                         {"speed", "M/S", "The robots' full speed (default 1)"},
                         {"output", "FILE", "Also write the schedule as CSV"},
                         {"plot", "FILE", "Also draw it: .png, or .html to play it"}},
                        {"snap", "threads", "memory-limit"}),
          R"(
  prm fleet lanes.h5 --tasks tasks.csv --plot schedule.html
  prm fleet lanes.h5 --tasks tasks.csv --speed 1.5 --json -o schedule.csv)",
          run_fleet};
}

}  // namespace prm
