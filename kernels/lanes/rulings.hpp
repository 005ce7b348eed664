#pragma once

#include <vector>

#include "kernels/lanes/docks.hpp"

namespace prm::lanes {

/// What ruled lines make of a spot. Where two nodes become one, the higher stays.
enum class Ruled : std::uint8_t { kNo, kOnLine, kEnd, kCrossing };

/// Per spot: long straight lines along the map's axes, about a spacing apart, that share out each
/// aisle and hall evenly and keep out of the berths. Narrow and slanting passages get none. For
/// one-way lanes, an aisle gets two wherever two robots can pass.
std::vector<Ruled> rule_lines(const Floor& floor, const SpotSet& inside, const Docks& docks,
                              LaneStyle style);

}  // namespace prm::lanes
