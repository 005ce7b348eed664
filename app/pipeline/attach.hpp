#pragma once

#include "kernels/base/monitor.hpp"
#include "kernels/model/given_graph.hpp"
#include "kernels/model/map.hpp"

namespace prm {

class Robot;

/// Gives each of the map's waypoints a node of the graph, and returns those; -1 where the robot
/// cannot be. A waypoint that is no node becomes one, joined both ways to the nearest point of an
/// open edge in sight. That point becomes a node too, joined to the edge's ends as they are to each
/// other. All that is new comes last and has new ids; all that was there stays as it was.
std::vector<std::int32_t> attach_waypoints(GivenGraph& graph, const Map& map, const Robot& robot,
                                           const Monitor& monitor);

}  // namespace prm
