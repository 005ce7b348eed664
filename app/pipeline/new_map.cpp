#include "app/pipeline/new_map.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace prm {
namespace {

std::vector<OptionValue> options_of(const std::string& flags) {
  std::vector<OptionValue> options;
  for (const auto& [key, value] : split_map_flags(flags)) options.push_back({key, value});
  return options;
}

/// Of two options that exclude each other, either replaces the other.
std::string_view subject_of(const OptionValue& option) {
  if (option.key == "free-value") return "threshold";
  if (option.key == "anchor") return "crs";
  return option.key;
}

/// The others only place the cells, which an update checks.
bool decides_cells(const OptionValue& option) {
  return option.key == "dataset" || option.key == "axes" || subject_of(option) == "threshold";
}

std::vector<OptionValue> options_lacking(const std::string& flags, const Provenance& earlier) {
  const std::vector<OptionValue> given = options_of(flags);
  std::vector<OptionValue> lacking = options_of(earlier.map_options);
  std::erase_if(lacking, [&](const OptionValue& option) {
    return std::ranges::count(given, subject_of(option), subject_of) > 0;
  });
  return lacking;
}

/// Roadmaps of earlier releases do not say their map's kind.
bool is_of_kind(const Provenance& earlier, const std::string& kind) {
  return !kind.empty() && (earlier.map_kind == kind || earlier.map_kind.empty());
}

}  // namespace

std::vector<OptionValue> inherited_options(const SettingsRecord& roadmap, const std::string& kind,
                                           const MapOverrides& given, const Monitor& monitor) {
  const Provenance earlier = Provenance::of(roadmap);
  std::vector<OptionValue> lacking = options_lacking(given.as_flags(), earlier);
  if (is_of_kind(earlier, kind)) return lacking;
  for (const OptionValue& option : lacking) {
    if (!decides_cells(option)) continue;
    monitor.warn(
        fmt::format("the roadmap's map was read with --{} {}; the new one is another kind of map, "
                    "and is read without that",
                    option.key, option.text));
  }
  return {};
}

void set_new_map(MapChange& change, const SettingsRecord& roadmap, std::shared_ptr<const Map> map,
                 const Provenance& provenance) {
  const Provenance earlier = Provenance::of(roadmap);
  for (const OptionValue& option : options_lacking(provenance.map_options, earlier)) {
    if (!decides_cells(option) || !is_of_kind(earlier, provenance.map_kind)) continue;
    throw Error(Failure::kInput,
                fmt::format("the roadmap's map was read with --{} {}, and {} without; read it with "
                            "that option too, or with the value that is right for it",
                            option.key, option.text, change.map_name));
  }
  change.map = std::move(map);
  change.settings = provenance.record_as_update_of(roadmap);
}

}  // namespace prm
