#pragma once

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// Turns a skeleton's steps into long straight lanes with clean junctions. What was joined stays
/// joined, and a lane gives up little of its room.
void straighten(PlaneGraph& graph, double spacing_m);

/// What a new node keeps from other edges, and a new edge from other nodes: a robot's width, or
/// less if the spacing would then leave no room for a diagonal.
double least_gap_m(const Floor& floor, double spacing_m);

/// Adds nodes along the long edges, at which a robot can join them.
void subdivide(PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
