#pragma once

#include <vector>

#include "app/pipeline/build.hpp"

namespace prm {

/// The cells of the user's nodes, in their order. Throws kInput, naming the row, for one that is
/// outside, blocked or repeated.
std::vector<Cell> locate_given_nodes(const NodeList& given, const Map& map, const RobotModel& robot,
                                     const BitGrid& blocked);

/// Appends each waypoint's cell unless it is a node already. Returns each waypoint's node, or -1
/// where it is blocked or outside.
std::vector<std::int32_t> append_waypoints(const Map& map, const BitGrid& blocked,
                                           std::vector<Cell>& nodes);

}  // namespace prm
