#include "config/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text/footprint.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/sampling/names.hpp"

namespace prm {
namespace {

void require_length(const char* option, double metres) {
  if (std::isfinite(metres) && metres >= 0) return;
  throw Error(Failure::kUsage,
              fmt::format("{} is {}; give a length of 0 m or more", option, metres));
}

void require_count(const char* option, std::int64_t count, std::int64_t limit) {
  if (count >= 1 && count <= limit) return;
  throw Error(
      count < 1 ? Failure::kUsage : Failure::kLimit,
      fmt::format("{} is {}; give a number from 1 to the limit of {}", option, count, limit));
}

std::string text_of(Connect connect) {
  switch (connect.kind) {
    case Connect::Kind::kNearest:
      return fmt::format("knn:{}", connect.neighbours);
    case Connect::Kind::kRadius:
      return fmt::format("radius:{}", connect.radius_m);
    case Connect::Kind::kAuto:
      return "auto";
    case Connect::Kind::kLanes:
      return "lanes";
    case Connect::Kind::kGiven:
      return "given";
    default:
      return "all";
  }
}

void require_fit_for_vehicle(const BuildSettings& settings) {
  const RobotModel& robot = settings.robot;
  const Sampling& sampling = settings.sampling;
  if (!robot.vehicle) {
    if (robot.vehicle == Vehicle{}) return;
    throw Error(Failure::kUsage,
                "--turning-radius, --forward-only and --reverse-cost are a vehicle's; give its "
                "--footprint too");
  }
  const std::pair<bool, const char*> misfits[] = {
      {settings.connect.kind != Connect::Kind::kAll,
       "lanes, --graph or --connect, since its roadmap tries all pairs of poses"},
      {settings.contents().graph, "--speed-zones or a stored graph, since its roadmap is D and N"},
      {settings.steps, "--steps, since its edges are curves"},
      {robot.vertical_radius_m || robot.altitude.is_bounded() || robot.above_ground.is_bounded(),
       "--vertical-radius, --altitude or --above-ground, since its map is 2D"},
      {robot.open_border, "--border open, since its footprint stays on the map"},
      {settings.snap_m > 0, "--snap, since it drives to the very pose that is asked for"},
      {!sampling.is_exact(),
       "--min-spacing, --nodes auto, or a --sampler other than mix and uniform"}};
  for (const auto& [is_given, what] : misfits) {
    if (is_given)
      throw Error(Failure::kUsage,
                  fmt::format("a vehicle cannot have {}; leave that out, or --footprint", what));
  }
}

}  // namespace

Store BuildSettings::stored() const {
  return store.value_or(connect.kind == Connect::Kind::kAll ? Store::kMatrices : Store::kGraph);
}

RoadmapRules BuildSettings::rules() const {
  // `--nodes auto` asks for a node on every corner, and so for the shortest routes.
  return {connect, on.value_or(connect.is_drawn() ? On::kRoadmap : On::kMap),
          sampling.auto_nodes ? Effort::kShortest : Effort::kUsual, clearance_m};
}

Contents BuildSettings::contents() const {
  const Store chosen = stored();
  return {.matrices = chosen != Store::kGraph, .steps = steps, .graph = chosen != Store::kMatrices};
}

void BuildSettings::validate() const {
  const std::vector<std::string> names = sampler_names();
  if (std::ranges::find(names, sampling.sampler) == names.end()) {
    throw Error(Failure::kUsage, fmt::format("--sampler is '{}'; choose one of {}",
                                             sampling.sampler, fmt::join(names, ", ")));
  }
  require_fit_for_vehicle(*this);
  require_count("--nodes", sampling.nodes, limits::kNodes);
  require_length("--min-spacing", sampling.min_spacing_m);
  require_length("--robot-radius", robot.robot_radius_m);
  require_length("--vertical-radius", robot.vertical_radius_m.value_or(0));
  if (connect.kind == Connect::Kind::kNearest) {
    require_count("K in --connect knn:K", connect.neighbours, limits::kNeighbours);
  }
  if (connect.kind == Connect::Kind::kRadius)
    require_length("R in --connect radius:R", connect.radius_m);
  if (connect.kind == Connect::Kind::kLanes && !contents().graph) {
    throw Error(Failure::kUsage, "lanes are a graph; give --store graph or --store both");
  }
  if (clearance_m > 0 && rules().on == On::kRoadmap) {
    throw Error(Failure::kUsage,
                "--clearance would move routes off the roadmap; leave it out, or give --on map");
  }
  if (steps && !contents().matrices) {
    throw Error(Failure::kUsage, "--steps is a matrix; add --store matrices or --store both");
  }
}

SettingsRecord BuildSettings::record() const {
  using Value = SettingsRecord::mapped_type;
  const Contents kept = contents();
  SettingsRecord record{{"prm_version", PRM_VERSION},
                        {"sampler", sampling.sampler},
                        {"nodes", sampling.auto_nodes ? Value("auto") : sampling.nodes},
                        {"seed", std::in_range<std::int64_t>(sampling.seed)
                                     ? Value(static_cast<std::int64_t>(sampling.seed))
                                     : std::to_string(sampling.seed)},
                        {"min_spacing", sampling.min_spacing_m},
                        {"unknown", robot.unknown_is_free ? "free" : "blocked"},
                        {"robot_radius", robot.robot_radius_m},
                        {"vertical_radius", robot.vertical_radius_m.value_or(robot.robot_radius_m)},
                        {"continuous", std::int64_t{robot.continuous}},
                        {"border", robot.open_border ? "open" : "walls"},
                        {"connect", text_of(connect)},
                        {"store", kept.graph ? (kept.matrices ? "both" : "graph") : "matrices"},
                        {"steps", std::int64_t{steps}},
                        {"closed_tour", std::int64_t{closed_tour}}};
  if (keep_order) record["keep_order"] = std::int64_t{1};
  if (clearance_m > 0) record["clearance"] = clearance_m;
  if (rules().on == On::kRoadmap) record["on"] = "roadmap";
  if (snap_m > 0) record["snap"] = snap_m;
  if (connect.kind == Connect::Kind::kLanes) {
    record["sampler"] = "lanes";
    for (const char* unused : {"nodes", "seed"}) record.erase(unused);
  }
  if (const Vehicle& vehicle = robot.vehicle) {
    record.erase("continuous");
    record.insert({{"footprint", footprint_text(vehicle.footprint)},
                   {"turning_radius", vehicle.turning_radius_m},
                   {"forward_only", std::int64_t{vehicle.forward_only}},
                   {"reverse_cost", vehicle.reverse_cost}});
  }
  if (robot.altitude.is_bounded()) {
    record["altitude"] = fmt::format("{},{}", robot.altitude.min_m, robot.altitude.max_m);
  }
  if (const Altitude band = robot.above_ground; band.is_bounded())
    record["above_ground"] = fmt::format("{},{}", band.min_m, band.max_m);
  return record;
}

}  // namespace prm
