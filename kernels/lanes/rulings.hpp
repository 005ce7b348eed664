#pragma once

#include <vector>

#include "kernels/lanes/docks.hpp"

// Lays the ruled lines: the straight, evenly spaced lanes along the map's axes that form the grid.

namespace prm::lanes {

/// Where a spot lies on the ruled lines. When two nodes merge, the one with the higher value stays.
enum class Ruled : std::uint8_t { kNo, kOnLine, kEnd, kCrossing };

/// Draws long straight lines along the map's axes through the spots of `inside`, and returns the
/// Ruled value of each spot. The lines lie about a spacing apart, divide each aisle and hall
/// evenly, and keep out of the berths. Narrow and slanting passages get none. For one-way lanes, an
/// aisle gets two lines wherever two robots can pass.
std::vector<Ruled> rule_lines(const Floor& floor, const SpotSet& inside, const Docks& docks,
                              LaneStyle style);

}  // namespace prm::lanes
