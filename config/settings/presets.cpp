#include "config/settings/presets.hpp"

#include "config/settings/suggest.hpp"
#include "config/settings/toml.hpp"

namespace prm {
namespace {

struct Preset {
  std::string_view name;
  std::string_view toml;
};

constexpr Preset kPresets[] = {
#include "preset_files.inc"
};

}  // namespace

std::vector<OptionValue> preset_values(const OptionValue& name) {
  const Preset& preset = kPresets[name.choice(names_of(kPresets, &Preset::name))];
  std::vector<OptionValue> values;
  for (ConfigEntry& entry : parse_toml(preset.toml, "preset " + std::string(preset.name))) {
    values.push_back(std::move(entry.value));
  }
  return values;
}

}  // namespace prm
