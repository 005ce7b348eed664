#include "config/settings/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "config/settings/suggest.hpp"
#include "config/settings/toml.hpp"
#include "io/earth/georeference.hpp"
#include "io/text/fields.hpp"
#include "io/text/footprint.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/sampling/names.hpp"

namespace prm {
namespace {

constexpr std::string_view kPreset = "preset";

/// A file of config/presets.
struct Preset {
  std::string_view name;
  std::string_view toml;
};

constexpr Preset kPresets[] = {
#include "preset_files.inc"
};

Connect parse_connect(const OptionValue& value) {
  if (value.text == "auto") return {Connect::Kind::kAuto};
  if (value.text == "lanes") return {Connect::Kind::kLanes};
  const std::vector<OptionValue> parts = value.split(':');
  const auto kind = static_cast<Connect::Kind>(parts[0].choice({"all", "knn", "radius"}));
  if (parts.size() != (kind == Connect::Kind::kAll ? 1 : 2)) value.refuse("all, knn:K or radius:R");
  Connect connect{kind};
  if (kind == Connect::Kind::kNearest) {
    connect.neighbours = static_cast<std::int32_t>(parts[1].whole_number(1, limits::kNeighbours));
  }
  if (kind == Connect::Kind::kRadius) connect.radius_m = parts[1].length();
  return connect;
}

std::string parse_sampler(const OptionValue& value) {
  const std::vector<std::string> names = sampler_names();
  return names[value.choice({names.begin(), names.end()})];
}

/// Of a step, a speed or an acceleration. Within these bounds their squares and ratios stay finite.
double parse_positive(const OptionValue& value) {
  const double number = value.number();
  if (number < 1e-12 || number > 1e12) value.refuse("a number above 0, from 1e-12 to 1e12");
  return number;
}

std::string parse_file_name(const OptionValue& value) {
  if (value.text.empty()) value.refuse("a file's name");
  return value.text;
}

Altitude parse_altitude(const OptionValue& value) {
  const std::vector<double> bounds = value.numbers({2}, "MIN,MAX");
  if (bounds[0] > bounds[1]) value.refuse("MIN,MAX with the lower first");
  return {bounds[0], bounds[1]};
}

void apply_presets(Settings& settings, const OptionValue& names) {
  for (const OptionValue& name : names.split(',')) {
    const Preset& preset = kPresets[name.choice(names_of(kPresets, &Preset::name))];
    for (const ConfigEntry& entry :
         parse_toml(preset.toml, fmt::format("preset {}", preset.name))) {
      apply_option(settings, entry.value);
    }
  }
}

using Value = const OptionValue&;

// clang-format off
constexpr Option kOptions[] = {
    {"dataset", "NAME", "The array to read, such as /grids/a or s.map", kMapGroup,
     [](Settings& s, Value v) { s.map.dataset = v.text; }},
    {"axes", "ORDER", "The array's axes as its own language writes them, such as xyz", kMapGroup,
     [](Settings& s, Value v) { s.map.axes = v.text; }},
    {"resolution", "R|X,Y[,Z]", "Cell size in metres", kMapGroup,
     [](Settings& s, Value v) { s.map.resolution = v.numbers({1, 2, 3}, "R or X,Y[,Z]"); }},
    {"origin", "X,Y[,Z]", "World position of the outer corner of the first cell", kMapGroup,
     [](Settings& s, Value v) { s.map.origin = v.numbers({2, 3}, "X,Y[,Z]"); }},
    {"threshold", "T", "Values above T are blocked", kMapGroup,
     [](Settings& s, Value v) { s.map.threshold = v.number(); }},
    {"free-value", "V", "Only the value V is free", kMapGroup,
     [](Settings& s, Value v) { s.map.free_value = v.number(); }},
    {"flatten", "MIN_Z,MAX_Z", "Make a 2D map of what lies between these heights", kMapGroup,
     [](Settings& s, Value v) { s.map.flatten = parse_altitude(v); }},
    {"crs", "EPSG:CODE", "The WGS 84 UTM zone that the map's x and y are in", kMapGroup,
     [](Settings& s, Value v) {
       s.map.georeference.crs = parse_crs(v.text);
       if (!s.map.georeference.crs) v.refuse(kCrsForm);
     }},
    {"anchor", "LAT,LON,ALT", "Where on Earth world 0,0,0 lies, with x east and y north", kMapGroup,
     [](Settings& s, Value v) {
       s.map.georeference.anchor = anchor_of(v.numbers({3}, "LAT,LON,ALT"));
       if (!s.map.georeference.anchor) v.refuse(kAnchorForm);
     }},

    {"robot-radius", "METRES", "Keep this far from every obstacle (default 0)", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.robot_radius_m = v.length(); }},
    {"vertical-radius", "METRES", "The same above and below, for a flat robot", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.vertical_radius_m = v.length(); }},
    {"footprint", "POLYGON", "A vehicle's outline: LENGTHxWIDTH, or [[X,Y],...] with x forwards", kRobotGroup,
     [](Settings& s, Value v) {
       const auto corners = parse_footprint(v.text);
       if (!corners) v.refuse(kFootprintForm);
       s.build.robot.vehicle.footprint = *corners;
     }},
    {"turning-radius", "METRES", "Of its tightest curve (default 0: it turns on the spot)", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.vehicle.turning_radius_m = v.length(); }},
    {"forward-only", "", "The vehicle never reverses", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.vehicle.forward_only = v.flag(); }},
    {"reverse-cost", "F", "A metre in reverse costs as much as F forwards (default 2)", kRobotGroup,
     [](Settings& s, Value v) {
       s.build.robot.vehicle.reverse_cost = v.number();
       if (v.number() < 1 || v.number() > limits::kReverseCost) v.refuse("a number from 1 to 100");
     }},
    {"continuous", "", "The true radius (default with a radius); =false: whole cells", kRobotGroup,
     [](Settings& s, Value v) { s.continuous = v.flag(); }},
    {"border", "walls|open", "Whether the body may overhang the map's sides (default walls)", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.open_border = v.choice({"walls", "open"}) == 1; }},
    {"unknown", "blocked|free", "What unknown cells count as (default blocked)", kRobotGroup,
     [](Settings& s, Value v) {
       s.build.robot.unknown_is_free = v.choice({"blocked", "free"}) == 1;
     }},
    {"keep-out", "FILE", "Zones to avoid: a mask, GeoJSON or a .plan; may be repeated", kRobotGroup,
     [](Settings& s, Value v) { s.keep_out.push_back(parse_file_name(v)); }, true},
    {"altitude", "MIN,MAX", "Keep the robot's centre between these heights", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.altitude = parse_altitude(v); }},
    {"above-ground", "MIN,MAX", "Keep the robot's centre this high over the ground below it", kRobotGroup,
     [](Settings& s, Value v) { s.build.robot.above_ground = parse_altitude(v); }},

    {kPreset, "NAME[,NAME]", "Start from built-in settings: shortest, lanes, jetson", kRoadmapGroup,
     apply_presets},
    {"nodes", "N", "How many nodes to sample (default 1900); auto: one per corner", kRoadmapGroup,
     [](Settings& s, Value v) {
       s.build.sampling.auto_nodes = v.text == "auto";
       if (v.text != "auto") s.build.sampling.nodes = v.whole_number(1, limits::kNodes);
     }},
    {"sampler", "NAME", "mix (default), uniform, halton, gaussian, bridge or corner", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.sampling.sampler = parse_sampler(v); }},
    {"seed", "S", "Seed of the sampler (default 0)", kRoadmapGroup,
     [](Settings& s, Value v) {
       s.build.sampling.seed = v.whole_number(0, std::numeric_limits<std::uint64_t>::max());
     }},
    {"min-spacing", "METRES", "Keep sampled nodes this far apart; of lanes, their pitch", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.sampling.min_spacing_m = v.length(); }},
    {"connect", "RULE", "Pairs to try: all (default), knn:K, radius:R, auto or lanes", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.connect = parse_connect(v); }},
    {"graph", "FILE", "Take nodes and edges from Nav2's GeoJSON or a table of edges", kRoadmapGroup,
     [](Settings& s, Value v) { s.graph = parse_file_name(v); }},
    {"speed-zones", "FILE", "Limits for the edges: a speed mask or GeoJSON; may be repeated", kRoadmapGroup,
     [](Settings& s, Value v) { s.speed_zones.push_back(parse_file_name(v)); }, true},
    {"store", "FORM", "matrices (default for all pairs), graph or both", kRoadmapGroup,
     [](Settings& s, Value v) {
       s.build.store = static_cast<Store>(v.choice({"matrices", "graph", "both"}));
     }},
    {"steps", "", "Also store each segment's length in cells", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.steps = v.flag(); }},
    {"on", "WHERE", "Routes run on the map, or on the roadmap (default for lanes and graphs)", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.on = static_cast<On>(v.choice({"map", "roadmap"})); }},
    {"closed-tour", "", "The tour returns to the first waypoint", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.closed_tour = v.flag(); }},
    {"keep-order", "", "The tour takes the waypoints as they are listed", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.keep_order = v.flag(); }},
    {"snap", "METRES", "Move a blocked waypoint or end this far at most, to a free cell", kRoadmapGroup,
     [](Settings& s, Value v) { s.build.snap_m = v.length(); }},

    {"clearance", "METRES", "Room to spare beyond the radius, where it is cheap", kRouteGroup,
     [](Settings& s, Value v) { s.route.clearance_m = s.build.clearance_m = v.length(); }},
    {"smooth", "", "Give a curve without corners, with headings", kRouteGroup,
     [](Settings& s, Value v) { s.route.smooth = v.flag(); }},
    {"step", "METRES", "The most between the curve's points (default: one cell)", kRouteGroup,
     [](Settings& s, Value v) { s.route.step_m = parse_positive(v); }},
    {"speed", "M/S", "Time the curve for this top speed; needs --acceleration", kRouteGroup,
     [](Settings& s, Value v) { s.route.speed_m_s = s.exporting.speed_m_s = parse_positive(v); }},
    {"acceleration", "M/S^2", "The most, turning included", kRouteGroup,
     [](Settings& s, Value v) { s.route.acceleration_m_s2 = parse_positive(v); }},

    {"table", "edges|routes|tour", "What a .csv holds (default edges)", kExportGroup,
     [](Settings& s, Value v) {
       s.exporting.table = static_cast<CsvTable>(v.choice({"edges", "routes", "tour"}));
     }},
    {"frame", "NAME", "The frame of a .geojson's nodes (default map)", kExportGroup,
     [](Settings& s, Value v) { s.exporting.frame = v.text; }},
    {"autopilot", "px4|ardupilot", "Who is to fly a mission (default px4)", kExportGroup,
     [](Settings& s, Value v) {
       s.exporting.autopilot = static_cast<Autopilot>(v.choice({"px4", "ardupilot"}));
     }},

    {"backend", "auto|cuda|cpu", "Where to compute (default auto: the GPU if usable)", kMachineGroup,
     [](Settings& s, Value v) {
       if (v.text == "gpu") v.refuse("cuda for a GPU, or auto or cpu");
       s.runtime.backend = static_cast<BackendChoice>(v.choice({"auto", "cuda", "cpu"}));
     }},
    {"threads", "T", "CPU threads (default 0: all that this process may use)", kMachineGroup,
     [](Settings& s, Value v) { s.runtime.threads = v.whole_number(0, limits::kThreads); }},
    {"memory-limit", "SIZE", "Cap on host and on device memory, such as 512M", kMachineGroup,
     [](Settings& s, Value v) { s.runtime.memory_limit = v.bytes(); }},
    {"mapped-memory", "", "Have the GPU write straight into host memory, as on Jetson", kMachineGroup,
     [](Settings& s, Value v) { s.runtime.mapped_memory = v.flag(); }},
};
// clang-format on

}  // namespace

std::span<const Option> setting_options() {
  return kOptions;
}

bool adds_up(std::string_view key, std::span<const Option> options) {
  return std::ranges::any_of(options, [&](const Option& o) { return o.adds_up && o.key == key; });
}

void apply_option(Settings& settings, const OptionValue& value) {
  const auto* option = std::ranges::find(kOptions, value.key, &Option::key);
  if (option == std::end(kOptions)) {
    throw Error(Failure::kUsage,
                fmt::format("there is no setting {}{}", excerpt(value.key),
                            suggestion(value.key, names_of(kOptions, &Option::key))));
  }
  option->apply(settings, value);
}

Settings make_settings(std::span<const OptionValue> values, const Settings& defaults) {
  Settings settings = defaults;
  for (const OptionValue& value : values) {
    if (value.key != kPreset) continue;
    settings = defaults;
    apply_option(settings, value);
  }
  for (const OptionValue& value : values) {
    if (value.key != kPreset) apply_option(settings, value);
  }
  RobotModel& robot = settings.build.robot;
  robot.continuous = !robot.vehicle && settings.continuous.value_or(robot.has_margin());
  return settings;
}

}  // namespace prm
