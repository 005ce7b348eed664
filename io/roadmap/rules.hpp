#pragma once

#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// The rules that a roadmap's stored settings name. Throws kInput for one that makes no sense.
RoadmapRules rules_of(const SettingsRecord& settings);

}  // namespace prm
