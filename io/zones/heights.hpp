#pragma once

#include "io/zones/areas.hpp"

namespace prm {

/// The area between the heights that its facts give. Throws kInput for bounds that contradict each
/// other, and for a min_z and max_z that were evidently meant as altitudes or above the ground.
Zone with_heights(const Area& area, const Map& map);

}  // namespace prm
