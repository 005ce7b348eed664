#pragma once

#include <vector>

#include "config/settings/values.hpp"

namespace prm {

/// The values of the file in config/presets that the option names. Throws kUsage if none has that
/// name.
std::vector<OptionValue> preset_values(const OptionValue& name);

}  // namespace prm
