#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "config/settings/settings.hpp"
#include "config/settings/values.hpp"
#include "io/export/export.hpp"
#include "io/maps/overrides.hpp"

namespace prm {

/// Everything that options say about a build, a route or an export.
struct Settings {
  MapOverrides map;
  BuildSettings build{.robot = {.open_border = false}};
  /// As it was given. Otherwise `make_settings` gives the true radius to a robot that has one.
  std::optional<bool> continuous;
  RouteStyle route;
  ExportOptions exporting;
  RuntimeSettings runtime;
  std::vector<std::string> keep_out;  ///< Files of zones.
  std::vector<std::string> speed_zones;
  std::string graph;  ///< The file of a given graph, or empty.
};

/// A flag of the command line, which is also a key of a config file.
struct Option {
  std::string_view key;
  std::string_view value_name;  ///< Empty for a switch, whose value is true or false.
  std::string_view help;
  std::string_view group = "Options";
  /// Null for an option that only a command of the executable knows.
  void (*apply)(Settings& settings, const OptionValue& value) = nullptr;
  /// Every value that is given counts, not only the last.
  bool adds_up = false;

  bool is_among(std::span<const std::string_view> keys_or_groups) const {
    return std::ranges::count(keys_or_groups, key) + std::ranges::count(keys_or_groups, group) > 0;
  }
};

inline constexpr std::string_view kMapGroup = "Reading the map";
inline constexpr std::string_view kRobotGroup = "The robot";
inline constexpr std::string_view kRoadmapGroup = "The roadmap";
inline constexpr std::string_view kRouteGroup = "The route";
inline constexpr std::string_view kExportGroup = "The export";
inline constexpr std::string_view kMachineGroup = "The machine";

/// The options that make up Settings.
std::span<const Option> setting_options();

/// Whether that is the key of an option whose values add up.
bool adds_up(std::string_view key, std::span<const Option> options = setting_options());

/// Changes one setting; the key `preset` applies all the values of the presets that it names.
/// Throws kUsage or kLimit for a wrong value, and suggests the nearest key for an unknown one.
/// Settings that contradict each other are left for their own `validate`.
void apply_option(Settings& settings, const OptionValue& value);

/// The defaults, overridden by the last `preset` among the values, and that by the other values in
/// their order.
Settings make_settings(std::span<const OptionValue> values, const Settings& defaults = {});

}  // namespace prm
