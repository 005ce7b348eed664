#include "app/pipeline/verify.hpp"

#include <fmt/core.h>

#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "io/earth/projection.hpp"
#include "io/files/about_file.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/text/points.hpp"
#include "kernels/collision/free_space.hpp"
#include "kernels/vehicle/path_check.hpp"

namespace prm {
namespace {

std::string describe_fault(const fs::path& file, const PathTable& path, const PathCheck& check,
                           const RoadmapData& roadmap) {
  const std::size_t at = check.point;
  const std::string place = fmt::format("{}, line {}", file.string(), path.lines[at]);
  if (check.fault == PathCheck::Fault::kOutside) {
    return place + ": the point lies outside the map; `prm info` shows its origin and size";
  }
  if (check.fault == PathCheck::Fault::kNotDrivable) {
    return place +
           ": the vehicle cannot drive to the next pose: it would slide sideways, turn too tightly "
           "or reverse where it may not";
  }
  if (roadmap.robot.vehicle) {
    return place +
           ": at this pose or on the way to the next, the footprint touches an obstacle, a zone or "
           "the map's side";
  }
  if (check.fault == PathCheck::Fault::kAltitude) {
    return fmt::format("{}: the point lies outside the roadmap's --altitude of {} to {} m", place,
                       roadmap.robot.altitude.min_m, roadmap.robot.altitude.max_m);
  }
  if (check.fault == PathCheck::Fault::kAboveGround) {
    return fmt::format(
        "{}: {} outside the roadmap's --above-ground of {} to {} m", place,
        at + 1 < path.points.size() ? "the way to the next point goes" : "the point lies",
        roadmap.robot.above_ground.min_m, roadmap.robot.above_ground.max_m);
  }
  return fmt::format(
      "{}: {} too close to an obstacle{}; the route's clearance is {:.9g} m, and the robot's "
      "radius {} m",
      place, at + 1 < path.points.size() ? "the way to the next point comes" : "the point lies",
      roadmap.robot.open_border ? "" : " or to the map's side", check.clearance_m,
      roadmap.robot.robot_radius_m);
}

/// The first fault of any of the table's routes, or else the least clearance of all.
PathCheck check_each_route(const PathTable& path,
                           const std::function<PathCheck(std::span<const Point>)>& check) {
  PathCheck all{.clearance_m = HUGE_VAL};
  for (std::size_t k = 0; k + 1 < path.starts.size(); ++k) {
    const std::size_t first = path.starts[k];
    const PathCheck one = check(std::span(path.points).subspan(first, path.starts[k + 1] - first));
    if (one.fault != PathCheck::Fault::kNone)
      return {one.fault, first + one.point, one.clearance_m};
    all.clearance_m = std::min(all.clearance_m, one.clearance_m);
  }
  return all;
}

void verify_path(const fs::path& file, const RoadmapData& roadmap, const Arguments& arguments,
                 Console& console) {
  const PathTable path = read_path(file, roadmap.map, console.monitor());
  RobotModel robot = roadmap.robot;
  // A route that keeps just the radius must still pass once it is written in degrees.
  if (path.in_degrees) {
    const auto lessen = [](double& radius_m) {
      radius_m -= std::min(kDegreesRoundingM, radius_m / 2);
    };
    lessen(robot.robot_radius_m);
    if (robot.vertical_radius_m) lessen(*robot.vertical_radius_m);
    robot.above_ground.min_m -= kDegreesRoundingM;
    robot.above_ground.max_m += kDegreesRoundingM;
  }
  const Monitor& monitor = console.monitor();
  ThreadPool threads(arguments.settings().runtime.threads);
  PathCheck check;
  if (robot.vehicle) {
    const VehicleSpace space(roadmap.map, robot, CpuExecutor(threads, monitor));
    check = check_each_route(path, [&](std::span<const Point> route) {
      return about_file(file, [&] { return check_poses(route, space, monitor); });
    });
  } else {
    const FreeSpace space(roadmap.map, robot, monitor);
    check = check_each_route(
        path, [&](std::span<const Point> route) { return space.check(route, monitor); });
  }
  const bool safe = check.fault == PathCheck::Fault::kNone;
  const std::string text =
      fmt::format("{} is safe: {}, clearance {:.3f} m\n", printable(file.string()),
                  format_count(std::ssize(path.points), "point"), check.clearance_m);
  Json json{{"status", check.status()},
            {"file", file.string()},
            {"points", path.points.size()},
            {"clearance", check.clearance_m}};
  if (!safe) json["point"] = check.point;
  if (safe || arguments.flag("json")) summarise(Summary{text, json}, arguments, console);
  if (!safe) throw Error(Failure::kMismatch, describe_fault(file, path, check, roadmap));
}

Outcome run_verify(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const fs::path& file = arguments.operands()[0];
  const RoadmapReader reader(file);
  const RoadmapData roadmap = reader.read(console.monitor());
  if (const auto path = arguments.path("path")) {
    verify_path(*path, roadmap, arguments, console);
    return Outcome::kDone;
  }

  ThreadPool threads(arguments.settings().runtime.threads);
  RoadmapVerifier verifier(threads, console.monitor());
  verifier.begin(roadmap);
  if (roadmap.contents.matrices) {
    reader.stream(
        {true, true, roadmap.contents.steps}, [&](const RowBlock& block) { verifier.rows(block); },
        console.monitor());
  }
  verifier.finish(roadmap);

  const double seconds = watch.seconds();
  const std::string text =
      fmt::format("{} is sound: {} and {} agree with the plain walk ({})\n",
                  printable(file.string()), format_count(std::ssize(roadmap.nodes), "node"),
                  format_count(verifier.values_compared(), "value"), format_seconds(seconds));
  const Json json{{"status", "ok"},
                  {"file", file.string()},
                  {"nodes", roadmap.nodes.size()},
                  {"values_compared", verifier.values_compared()},
                  {"seconds", seconds}};
  summarise(Summary{text, json}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command verify_command() {
  return {
      "verify",
      "Recheck a stored roadmap with the plain walk, or check a route",
      {"ROADMAP", "A file that `prm build` wrote"},
      with_settings({{"path", "FILE", "Instead, check that this table of points keeps the radius"}},
                    {"threads"}),
      R"(
  prm verify roadmap.h5
  prm verify roadmap.h5 --path route.csv --json)",
      run_verify};
}

}  // namespace prm
